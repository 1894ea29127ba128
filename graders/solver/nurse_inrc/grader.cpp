// Nurse rostering: reads a roster, enforces the hard rules and adds up the penalties.
#include "grading/grader.h"

#include "ward.h"

namespace tcsexam::nurse {
namespace {

using xml::Element;

constexpr size_t kNursesBetweenPolls = 64;

Ward read_ward(const Text& text) {
  const xml::Tree tree = xml::parse(text, Control());
  const Element root(tree);
  root.require_name("SchedulingPeriod");
  return Ward(root);
}

class NurseRostering final : public Instance {
 public:
  explicit NurseRostering(const InstanceFiles& files) : ward_(read_ward(*files[0])) {}

  Outcome check(const Answer& answer, const Control& control) const override {
    const xml::Tree tree = xml::parse(answer.text, control);
    const std::vector<Shift> roster = read_roster(Element(tree));
    require_cover(roster, answer.text);
    Int128 penalty = 0;
    for (size_t nurse = 0; nurse < ward_.nurses.size(); ++nurse) {
      if (nurse % kNursesBetweenPolls == 0) control.poll();
      const std::span days = std::span(roster).subspan(place(nurse, 0), ward_.calendar.num_days());
      penalty += contract_penalty(ward_, ward_.nurses[nurse], days);
    }
    for (const Request& request : ward_.requests) {
      const Shift shift = roster[place(request.nurse, request.day)];
      const bool is_denied = request.shift == kFree ? shift != kFree : shift == request.shift;
      if (is_denied) penalty += request.weight;
    }
    const std::optional<Element> stated = Element(tree).find_child("SoftConstraintsPenalty");
    return Outcome(penalty).compare_with_stated(stated ? stated->text().letters : "");
  }

  std::string_view remark() const override { return ward_.remark; }

 private:
  size_t place(size_t nurse, int day) const { return nurse * ward_.calendar.num_days() + day; }

  std::vector<Shift> read_roster(Element solution) const {
    const Calendar& calendar = ward_.calendar;
    solution.require_name("Solution");
    solution.child("SchedulingPeriodID").text().choice({ward_.id});
    std::vector<Shift> roster(place(ward_.nurses.size(), 0), kFree);
    for (const Element assignment : solution.children("Assignment")) {
      const xml::Value date = assignment.child("Date").text();
      const int day = calendar.read_day(date);
      if (!calendar.contains(day)) {
        date.fail_wanting(concat("a date from ", calendar.date_of(0), " to ",
                                 calendar.date_of(calendar.num_days() - 1)));
      }
      const xml::Value nurse = assignment.child("Employee").text();
      Shift& shift = roster[place(look_up(ward_.nurse_ids, nurse, "a nurse"), day)];
      if (shift != kFree) {
        assignment.fail("nurse ", quote(nurse.letters), " is assigned twice on ",
                        calendar.date_of(day));
      }
      shift = look_up(ward_.shift_ids, assignment.child("ShiftType").text(), "a shift type");
    }
    return roster;
  }

  void require_cover(std::span<const Shift> roster, const Text& text) const {
    std::vector<uint32_t> cover(ward_.demand.size());
    for (size_t nurse = 0; nurse < ward_.nurses.size(); ++nurse) {
      for (int day = 0; day < ward_.calendar.num_days(); ++day) {
        const Shift shift = roster[place(nurse, day)];
        if (shift != kFree) ++cover[ward_.cell(day, shift)];
      }
    }
    const size_t num_shifts = ward_.shift_ids.size();
    for (size_t cell = 0; cell < cover.size(); ++cell) {
      if (cover[cell] == ward_.demand[cell]) continue;
      reject(text.name(), ": shift ", quote(ward_.shift_ids[cell % num_shifts]), " on ",
             ward_.calendar.date_of(cell / num_shifts), " has ", cover[cell], " nurses, wanted ",
             ward_.demand[cell]);
    }
  }

  Ward ward_;
};

const Registration<NurseRostering> registration("nurse-inrc");

}  // namespace
}  // namespace tcsexam::nurse
