// Several solvers on one hard query, each on a cube of its own.
//
// They work in rounds of counted work, and trade their best lemmas between rounds. A solver whose
// cube is refuted takes over half of another's. Threads decide only which solvers run at the same
// moment, and never what one of them finds.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "base/threads.h"
#include "sat/solver.h"

namespace tcsexam::sat {

struct TeamOptions {
  // For each solver. Rounds grow with the work done, since short ones balance it better and long
  // ones disturb the search less.
  uint64_t min_round_work = 80'000;
  uint64_t max_round_work = 200'000;
  // A team of two solvers doubles after so much work, and again whenever its work has quadrupled.
  uint64_t work_of_two = 4'000'000;
  size_t max_solvers = 16;
  uint32_t max_traded_glue = 6;
};

// Assumptions to be refuted.
struct Goal {
  std::vector<Literal> assumptions;
  std::optional<StepId> refutation{};  // Once they are. It is kNoStep without a log.
};

class Team {
 public:
  // Without `threads`, as where they share a log, the solvers take turns.
  Team(const TeamOptions& options, ThreadPool* threads, uint64_t max_bytes)
      : options_(options), threads_(threads), max_bytes_(max_bytes) {}

  // Whether so many copies of the leader fit in the team's memory.
  bool has_room(const Solver& leader, size_t num_copies = 1) const {
    return num_copies < options_.max_solvers && num_copies * leader.memory_bytes() <= max_bytes_;
  }

  // Works on the goals that are not refuted, within the leader's window. The leader is left with
  // the model or the lemmas, and its effort includes that of the others.
  Answer solve(Solver& leader, std::span<Goal> goals, uint64_t tick_limit);

  size_t memory_bytes() const;  // Between queries.
  void release_memory() { helpers_.clear(); }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // A goal, or one half of another branch.
  struct Branch : Goal {
    uint32_t parent = kNone;
    uint32_t sibling = kNone;
    bool is_taken = false;  // By a solver, or by its halves.
  };
  struct alignas(64) Helper {
    explicit Helper(const Solver& leader) : solver(leader, effort) {}

    Effort effort;
    Solver solver;
  };
  struct alignas(64) Member {
    Solver* solver;
    uint32_t branch = kNone;
    bool is_new = false;
    Answer answer = Answer::kUnknown;
    std::array<Solver::Lemmas, 2> lemmas{};  // Of even and odd rounds.
  };

  void recruit(size_t num_members);
  void assign(Member& member);
  void work(Member& member, uint64_t ticks);
  void take_lemmas(Member& member);
  void run_round(uint64_t ticks);
  void close(uint32_t branch, StepId step);

  const TeamOptions& options_;
  ThreadPool* threads_;
  const uint64_t max_bytes_;
  std::deque<Helper> helpers_;
  std::vector<Member> members_;  // The leader is the first.
  std::vector<Branch> branches_;
  uint64_t num_rounds_ = 0;
};

}  // namespace tcsexam::sat
