// Reads an instance. Whatever RobinX could express beyond ITC 2021 is refused, never ignored.
#include "league.h"

#include <algorithm>
#include <initializer_list>

#include "base/scanner.h"

namespace tcsexam::sports {
namespace {

using xml::Element;
using xml::Value;

constexpr std::string_view kKindNames[] = {"CA1", "CA2", "CA3", "CA4", "GA1",
                                           "BR1", "BR2", "FA2", "SE1"};

// The members of a list of teams or slots, which must be numbered from 0 in any order.
int count_numbered(Element list, std::string_view name, int most) {
  const int count = list.children(name).count();
  if (count > most) list.fail("more than the limit of ", most, " ", name, "s");
  SlotSet seen = 0;
  for (const Element member : list.children(name)) {
    const Value id = member.attribute("id");
    const SlotSet bit = SlotSet{1} << id.integer(0, count - 1);
    if ((seen & bit) != 0) id.fail_wanting("a new id");
    seen |= bit;
  }
  return count;
}

// An element that may be missing, but whose text must otherwise be one of `options`.
void allow_text(Element parent, std::string_view name,
                std::initializer_list<std::string_view> options) {
  for (const Element child : parent.children(name)) child.text().choice(options);
}

class ConstraintReader {
 public:
  ConstraintReader(const League& league, Element element) : league_(league), element_(element) {}

  Constraint read() {
    const auto name = std::ranges::find(kKindNames, element_.name());
    if (name == std::end(kKindNames)) {
      element_.fail("the constraint ", quote(element_.name()), " is not one of ITC 2021");
    }
    element_.allow_only(
        {},
        "max min penalty type slots teams teams1 teams2 mode mode1 mode2 intp meetings "
        "homeMode slotGroups teamGroups teamGroups1 teamGroups2");
    result_.kind = static_cast<Kind>(name - kKindNames);
    result_.line = element_.line();
    result_.is_hard = element_.attribute("type").choice({"HARD", "SOFT"}) == 0;
    result_.penalty = count("penalty");
    for (const char* groups : {"slotGroups", "teamGroups", "teamGroups1", "teamGroups2"}) {
      allow_mode(groups, "");
    }
    if (result_.kind != Kind::kCA3 && result_.kind != Kind::kSE1) {
      result_.slots = ids<SlotSet>("slots", league_.num_slots);
    }
    read_particulars();
    return std::move(result_);
  }

 private:
  void read_particulars() {
    switch (result_.kind) {
      case Kind::kCA1:
        read_teams("teams");
        read_venue("mode");
        read_bounds();
        break;
      case Kind::kCA2:
        read_encounters();
        allow_mode("mode2", "GLOBAL");
        break;
      case Kind::kCA3:
        read_encounters();
        allow_mode("mode2", "SLOTS");
        result_.window = element_.attribute("intp").integer(1, kMaxInt32);
        break;
      case Kind::kCA4:
        read_encounters();
        result_.is_per_slot = element_.attribute("mode2").choice({"EVERY", "GLOBAL"}) == 0;
        break;
      case Kind::kGA1:
        read_games();
        read_bounds();
        break;
      case Kind::kBR1:
        read_team_limit("mode1", "LEQ");
        read_venue("mode2");
        break;
      case Kind::kBR2:
        read_team_limit("mode2", "LEQ");
        allow_mode("homeMode", "HA");
        break;
      case Kind::kFA2:
        read_team_limit("mode", "H");
        break;
      case Kind::kSE1:
        read_teams("teams");
        allow_mode("mode1", "SLOTS");
        result_.least = count("min");
        break;
    }
  }

  int32_t count(std::string_view name) const {
    return element_.attribute(name).integer(0, kMaxInt32);
  }

  template <typename Set>
  Set ids(std::string_view name, int num_ids) const {
    Set set = 0;
    for (Value rest = element_.attribute(name); !rest.letters.empty();) {
      set |= Set{1} << rest.take_part(';').integer(0, num_ids - 1);
    }
    return set;
  }

  void allow_mode(std::string_view name, std::string_view only) const {
    if (const std::optional<Value> mode = element_.find_attribute(name)) mode->choice({only});
  }

  void read_teams(std::string_view name) { result_.teams = ids<TeamSet>(name, league_.num_teams); }

  void read_venue(std::string_view name) {
    result_.venue = static_cast<Venue>(element_.attribute(name).choice({"H", "A", "HA"}));
  }

  void read_bounds() {
    result_.least = element_.find_attribute("min") ? count("min") : 0;
    result_.most = count("max");
  }

  void read_encounters() {
    read_teams("teams1");
    result_.opponents = ids<TeamSet>("teams2", league_.num_teams);
    read_venue("mode1");
    read_bounds();
  }

  void read_team_limit(std::string_view mode_name, std::string_view only_mode) {
    read_teams("teams");
    allow_mode(mode_name, only_mode);
    result_.most = count("intp");
  }

  void read_games() {
    std::vector<Game>& games = result_.games;
    for (Value rest = element_.attribute("meetings"); !rest.letters.empty();) {
      Value pair = rest.take_part(';');
      const uint8_t home = pair.take_part(',').integer(0, league_.num_teams - 1);
      const uint8_t away = pair.integer(0, league_.num_teams - 1);
      if (home != away) games.push_back({home, away});
    }
    std::ranges::sort(games);
    games.erase(std::unique(games.begin(), games.end()), games.end());
  }

  const League& league_;
  Element element_;
  Constraint result_;
};

}  // namespace

std::string_view name_of(Kind kind) {
  return kKindNames[static_cast<size_t>(kind)];
}

League::League(Element instance) {
  instance.require_name("Instance");
  instance.allow_only("MetaData Structure ObjectiveFunction Data Resources Constraints");
  const Element structure = instance.child("Structure");
  structure.allow_only("Format AdditionalGames");
  const Element format = structure.child("Format");
  format.allow_only("numberRoundRobin compactness gameMode", "leagueIds");
  allow_text(format, "numberRoundRobin", {"2"});
  allow_text(format, "compactness", {"C"});
  const std::optional<Element> mode = format.find_child("gameMode");
  is_phased = mode && mode->text().choice({"P", "NP", "NULL", ""}) == 0;
  for (const Element game : structure.children_in("AdditionalGames")) {
    game.fail("additional games are not part of ITC 2021");
  }
  for (const Element function : instance.children("ObjectiveFunction")) {
    allow_text(function, "Objective", {"SC", "NULL"});
  }

  const Element resources = instance.child("Resources");
  num_teams = count_numbered(resources.child("Teams"), "team", kMaxTeams);
  num_slots = count_numbered(resources.child("Slots"), "slot", 2 * (kMaxTeams - 1));
  if (num_teams % 2 != 0 || num_slots != 2 * (num_teams - 1)) {
    resources.fail("found ", num_teams, " teams and ", num_slots,
                   " slots, wanted an even number n of teams and 2n - 2 slots");
  }
  const xml::Children groups = instance.children_in("Constraints");
  size_t num_constraints = 0;
  for (const Element group : groups) num_constraints += group.children().count();
  constraints.reserve(num_constraints);
  for (const Element group : groups) {
    if (!group.name().ends_with("Constraints")) {
      group.fail("found the element ", quote(group.name()), ", wanted a group of constraints");
    }
    for (const Element element : group.children()) {
      constraints.push_back(ConstraintReader(*this, element).read());
    }
  }
}

}  // namespace tcsexam::sports
