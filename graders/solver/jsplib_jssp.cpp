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
    if (in.position() != first_line) without_heading_ = in.rest();

    num_jobs_ = in.integer("the number of jobs", 1, kMaxJobsOrMachines);
    num_machines_ = in.integer("the number of machines", 1,
                               std::min<int64_t>(kMaxJobsOrMachines, kMaxInt32 / num_jobs_));
    read_operations(in);
    if (next_row(in)) in.fail_wanting("no number after the last job");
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

  std::optional<std::string> for_solver() const override { return without_heading_; }

 private:
  void read_operations(Scanner& in) {
    const size_t count = size_t{num_jobs_} * num_machines_;
    operations_.reserve(in.room_for(count, kLeastOperationBytes));
    machine_starts_.assign(num_machines_ + 1, 0);
    while (operations_.size() < count) {
      const uint32_t machine = in.index("a machine", num_machines_, 0);
      const auto duration = static_cast<uint32_t>(in.integer("a duration", 0, kMaxInt32));
      operations_.push_back({machine, duration});
      ++machine_starts_[machine];
    }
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
  BigVector<Operation> operations_;
  std::vector<uint32_t> machine_starts_;
  std::optional<std::string> without_heading_;
};

const Registration<JobShop> registration("jsplib-jssp");

}  // namespace
}  // namespace tcsexam
