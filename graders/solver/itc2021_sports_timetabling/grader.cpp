// Sports timetabling: reads a season, enforces the double round robin and the hard constraints,
// and adds up the penalties of the soft ones.
#include "grading/grader.h"

#include <cstring>

#include "league.h"

namespace tcsexam::sports {
namespace {

using xml::Element;

constexpr size_t kConstraintsBetweenPolls = 64;

// A whole number may be printed as a real one, such as 3.0.
int read_id(Element match, std::string_view name, int count) {
  xml::Value id = match.attribute(name);
  const size_t point = id.letters.find_last_not_of('0');
  if (point != id.letters.npos && id.letters[point] == '.')
    id.letters = id.letters.substr(0, point);
  return id.integer(0, count - 1);
}

class SportsTimetabling final : public Instance {
 public:
  explicit SportsTimetabling(const InstanceFiles& files)
      : league_(Element(xml::parse(*files[0], Control()))) {}

  Outcome check(const Answer& answer, const Control& control) const override {
    const xml::Tree tree = xml::parse(answer.text, control);
    const Season season = read_season(Element(tree));
    require_round_robin(season, answer.text);
    Int128 penalty = 0;
    size_t num_judged = 0;
    for (const Constraint& constraint : league_.constraints) {
      if (++num_judged % kConstraintsBetweenPolls == 0) control.poll();
      const int64_t amount = deviation(constraint, season);
      const Int128 charge = Int128{amount} * constraint.penalty;
      if (constraint.is_hard && charge != 0) {
        reject(answer.text.name(), ": the hard constraint ", name_of(constraint.kind), " on line ",
               constraint.line, " of the instance is missed by ", amount);
      }
      penalty += charge;
    }
    Outcome outcome = penalty;
    for (const Element stated : Element(tree).children_in("MetaData", "ObjectiveValue")) {
      if (const auto value = stated.find_attribute("objective"))
        return outcome.compare_with_stated(value->letters);
    }
    return outcome;
  }

 private:
  Season read_season(Element solution) const {
    Season season{};
    season.num_slots = league_.num_slots;
    std::memset(season.slot_of, Season::kUnscheduled, sizeof season.slot_of);
    for (const Element games : solution.children("Games")) {
      for (const Element match : games.children("ScheduledMatch")) add_game(match, season);
    }
    return season;
  }

  void add_game(Element match, Season& season) const {
    const int home = read_id(match, "home", league_.num_teams);
    const int away = read_id(match, "away", league_.num_teams);
    const int slot = read_id(match, "slot", league_.num_slots);
    if (home == away) match.fail("team ", home, " plays against itself");
    if (season.slot_of[home][away] != Season::kUnscheduled) {
      match.fail("team ", home, " hosts team ", away, " a second time");
    }
    const SlotSet bit = SlotSet{1} << slot;
    for (const int team : {home, away}) {
      if (((season.at_home[team] | season.away[team]) & bit) != 0) {
        match.fail("team ", team, " plays twice in slot ", slot);
      }
    }
    season.slot_of[home][away] = slot;
    season.at_home[home] |= bit;
    season.away[away] |= bit;
  }

  void require_round_robin(const Season& season, const Text& text) const {
    const int half = league_.num_slots / 2;
    for (int first = 0; first < league_.num_teams; ++first) {
      for (int second = 0; second < first; ++second) {
        for (const auto& [home, away] : {std::pair(second, first), std::pair(first, second)}) {
          if (season.slot_of[home][away] == Season::kUnscheduled) {
            reject(text.name(), ": team ", home, " never hosts team ", away);
          }
        }
        const int there = season.slot_of[second][first];
        const int back = season.slot_of[first][second];
        if (league_.is_phased && (there < half) == (back < half)) {
          reject(text.name(), ": teams ", second, " and ", first, " meet in slots ", there, " and ",
                 back, ", wanted once in each half of the season");
        }
      }
    }
  }

  League league_;
};

const Registration<SportsTimetabling> registration("itc2021-sports-timetabling");

}  // namespace
}  // namespace tcsexam::sports
