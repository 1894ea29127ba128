// Starts from the circle method and anneals until the hard constraints hold, and then descends for
// a short while on the soft ones. Every move keeps the round robin and its phases.
#include <algorithm>
#include <bitset>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace {

constexpr int kMaxSlots = 126;
constexpr int kAnnealingSteps = 2'000'000;
constexpr int kStepsPerCooling = 200'000;
constexpr int kDescentSteps = 2'000;
constexpr double kHot = 0.4;
constexpr double kCold = 0.08;
constexpr double kShareOfPool = 0.1;

using Slots = std::bitset<kMaxSlots>;

enum Kind { kCA1, kCA2, kCA3, kCA4, kGA1, kBR1, kBR2, kFA2, kSE1 };
const std::string kKindNames[] = {"CA1", "CA2", "CA3", "CA4", "GA1", "BR1", "BR2", "FA2", "SE1"};

struct Constraint {
  Kind kind;
  std::vector<int> teams, opponents, meetings, slot_list;
  Slots slots;
  long least, most, intp, penalty;
  bool home, away, every;
};

struct League {
  int num_teams = 0;
  bool is_phased = false;
  std::vector<Constraint> hard, soft;
};

std::string attribute(const std::string& tag, const std::string& name) {
  for (size_t at = tag.find(name); at != tag.npos; at = tag.find(name, at + 1)) {
    const size_t equals = tag.find_first_not_of(" \t\r\n", at + name.size());
    if (at == 0 || tag[at - 1] > ' ' || equals == tag.npos || tag[equals] != '=') continue;
    const size_t open = tag.find_first_of("\"'", equals);
    return tag.substr(open + 1, tag.find(tag[open], open + 1) - open - 1);
  }
  return "";
}

std::vector<int> numbers(std::string list) {
  std::ranges::replace_if(list, [](char letter) { return letter == ';' || letter == ','; }, ' ');
  std::istringstream stream(list);
  return {std::istream_iterator<int>(stream), {}};
}

Constraint read_constraint(Kind kind, const std::string& tag) {
  const auto number = [&](const char* name) { return std::atol(attribute(tag, name).c_str()); };
  const std::string venue = attribute(tag, kind == kCA1   ? "mode"
                                           : kind == kBR1 ? "mode2"
                                                          : "mode1");
  Constraint rule{.kind = kind,
                  .teams = numbers(attribute(tag, "teams") + attribute(tag, "teams1")),
                  .opponents = numbers(attribute(tag, "teams2")),
                  .meetings = numbers(attribute(tag, "meetings")),
                  .slot_list = numbers(attribute(tag, "slots")),
                  .slots = {},
                  .least = number("min"),
                  .most = number("max"),
                  .intp = number("intp"),
                  .penalty = number("penalty"),
                  .home = venue != "A",
                  .away = venue != "H",
                  .every = attribute(tag, "mode2") == "EVERY"};
  for (const int slot : rule.slot_list) rule.slots.set(slot);
  return rule;
}

League read_league() {
  League league;
  for (std::string tag; std::getline(std::cin, tag, '<');) {
    const std::string name = tag.substr(0, tag.find_first_of(" \t\r\n/>"));
    league.num_teams += name == "team";
    if (name == "gameMode") league.is_phased = tag.find('P') < tag.find('N');
    const auto kind = std::ranges::find(kKindNames, name);
    if (kind == std::end(kKindNames)) continue;
    auto& list = attribute(tag, "type") == "HARD" ? league.hard : league.soft;
    list.push_back(read_constraint(Kind(kind - kKindNames), tag));
  }
  return league;
}

