// Curriculum-based course timetabling (ITC 2007, track 3).
//
// A set of periods is a bit mask. Teachers, rooms and curricula each gather one, and a conflict is
// a bit that comes twice, so no table of course pairs is needed and a check takes linear time.
#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "base/name_table.h"
#include "base/scanner.h"
#include "grading/grader.h"

namespace tcsexam {
namespace {

constexpr int64_t kMaxPeriods = 1024;
constexpr int64_t kMissingDayCost = 5;
constexpr int64_t kIsolatedLectureCost = 2;
constexpr uint32_t kWordBits = 64;
constexpr uint32_t kNoLecture = UINT32_MAX;

// A set of periods for each course, room or teacher.
class PeriodSets {
 public:
  PeriodSets() = default;
  PeriodSets(size_t num_sets, uint32_t num_periods)
      : num_words_((num_periods + kWordBits - 1) / kWordBits), words_(num_sets * num_words_) {}

  bool contains(size_t set, uint32_t period) const {
    return words_[set * num_words_ + period / kWordBits] >> period % kWordBits & 1;
  }
  // False if the period was there already.
  bool insert(size_t set, uint32_t period) {
    const bool is_new = !contains(set, period);
    words_[set * num_words_ + period / kWordBits] |= uint64_t{1} << period % kWordBits;
    return is_new;
  }
  std::span<const uint64_t> words(size_t set) const {
    return {words_.data() + set * num_words_, num_words_};
  }

 private:
  size_t num_words_ = 0;
  std::vector<uint64_t> words_;
};

struct Course {
  uint32_t teacher;
  uint32_t num_lectures;
  uint32_t min_days;
  uint32_t num_students;
};

// The lectures of one course form a list, from the last in the answer to the first.
struct Lecture {
  uint32_t room;
  uint32_t day;
  uint32_t previous;
};

struct Progress {
  uint32_t last_lecture = kNoLecture;
  uint32_t num_lectures = 0;
};

struct Timetable {
  std::vector<Lecture> lectures;
  std::vector<Progress> courses;
  PeriodSets course_periods;
};

uint32_t read_count(Scanner& in, const char* what, int64_t least = 0, int64_t most = kMaxInt32) {
  return static_cast<uint32_t>(in.integer(what, least, most));
}

uint32_t read_header(Scanner& in, std::string_view label, const char* what, int64_t least = 0,
                     int64_t most = kMaxInt32) {
  in.expect(label);
  return read_count(in, what, least, most);
}

void read_new_name(Scanner& in, const char* what, NameTable& names) {
  const std::string_view name = in.word(what);
  if (!names.add(name)) in.fail("found ", quote(name), " again, wanted ", what);
}

uint32_t read_known_name(Scanner& in, const char* what, const NameTable& names) {
  const std::string_view name = in.word(what);
  const std::optional<uint32_t> number = names.find(name);
  if (!number) in.fail("found ", quote(name), ", wanted ", what);
  return *number;
}

class CourseTimetabling final : public Instance {
 public:
  explicit CourseTimetabling(const InstanceFiles& files) {
    Scanner in(*files[0], Layout::kFree);
    in.expect("Name:");
    in.word("the instance's name");
    const uint32_t num_courses = read_header(in, "Courses:", "the number of courses", 1);
    const uint32_t num_rooms = read_header(in, "Rooms:", "the number of rooms", 1);
    num_days_ = read_header(in, "Days:", "the number of days", 1, kMaxPeriods);
    num_slots_ = read_header(in, "Periods_per_day:", "the number of slots a day", 1,
                             kMaxPeriods / num_days_);
    const uint32_t num_curricula = read_header(in, "Curricula:", "the number of curricula");
    const uint32_t num_constraints = read_header(in, "Constraints:", "the number of constraints");
    read_courses(in, num_courses);
    read_rooms(in, num_rooms);
    read_curricula(in, num_curricula);
    read_unavailability(in, num_constraints);
    if (in.has_token()) in.expect("END.");
    in.end_file();

    later_slots_ = PeriodSets(1, num_periods());
    for (uint32_t period = 0; period < num_periods(); ++period) {
      if (period % num_slots_ != 0) later_slots_.insert(0, period);
    }
  }

