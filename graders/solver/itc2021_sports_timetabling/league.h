// A sports timetabling instance in the RobinX format, as far as ITC 2021 uses it, and a season.
// Sets of teams and of slots are bit masks.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "xml/element.h"

namespace tcsexam::sports {

constexpr int kMaxTeams = 64;
using TeamSet = uint64_t;
__extension__ using SlotSet = unsigned __int128;

// Where a team plays.
enum class Venue : uint8_t { kHome, kAway, kEither };

enum class Kind : uint8_t { kCA1, kCA2, kCA3, kCA4, kGA1, kBR1, kBR2, kFA2, kSE1 };

struct Game {
  uint8_t home;
  uint8_t away;
  auto operator<=>(const Game&) const = default;
};

// Each kind uses only some of the fields. An `intp` that bounds a count is kept as `most`.
struct Constraint {
  SlotSet slots = 0;
  TeamSet teams = 0;
  TeamSet opponents = 0;
  std::vector<Game> games;
  int32_t least = 0;
  int32_t most = 0;
  int32_t window = 0;
  int32_t penalty = 0;
  uint32_t line = 0;
  Kind kind = {};
  Venue venue = Venue::kEither;
  bool is_per_slot = false;
  bool is_hard = false;
};

struct League {
  // From the root of an instance.
  explicit League(xml::Element instance);

  int num_teams;
  int num_slots;
  bool is_phased;
  std::vector<Constraint> constraints;
};

std::string_view name_of(Kind kind);

// Once it is complete, every team plays exactly once in every slot.
struct Season {
  static constexpr uint8_t kUnscheduled = UINT8_MAX;

  int num_slots;
  uint8_t slot_of[kMaxTeams][kMaxTeams];  // By home team and away team.
  SlotSet at_home[kMaxTeams];
  SlotSet away[kMaxTeams];
};

// How far a complete season is from meeting a constraint.
int64_t deviation(const Constraint& constraint, const Season& season);

}  // namespace tcsexam::sports
