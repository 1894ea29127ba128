// Reads an instance.
#include "ward.h"

#include <algorithm>
#include <tuple>

#include "base/scanner.h"
#include "base/wording.h"

namespace tcsexam::nurse {
namespace {

using xml::Element;
using xml::Value;

constexpr size_t kMaxNurseDays = 1 << 26;

void add_id(NameTable& ids, Element element) {
  const Value id = element.attribute("ID");
  if (!ids.add(id.letters)) id.fail_wanting("a new id");
}

bool is_true(const std::optional<Value>& value) {
  if (!value || *value == "0" || equal_in_any_case(value->letters, "false")) return false;
  if (*value != "1" && !equal_in_any_case(value->letters, "true"))
    value->fail_wanting("true or false");
  return true;
}

// The members of a list that may be absent.
xml::Children members(Element parent, std::string_view list, std::string_view name) {
  for (const Element group : parent.children(list)) group.allow_only(std::string(name) + "*");
  return parent.children_in(list, name);
}

int64_t read_weight(Element element) {
  const std::optional<Value> weight = element.find_attribute("weight");
  return weight ? std::max<int64_t>(0, weight->integer(-kMaxInt32, kMaxInt32)) : 0;
}

Limit read_limit(Element contract, std::string_view name) {
  const std::optional<Element> rule = contract.find_child(name);
  if (rule) rule->allow_only({}, "on weight");
  if (!rule || !is_true(rule->find_attribute("on"))) return {};
  return {rule->text().integer(0, kMaxInt32), read_weight(*rule)};
}

Limits read_limits(Element contract, const std::string& name) {
  return {read_limit(contract, "Min" + name), read_limit(contract, "Max" + name)};
}

int64_t read_switch(Element contract, std::string_view name) {
  const std::optional<Element> rule = contract.find_child(name);
  if (rule) rule->allow_only({}, "weight");
  return rule && is_true(rule->text()) ? read_weight(*rule) : 0;
}

class WardReader {
 public:
  WardReader(Ward& ward, Element period) : ward_(ward), period_(period) {}

  void read() {
    period_.allow_only(
        "StartDate EndDate Skills ShiftTypes Patterns Contracts Employees CoverRequirements "
        "DayOffRequests DayOnRequests ShiftOffRequests ShiftOnRequests",
        "ID OrganisationID");
    for (const char* list : {"ShiftTypes", "Contracts", "Employees"}) period_.child(list);
    for (const char* list : {"DayOnRequests", "ShiftOnRequests"}) {
      if (!period_.children_in(list).empty()) note_unscored(list);
    }
    for (const Element shift : members(period_, "ShiftTypes", "Shift")) {
      shift.allow_only("StartTime EndTime Description Skills", "ID");
      if (needs_.size() == kFree) shift.fail("more than the limit of ", kFree, " shift types");
      add_id(ward_.shift_ids, shift);
      needs_.push_back(read_skills(shift));
    }
    for (const Element pattern : members(period_, "Patterns", "Pattern")) {
      pattern.allow_only("PatternEntries", "ID weight");
      add_id(pattern_ids_, pattern);
      pattern_elements_.push_back(pattern);
    }
    ward_.patterns.resize(pattern_elements_.size());
    for (const Element contract : members(period_, "Contracts", "Contract")) {
      add_id(contract_ids_, contract);
      ward_.contracts.push_back(read_contract(contract));
    }
    for (const Element nurse : members(period_, "Employees", "Employee")) read_nurse(nurse);
    read_demand();
    read_requests();
  }

 private:
  void note_unscored(std::string_view rule) {
    ward_.remark = concat("this task does not score the instance's ", rule);
  }

  Shift read_shift(Element element) const {
    return look_up(ward_.shift_ids, element.text(), "a shift type");
  }