class Season {
 public:
  explicit Season(int num_teams)
      : size_(num_teams), half_(size_ - 1), slot_(size_ * size_), at_home_(size_) {
    for (int turn = 0; turn < half_; ++turn) {
      for (int step = 0; step < size_ / 2; ++step) {
        int home = (turn + step) % half_;
        int away = step == 0 ? half_ : (turn + half_ - step) % half_;
        if ((step == 0 ? turn : step) % 2 == 1) std::swap(home, away);
        place(home, away, turn);
        place(away, home, turn + half_);
      }
    }
  }

  void move(std::mt19937& random, bool is_phased) {
    const int team = random() % size_;
    const int other = (team + 1 + random() % half_) % size_;
    const int first = random() % (2 * half_);
    const int second =
        is_phased ? first / half_ * half_ + random() % half_ : random() % (2 * half_);
    switch (random() % 4) {
      case 0:
        return swap_teams(team, other);
      case 1:
        return swap_slots(team, first, second);
      default:
        const int there = slot(team, other);
        place(team, other, slot(other, team));
        place(other, team, there);
    }
  }

  // Stops counting once the cost is above `enough`.
  long cost(const std::vector<Constraint>& rules, double enough = INFINITY) const {
    long sum = 0;
    for (const Constraint& rule : rules) {
      sum += rule.penalty * deviation(rule);
      if (sum > enough) break;
    }
    return sum;
  }

  void print() const {
    std::puts("<Solution><Games>");
    for_each_game([](int home, int away, int slot) {
      std::printf("<ScheduledMatch home=\"%d\" away=\"%d\" slot=\"%d\"/>\n", home, away, slot);
    });
    std::puts("</Games></Solution>");
  }

 private:
  int slot(int home, int away) const { return slot_[home * size_ + away]; }

  void place(int home, int away, int slot) {
    slot_[home * size_ + away] = slot;
    at_home_[home][slot] = true;
    at_home_[away][slot] = false;
  }

  template <typename Visit>
  void for_each_game(Visit visit) const {
    for (int home = 0; home < size_; ++home) {
      for (int away = 0; away < size_; ++away) {
        if (home != away) visit(home, away, slot(home, away));
      }
    }
  }

  void swap_teams(int first, int second) {
    const auto swapped = [&](int team) {
      return team == first ? second : team == second ? first : team;
    };
    Season(*this).for_each_game(
        [&](int home, int away, int slot) { place(swapped(home), swapped(away), slot); });
  }

  // Swaps the team's games in two slots, and those of every team that this draws in.
  void swap_slots(int team, int first, int second) {
    if (first == second) return;
    std::vector<int> in_first(size_), in_second(size_);
    for_each_game([&](int home, int away, int slot) {
      if (slot != first && slot != second) return;
      std::vector<int>& opponents = slot == first ? in_first : in_second;
      opponents[home] = away;
      opponents[away] = home;
    });
    const std::vector<Slots> was_at_home = at_home_;
    const auto shift = [&](int one, int other, int from, int to) {
      was_at_home[one][from] ? place(one, other, to) : place(other, one, to);
    };
    int current = team;
    do {
      const int partner = in_first[current];
      shift(current, partner, first, second);
      current = in_second[partner];
      shift(partner, current, second, first);
    } while (current != team);
  }

  Slots encounters(const Constraint& rule, int team) const {
    Slots games;
    for (const int other : rule.opponents) {
      if (other != team && rule.home) games[slot(team, other)] = true;
      if (other != team && rule.away) games[slot(other, team)] = true;
    }
    return games;
  }

  long listed(const Constraint& rule, Slots at_home, Slots away) const {
    return (((rule.home ? at_home : Slots()) | (rule.away ? away : Slots())) & rule.slots).count();
  }

  long breaks(const Constraint& rule, int team) const {
    const Slots at_home = at_home_[team];
    return listed(rule, at_home & at_home << 1, ~at_home & ~at_home << 1);
  }

  static long miss(const Constraint& rule, long count) {
    return std::max({0L, count - rule.most, rule.least - count});
  }