  Outcome check(const Answer& answer, const Control&) const override {
    const Timetable timetable = read_timetable(answer.text);
    Int128 cost = course_costs(timetable, answer.text);
    for (uint32_t curriculum = 0; curriculum < curriculum_names_.size(); ++curriculum) {
      cost += kIsolatedLectureCost * count_isolated(curriculum, timetable, answer.text);
    }
    return cost;
  }

 private:
  uint32_t num_periods() const { return num_days_ * num_slots_; }

  std::span<const uint32_t> members_of(uint32_t curriculum) const {
    return {members_.data() + member_starts_[curriculum],
            members_.data() + member_starts_[curriculum + 1]};
  }

  std::string describe(uint32_t period) const {
    return concat("day ", period / num_slots_, ", slot ", period % num_slots_);
  }

  void read_courses(Scanner& in, uint32_t count) {
    in.expect("COURSES:");
    while (courses_.size() < count) {
      read_new_name(in, "a new course", course_names_);
      courses_.push_back(
          {teacher_names_.intern(in.word("a teacher")), read_count(in, "the number of lectures"),
           read_count(in, "the least number of days"), read_count(in, "the number of students")});
    }
  }

  void read_rooms(Scanner& in, uint32_t count) {
    in.expect("ROOMS:");
    while (seats_.size() < count) {
      read_new_name(in, "a new room", room_names_);
      seats_.push_back(read_count(in, "the number of seats"));
    }
  }

  void read_curricula(Scanner& in, uint32_t count) {
    in.expect("CURRICULA:");
    while (curriculum_names_.size() < count) {
      read_new_name(in, "a new curriculum", curriculum_names_);
      for (uint32_t left = read_count(in, "the size of the curriculum"); left > 0; --left) {
        members_.push_back(read_known_name(in, "a course of the instance", course_names_));
      }
      const auto first = members_.begin() + member_starts_.back();
      std::sort(first, members_.end());
      members_.erase(std::unique(first, members_.end()), members_.end());
      member_starts_.push_back(members_.size());
    }
  }

  void read_unavailability(Scanner& in, uint32_t count) {
    in.expect("UNAVAILABILITY_CONSTRAINTS:");
    unavailable_ = PeriodSets(courses_.size(), num_periods());
    for (; count > 0; --count) {
      const uint32_t course = read_known_name(in, "a course of the instance", course_names_);
      const uint32_t day = in.index("a day", num_days_, 0);
      unavailable_.insert(course, day * num_slots_ + in.index("a slot", num_slots_, 0));
    }
  }

  // Enforces every rule that a single lecture can break, except those of curricula.
  Timetable read_timetable(const Text& text) const {
    Timetable timetable{
        {}, std::vector<Progress>(courses_.size()), PeriodSets(courses_.size(), num_periods())};
    PeriodSets room_periods(seats_.size(), num_periods());
    PeriodSets teacher_periods(teacher_names_.size(), num_periods());
    Scanner in(text, Layout::kFree);
    while (in.has_token()) {
      const uint32_t course = read_known_name(in, "a course of the instance", course_names_);
      const uint32_t room = read_known_name(in, "a room of the instance", room_names_);
      const uint32_t day = in.index("a day", num_days_, 0);
      const uint32_t period = day * num_slots_ + in.index("a slot", num_slots_, 0);
      const uint32_t teacher = courses_[course].teacher;
      if (!timetable.course_periods.insert(course, period)) {
        in.fail("course ", quote(course_names_[course]), " is twice on ", describe(period));
      }
      if (unavailable_.contains(course, period)) {
        in.fail("course ", quote(course_names_[course]), " is unavailable on ", describe(period));
      }
      if (!room_periods.insert(room, period)) {
        in.fail("room ", quote(room_names_[room]), " is used twice on ", describe(period));
      }
      if (!teacher_periods.insert(teacher, period)) {
        in.fail("teacher ", quote(teacher_names_[teacher]), " has two lectures on ",
                describe(period));
      }
      Progress& progress = timetable.courses[course];
      timetable.lectures.push_back({room, day, progress.last_lecture});
      progress = {static_cast<uint32_t>(timetable.lectures.size() - 1), progress.num_lectures + 1};
    }
    return timetable;
  }