  // In rising order, each once.
  std::vector<uint32_t> read_skills(Element owner) {
    std::vector<uint32_t> skills;
    for (const Element skill : members(owner, "Skills", "Skill")) {
      skills.push_back(skill_names_.intern(skill.text().letters));
    }
    std::ranges::sort(skills);
    skills.erase(std::unique(skills.begin(), skills.end()), skills.end());
    return skills;
  }

  Pattern read_pattern(Element element) const {
    const Element entries = element.child("PatternEntries");
    const Element first = entries.child("PatternEntry");
    const Value day = first.child("Day").text();
    Pattern pattern{read_weight(element), 0, 1, {}};
    if (day != "Any") {
      pattern.first_day = ward_.calendar.first(read_weekday(day));
      pattern.stride = kDaysInWeek;
    }
    const bool starts_free = first.child("ShiftType").text() == "None" && day != "Any";
    for (const Element entry : members(element, "PatternEntries", "PatternEntry")) {
      entry.allow_only("ShiftType Day", "index");
      const Element type = entry.child("ShiftType");
      const bool is_shift = type.text() != "Any" && type.text() != "None";
      if (starts_free ? !pattern.shifts.empty() && type.text() != "Any" : !is_shift) {
        type.fail("unsupported shape of pattern: wanted only shift types, or 'None' on a weekday ",
                  "followed by 'Any'");
      }
      pattern.shifts.push_back(starts_free ? kFree : read_shift(type));
    }
    return pattern;
  }

  Contract read_contract(Element element) {
    element.allow_only(
        "Description SingleAssignmentPerDay MaxNumAssignments MinNumAssignments "
        "MaxConsecutiveWorkingDays MinConsecutiveWorkingDays MaxConsecutiveFreeDays "
        "MinConsecutiveFreeDays MaxConsecutiveWorkingWeekends MinConsecutiveWorkingWeekends "
        "MaxWorkingWeekendsInFourWeeks WeekendDefinition CompleteWeekends "
        "IdenticalShiftTypesDuringWeekend NoNightShiftBeforeFreeWeekend "
        "TwoFreeDaysAfterNightShifts AlternativeSkillCategory UnwantedPatterns",
        "ID");
    constexpr std::string_view kFourWeeks = "MaxWorkingWeekendsInFourWeeks";
    if (read_limit(element, kFourWeeks).weight > 0) note_unscored(kFourWeeks);
    for (const char* rule : {"NoNightShiftBeforeFreeWeekend", "TwoFreeDaysAfterNightShifts"}) {
      if (read_switch(element, rule) > 0) note_unscored(rule);
    }
    Contract contract{
        .assignments = read_limits(element, "NumAssignments"),
        .working_days = read_limits(element, "ConsecutiveWorkingDays"),
        .free_days = read_limits(element, "ConsecutiveFreeDays"),
        .working_weekends = read_limits(element, "ConsecutiveWorkingWeekends"),
        .complete_weekends_weight = read_switch(element, "CompleteWeekends"),
        .identical_shifts_weight = read_switch(element, "IdenticalShiftTypesDuringWeekend"),
        .skill_weight = read_switch(element, "AlternativeSkillCategory"),
        .days_before_saturday = 0,
        .weekend_length = 2,
        .patterns = {}};
    if (const std::optional<Element> definition = element.find_child("WeekendDefinition")) {
      const Value days = definition->text();
      days.choice({"SaturdaySunday", "FridaySaturdaySunday", "SaturdaySundayMonday",
                   "FridaySaturdaySundayMonday"});
      contract.days_before_saturday = days.letters.starts_with("Friday");
      contract.weekend_length += contract.days_before_saturday + days.letters.ends_with("Monday");
    }
    // A pattern is read on its first use, so that an unused one may have any shape.
    for (const Element unwanted : members(element, "UnwantedPatterns", "Pattern")) {
      const uint32_t number = look_up(pattern_ids_, unwanted.text(), "a pattern");
      Pattern& pattern = ward_.patterns[number];
      if (pattern.shifts.empty()) pattern = read_pattern(pattern_elements_[number]);
      contract.patterns.push_back(number);
    }
    return contract;
  }

