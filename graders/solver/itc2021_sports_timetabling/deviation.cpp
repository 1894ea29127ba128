// The nine classes of constraints. A team has one game in each slot, so a set of its games is a set
// of slots, and counting games is counting bits.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "league.h"

namespace tcsexam::sports {
namespace {

int size_of(SlotSet slots) {
  return std::popcount(static_cast<uint64_t>(slots)) +
         std::popcount(static_cast<uint64_t>(slots >> 64));
}

bool has(SlotSet slots, int slot) {
  return slots >> slot & 1;
}

// The sum of `term(team)` over a set.
template <typename Term>
int64_t sum_over(TeamSet teams, Term term) {
  int64_t sum = 0;
  for (; teams != 0; teams &= teams - 1) sum += term(std::countr_zero(teams));
  return sum;
}

template <typename Term>
int64_t sum_over_pairs(TeamSet teams, Term term) {
  return sum_over(teams, [&](int second) {
    const TeamSet earlier = teams & ((TeamSet{1} << second) - 1);
    return sum_over(earlier, [&](int first) { return term(first, second); });
  });
}

class DeviationCounter {
 public:
  DeviationCounter(const Constraint& constraint, const Season& season)
      : rule_(constraint), season_(season) {}

  int64_t deviation() const {
    const TeamSet teams = rule_.teams;
    switch (rule_.kind) {
      case Kind::kCA1:
        return sum_over(teams, [&](int team) { return outside(listed(games_of(team))); });
      case Kind::kCA2:
        return sum_over(teams, [&](int team) { return outside(listed(encounters_of(team))); });
      case Kind::kCA3:
        return sum_over(teams, [&](int team) { return outside_in_windows(encounters_of(team)); });
      case Kind::kCA4:
        return group_deviation();
      case Kind::kGA1:
        return worse_side(std::ranges::count_if(rule_.games, [&](Game game) {
          return has(rule_.slots, season_.slot_of[game.home][game.away]);
        }));
      case Kind::kBR1:
        return sum_over(teams, [&](int team) { return excess(listed(breaks_of(team))); });
      case Kind::kBR2:
        return excess(sum_over(teams, [&](int team) { return listed(breaks_of(team)); }));
      case Kind::kFA2:
        return sum_over_pairs(teams, [&](int a, int b) { return excess(largest_lead(a, b)); });
      case Kind::kSE1:
        return sum_over_pairs(teams, [&](int a, int b) { return shortfall(slots_between(a, b)); });
    }
    __builtin_unreachable();
  }

 private:
  int64_t excess(int64_t count) const { return std::max<int64_t>(0, count - rule_.most); }
  int64_t shortfall(int64_t count) const { return std::max<int64_t>(0, rule_.least - count); }
  // These two differ only if the bounds contradict each other; RobinX uses both.
  int64_t outside(int64_t count) const { return excess(count) + shortfall(count); }
  int64_t worse_side(int64_t count) const { return std::max(excess(count), shortfall(count)); }

  int listed(SlotSet slots) const { return size_of(slots & rule_.slots); }

  SlotSet at_venue(SlotSet at_home, SlotSet away) const {
    return (rule_.venue != Venue::kAway ? at_home : 0) | (rule_.venue != Venue::kHome ? away : 0);
  }

  SlotSet games_of(int team) const { return at_venue(season_.at_home[team], season_.away[team]); }

  SlotSet breaks_of(int team) const {
    const SlotSet at_home = season_.at_home[team];
    const SlotSet away = season_.away[team];
    return at_venue(at_home & at_home << 1, away & away << 1);
  }

  SlotSet encounters_of(int team) const {
    SlotSet slots = 0;
    for (TeamSet rest = rule_.opponents & ~(TeamSet{1} << team); rest != 0; rest &= rest - 1) {
      const int other = std::countr_zero(rest);
      slots |= SlotSet{1} << season_.slot_of[team][other];
      slots |= SlotSet{1} << season_.slot_of[other][team];
    }
    return slots & games_of(team);
  }

  int64_t outside_in_windows(SlotSet games) const {
    int64_t sum = 0;
    int count = 0;
    for (int last = 0; last < season_.num_slots; ++last) {
      count += has(games, last) - (last >= rule_.window && has(games, last - rule_.window));
      if (last + 1 >= rule_.window) sum += outside(count);
    }
    return sum;
  }

  // A game is counted at its host, and so only once, even if both sides are in both sets.
  int64_t group_deviation() const {
    std::array<int, 2 * kMaxTeams> games_in_slot{};
    for (TeamSet hosts = rule_.teams | rule_.opponents; hosts != 0; hosts &= hosts - 1) {
      const int host = std::countr_zero(hosts);
      TeamSet guests = at_venue(has(rule_.teams, host) ? rule_.opponents : 0,
                                has(rule_.opponents, host) ? rule_.teams : 0);
      for (guests &= ~(TeamSet{1} << host); guests != 0; guests &= guests - 1) {
        ++games_in_slot[season_.slot_of[host][std::countr_zero(guests)]];
      }
    }
    int64_t sum = 0;
    for (int slot = 0; slot < season_.num_slots; ++slot) {
      if (!has(rule_.slots, slot)) continue;
      sum += rule_.is_per_slot ? worse_side(games_in_slot[slot]) : games_in_slot[slot];
    }
    return rule_.is_per_slot ? sum : worse_side(sum);
  }

  int largest_lead(int first, int second) const {
    int lead = 0;
    int largest = 0;
    for (int slot = 0; slot < season_.num_slots; ++slot) {
      lead += has(season_.at_home[first], slot) - has(season_.at_home[second], slot);
      if (has(rule_.slots, slot)) largest = std::max(largest, std::abs(lead));
    }
    return largest;
  }

  int slots_between(int first, int second) const {
    return std::abs(season_.slot_of[first][second] - season_.slot_of[second][first]) - 1;
  }

  const Constraint& rule_;
  const Season& season_;
};

}  // namespace

int64_t deviation(const Constraint& constraint, const Season& season) {
  return DeviationCounter(constraint, season).deviation();
}

}  // namespace tcsexam::sports