  // Room capacity, working days and room stability. Also enforces the number of lectures.
  Int128 course_costs(const Timetable& timetable, const Text& text) const {
    std::vector<uint32_t> last_course_in_room(seats_.size(), UINT32_MAX);
    std::vector<uint32_t> last_course_on_day(num_days_, UINT32_MAX);
    Int128 cost = 0;
    for (uint32_t number = 0; number < courses_.size(); ++number) {
      const Course& course = courses_[number];
      const Progress& progress = timetable.courses[number];
      if (progress.num_lectures != course.num_lectures) {
        reject(text.name(), ": course ", quote(course_names_[number]), " has ",
               progress.num_lectures, " lectures, wanted ", course.num_lectures);
      }
      int64_t num_rooms = 0;
      int64_t num_days = 0;
      for (uint32_t index = progress.last_lecture; index != kNoLecture;) {
        const Lecture& lecture = timetable.lectures[index];
        cost += course.num_students - std::min(course.num_students, seats_[lecture.room]);
        num_rooms += std::exchange(last_course_in_room[lecture.room], number) != number;
        num_days += std::exchange(last_course_on_day[lecture.day], number) != number;
        index = lecture.previous;
      }
      cost += kMissingDayCost * std::max<int64_t>(0, course.min_days - num_days);
      cost += std::max<int64_t>(0, num_rooms - 1);
    }
    return cost;
  }

  // Also enforces that no two courses of the curriculum share a period.
  int64_t count_isolated(uint32_t curriculum, const Timetable& timetable, const Text& text) const {
    constexpr uint32_t kTopBit = kWordBits - 1;
    const std::span<const uint64_t> later_slots = later_slots_.words(0);
    int64_t count = 0;
    uint64_t taken_below = 0;
    uint64_t isolated_below = 0;
    for (uint32_t word = 0; word < later_slots.size(); ++word) {
      uint64_t taken = 0;
      for (const uint32_t course : members_of(curriculum)) {
        const uint64_t periods = timetable.course_periods.words(course)[word];
        if ((taken & periods) != 0) {
          reject(text.name(), ": course ", quote(course_names_[course]),
                 " clashes with another of curriculum ", quote(curriculum_names_[curriculum]),
                 " on ", describe(word * kWordBits + std::countr_zero(taken & periods)));
        }
        taken |= periods;
      }
      const uint64_t followers = taken & later_slots[word] & (taken << 1 | taken_below >> kTopBit);
      const uint64_t isolated = taken & ~(followers | followers >> 1);
      // The last period of the word below was counted before its follower could be seen.
      count += std::popcount(isolated) - static_cast<int>(followers & isolated_below >> kTopBit);
      taken_below = taken;
      isolated_below = isolated;
    }
    return count;
  }

  uint32_t num_days_;
  uint32_t num_slots_;
  NameTable course_names_, teacher_names_, room_names_, curriculum_names_;
  std::vector<Course> courses_;
  std::vector<uint32_t> seats_;
  std::vector<uint32_t> members_;
  std::vector<size_t> member_starts_ = {0};
  PeriodSets unavailable_;
  PeriodSets later_slots_;  // One set: the periods that do not begin a day.
};

const Registration<CourseTimetabling> registration("curriculum-itc2007");

}  // namespace
}  // namespace tcsexam
