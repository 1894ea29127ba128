// Job-shop scheduling. The value is the makespan of the given start times, idle time included.
//
// Each operation has a fixed place in one array that is grouped by machine. An answer fills that
// array, and each machine's part is then sorted by time, so that only neighbours can overlap.
#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <tuple>
#include <vector>

#include "base/letters.h"
#include "base/scanner.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

constexpr int64_t kMaxJobsOrMachines = 100'000;
constexpr size_t kLeastOperationBytes = 4;

struct Operation {
  uint32_t place;
  uint32_t duration;
};

struct Booking {
  int64_t start;
  uint32_t duration;
  uint32_t operation;

  int64_t end() const { return start + duration; }
  bool operator<(const Booking& other) const {
    return std::tie(start, duration) < std::tie(other.start, other.duration);
  }
};

// Bookings that do not overlap are spread out in time, so a pass that deals them into as many
// buckets as there are bookings leaves little to compare.
class BookingSorter {
 public:
  std::span<const Booking> sort(std::span<const Booking> bookings, int64_t horizon) {
    const int shift = std::bit_width(static_cast<uint64_t>(horizon) / (bookings.size() + 1));
    bucket_ends_.assign((horizon >> shift) + 1, 0);
    for (const Booking& booking : bookings) ++bucket_ends_[booking.start >> shift];
    std::exclusive_scan(bucket_ends_.begin(), bucket_ends_.end(), bucket_ends_.begin(), 0U);
    sorted_.resize(bookings.size());
    for (const Booking& booking : bookings) {
      sorted_[bucket_ends_[booking.start >> shift]++] = booking;
    }
    uint32_t first = 0;
    for (const uint32_t end : bucket_ends_) {
      if (end - first > 1) std::sort(sorted_.begin() + first, sorted_.begin() + end);
      first = end;
    }
    return sorted_;
  }

 private:
  std::vector<uint32_t> bucket_ends_;
  BigVector<Booking> sorted_;
};

// Moves to the next line that begins with a number. All other lines are remarks.
bool next_row(Scanner& in) {
  for (; in.next_line(); in.skip_line()) {
    const char* first = in.position();
    first += *first == '+' || *first == '-';
    if (is_digit(*first)) return true;
  }
  return false;
}

class JobShop final : public Instance {
 public:
  explicit JobShop(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kFree);
    in.next_line();
    const char* first_line = in.position();
    next_row(in);
    if (in.position() != first_line) for_solver_ = in.rest();