  void read_nurse(Element element) {
    element.allow_only("ContractID Name Skills", "ID");
    add_id(ward_.nurse_ids, element);
    if (ward_.nurse_ids.size() > kMaxNurseDays / ward_.calendar.num_days()) {
      element.fail("more than the limit of ", kMaxNurseDays, " for nurses times days");
    }
    Nurse nurse{look_up(contract_ids_, element.child("ContractID").text(), "a contract"), {}};
    const std::vector<uint32_t> skills = read_skills(element);
    for (size_t shift = 0; shift < needs_.size(); ++shift) {
      nurse.lacks_skill_for[shift] = !std::ranges::includes(skills, needs_[shift]);
    }
    ward_.nurses.push_back(nurse);
  }

  void read_covers(Element day, std::vector<uint32_t>& demand, int row) const {
    day.allow_only("Day Date Cover*");
    for (const Element cover : day.children("Cover")) {
      cover.allow_only("Shift Preferred");
      const Shift shift = read_shift(cover.child("Shift"));
      demand[ward_.cell(row, shift)] = cover.child("Preferred").text().integer(0, kMaxInt32);
    }
  }

  void read_demand() {
    const Calendar& calendar = ward_.calendar;
    period_.child("CoverRequirements").allow_only("DayOfWeekCover* DateSpecificCover*");
    std::vector<uint32_t> first_week(ward_.cell(kDaysInWeek, 0));
    for (const Element day : period_.children_in("CoverRequirements", "DayOfWeekCover")) {
      read_covers(day, first_week, calendar.first(read_weekday(day.child("Day").text())));
    }
    for (size_t cell = 0; cell < ward_.cell(calendar.num_days(), 0); ++cell) {
      ward_.demand.push_back(first_week[cell % first_week.size()]);
    }
    for (const Element date : period_.children_in("CoverRequirements", "DateSpecificCover")) {
      const int day = calendar.read_day(date.child("Date").text());
      if (calendar.contains(day)) read_covers(date, ward_.demand, day);
    }
  }

  void add_request(Element element, Shift shift) {
    const uint32_t nurse = look_up(ward_.nurse_ids, element.child("EmployeeID").text(), "a nurse");
    const int day = ward_.calendar.read_day(element.child("Date").text());
    if (ward_.calendar.contains(day)) {
      ward_.requests.push_back({nurse, day, shift, read_weight(element)});
    }
  }

  void read_requests() {
    for (const Element request : members(period_, "DayOffRequests", "DayOff")) {
      request.allow_only("EmployeeID Date", "weight");
      add_request(request, kFree);
    }
    for (const Element request : members(period_, "ShiftOffRequests", "ShiftOff")) {
      request.allow_only("ShiftTypeID EmployeeID Date", "weight");
      add_request(request, read_shift(request.child("ShiftTypeID")));
    }
    // Of repeated requests, only the last counts.
    const auto subject = [](const Request& each) {
      return std::tuple(each.nurse, each.day, each.shift);
    };
    std::vector<Request>& requests = ward_.requests;
    std::ranges::stable_sort(requests, {}, subject);
    const auto dropped = std::ranges::unique(requests.rbegin(), requests.rend(), {}, subject);
    requests.erase(requests.begin(), dropped.begin().base());
  }

  Ward& ward_;
  Element period_;
  NameTable skill_names_;
  NameTable pattern_ids_;
  NameTable contract_ids_;
  std::vector<std::vector<uint32_t>> needs_;  // Each shift's skills.
  std::vector<Element> pattern_elements_;
};

}  // namespace

uint32_t look_up(const NameTable& ids, const Value& value, const char* what) {
  const std::optional<uint32_t> number = ids.find(value.letters);
  if (!number) value.fail_wanting(concat("the id of ", what));
  return *number;
}

Ward::Ward(Element period) : id(period.attribute("ID").letters), calendar(period) {
  WardReader(*this, period).read();
}

}  // namespace tcsexam::nurse