  long pair_deviation(const Constraint& rule, int first, int second) const {
    if (rule.kind == kSE1) {
      return std::max(0L, rule.least + 1 - std::abs(slot(first, second) - slot(second, first)));
    }
    long lead = 0, largest = 0;
    for (int slot = 0; slot < 2 * half_; ++slot) {
      lead += at_home_[first][slot] - at_home_[second][slot];
      if (rule.slots[slot]) largest = std::max(largest, std::abs(lead));
    }
    return std::max(0L, largest - rule.intp);
  }

  long team_deviation(const Constraint& rule, int team) const {
    if (rule.kind == kCA1) return miss(rule, listed(rule, at_home_[team], ~at_home_[team]));
    if (rule.kind == kCA2) return miss(rule, (encounters(rule, team) & rule.slots).count());
    if (rule.kind == kBR1) return std::max(0L, breaks(rule, team) - rule.intp);
    if (rule.kind == kBR2) return breaks(rule, team);
    long sum = 0;
    if (rule.kind == kCA3) {
      const Slots games = encounters(rule, team);
      for (int last = 0, count = 0; last < 2 * half_; ++last) {
        count += games[last] - (last >= rule.intp && games[last - rule.intp]);
        if (last + 1 >= rule.intp) sum += miss(rule, count);
      }
      return sum;
    }
    for (const int other : rule.teams) sum += other < team ? pair_deviation(rule, team, other) : 0;
    return sum;
  }

  long group_deviation(const Constraint& rule) const {
    unsigned char games[kMaxSlots] = {};
    for (size_t at = 0; at < rule.meetings.size(); at += 2) {
      ++games[slot(rule.meetings[at], rule.meetings[at + 1])];
    }
    for (const int team : rule.teams) {
      for (const int other : rule.opponents) {
        games[slot(team, other)] += rule.home && team != other;
        games[slot(other, team)] += rule.away && team != other;
      }
    }
    long sum = 0;
    for (const int slot : rule.slot_list) sum += rule.every ? miss(rule, games[slot]) : games[slot];
    return rule.every ? sum : miss(rule, sum);
  }

  long deviation(const Constraint& rule) const {
    if (rule.kind == kCA4 || rule.kind == kGA1) return group_deviation(rule);
    long sum = 0;
    for (const int team : rule.teams) sum += team_deviation(rule, team);
    return rule.kind == kBR2 ? std::max(0L, sum - rule.intp) : sum;
  }

  int size_, half_;
  std::vector<unsigned char> slot_;
  std::vector<Slots> at_home_;
};

}  // namespace

int main() {
  using Clock = std::chrono::steady_clock;
  const char* pool_s = std::getenv("ITC2021_TIME_POOL");
  const std::chrono::duration<double> allowed(pool_s ? kShareOfPool * std::atof(pool_s) : INFINITY);
  const Clock::time_point start = Clock::now();
  const auto has_time = [&] { return Clock::now() - start < allowed; };

  const League league = read_league();
  std::mt19937 random;
  std::exponential_distribution<double> tolerance;
  Season season(league.num_teams);
  long hard = season.cost(league.hard);
  for (int step = 0; step < kAnnealingSteps && hard > 0 && has_time(); ++step) {
    const double heat = kHot + (kCold - kHot) * (step % kStepsPerCooling) / kStepsPerCooling;
    const double threshold = hard + heat * tolerance(random);
    Season next = season;
    next.move(random, league.is_phased);
    if (const long cost = next.cost(league.hard, threshold); cost <= threshold) {
      season = next;
      hard = cost;
    }
  }
  long soft = season.cost(league.soft);
  for (int step = 0; step < kDescentSteps && hard == 0 && has_time(); ++step) {
    Season next = season;
    next.move(random, league.is_phased);
    if (next.cost(league.hard, 0) > 0) continue;
    if (const long cost = next.cost(league.soft, soft); cost <= soft) {
      season = next;
      soft = cost;
    }
  }
  season.print();
}