    num_jobs_ = in.integer("the number of jobs", 1, kMaxJobsOrMachines);
    num_machines_ = in.integer("the number of machines", 1,
                               std::min<int64_t>(kMaxJobsOrMachines, kMaxInt32 / num_jobs_));
    const Scanner after_size = in;
    try {
      read_pairs(in);
    } catch (const Rejection&) {
      if (!has_taillards_layout(after_size)) throw;
      read_taillards_tables(after_size);
    }
    place_operations();
  }

  Outcome check(const Answer& answer, const Control& control) const override {
    BigVector<Booking> bookings(operations_.size());
    const int64_t makespan = read_schedule(answer.text, bookings);
    BookingSorter sorter;
    for (uint32_t machine = 0; machine < num_machines_; ++machine) {
      control.poll();
      const std::span<const Booking> queue =
          sorter.sort({bookings.data() + machine_starts_[machine],
                       bookings.data() + machine_starts_[machine + 1]},
                      makespan);
      for (size_t next = 1; next < queue.size(); ++next) {
        if (queue[next].start >= queue[next - 1].end()) continue;
        reject(answer.text.name(), ": machine ", machine, " runs ", describe(queue[next - 1]),
               " and ", describe(queue[next]), " at once");
      }
    }
    return makespan;
  }

  std::optional<std::string> for_solver() const override { return for_solver_; }

  std::string_view remark() const override {
    return is_taillards_ ? "the instance was read in Taillard's layout" : "";
  }

 private:
  size_t num_operations() const { return size_t{num_jobs_} * num_machines_; }

  // Until place_operations(), an operation's place is its machine.
  void read_pairs(Scanner& in) {
    operations_.reserve(in.room_for(num_operations(), kLeastOperationBytes));
    while (operations_.size() < num_operations()) {
      const uint32_t machine = in.index("a machine", num_machines_, 0);
      operations_.push_back({machine, read_duration(in)});
    }
    if (next_row(in)) in.fail_wanting("no number after the last job");
  }

  static uint32_t read_duration(Scanner& in) { return in.integer("a duration", 0, kMaxInt32); }

  // It has a table of durations and then one of machines from 1, each with a line for each job.
  bool has_taillards_layout(Scanner in) const {
    in.set_layout(Layout::kLines);
    in.skip_line();
    if (!next_row(in)) return false;
    size_t width = 0;
    for (; in.has_token(); ++width) in.word("a number");
    size_t num_rows = 1;
    for (; next_row(in); ++num_rows) in.skip_line();
    return width == num_machines_ && num_rows >= 2 * size_t{num_jobs_};
  }

  void read_taillards_tables(Scanner in) {
    is_taillards_ = true;
    operations_.clear();
    in.set_layout(Layout::kLines);
    in.skip_line();  // Seeds and bounds.
    const auto read_table = [&](auto read_entry) {
      for (size_t number = 0; number < num_operations(); ++number) {
        if (number % num_machines_ == 0) next_row(in);
        read_entry(number);
        if ((number + 1) % num_machines_ == 0) in.end_line();
      }
    };
    read_table([&](size_t) { operations_.push_back({0, read_duration(in)}); });
    for_solver_ = concat(num_jobs_, " ", num_machines_, "\n");
    read_table([&](size_t number) {
      auto& [machine, duration] = operations_[number];
      machine = in.index("a machine of Taillard's layout", num_machines_);
      *for_solver_ += concat(machine, " ", duration, (number + 1) % num_machines_ ? " " : "\n");
    });
    if (next_row(in)) in.fail_wanting("one instance to a file");
  }

  void place_operations() {
    machine_starts_.assign(num_machines_ + 1, 0);
    for (const Operation& operation : operations_) ++machine_starts_[operation.place];
    // Counting down turns each machine into a place, and the machines' ends into their starts.
    std::partial_sum(machine_starts_.begin(), machine_starts_.end(), machine_starts_.begin());
    for (Operation& operation : operations_) operation.place = --machine_starts_[operation.place];
  }

  // Enforces the order within each job, and returns the makespan.
  int64_t read_schedule(const Text& text, std::span<Booking> bookings) const {
    Scanner in(text, Layout::kLines);
    int64_t makespan = 0;
    uint32_t number = 0;
    for (uint32_t job = 0; job < num_jobs_; ++job) {
      if (!next_row(in)) in.fail_wanting(concat("row ", job + 1, " of ", num_jobs_));
      int64_t ready = 0;
      for (uint32_t step = 0; step < num_machines_; ++step, ++number) {
        const auto [place, duration] = operations_[number];
        const Booking booking{in.integer("a start time", 0, kMaxInt64 - duration), duration,
                              number};
        if (booking.start < ready) {
          in.fail(describe(booking), " starts before the previous one ends at ", ready);
        }
        ready = booking.end();
        bookings[place] = booking;
      }
      in.end_line();
      makespan = std::max(makespan, ready);
    }
    if (next_row(in)) in.fail_wanting(concat("no more than ", num_jobs_, " rows"));
    return makespan;
  }

  std::string describe(const Booking& booking) const {
    return concat("operation ", booking.operation % num_machines_, " of job ",
                  booking.operation / num_machines_, " (", booking.start, " to ", booking.end(),
                  ")");
  }

  uint32_t num_jobs_;
  uint32_t num_machines_;
  bool is_taillards_ = false;
  BigVector<Operation> operations_;
  std::vector<uint32_t> machine_starts_;
  std::optional<std::string> for_solver_;
};

const Registration<JobShop> registration("jsplib-jssp");

}  // namespace
}  // namespace tcsexam
