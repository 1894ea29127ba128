#include "sat/team.h"

#include <algorithm>
#include <utility>

namespace tcsexam::sat {

Answer Team::solve(Solver& leader, std::span<Goal> goals, uint64_t tick_limit) {
  const uint64_t& ticks = leader.effort().ticks;
  const uint64_t first_tick = ticks;
  branches_.clear();
  for (const Goal& goal : goals) branches_.push_back({goal, kNone, kNone, !!goal.refutation});
  const auto is_done = [&] {
    return std::all_of(branches_.begin(), branches_.begin() + goals.size(),
                       [](const Branch& branch) { return branch.refutation.has_value(); });
  };
  members_.assign(1, {&leader});
  leader.begin_rounds();
  recruit(2);

  const Member* satisfied = nullptr;
  while (!satisfied && !is_done() && ticks < tick_limit) {
    const size_t size = members_.size();
    const bool grows = ticks - first_tick >= options_.work_of_two * size * size / 4;
    if (grows && has_room(leader, 2 * size - 1)) recruit(2 * size);
    for (Member& member : members_) assign(member);
    const uint64_t wanted =
        std::clamp((ticks - first_tick) / 4, options_.min_round_work, options_.max_round_work);
    run_round(std::min(wanted, (tick_limit - ticks) / members_.size() + 1));
    for (Member& member : members_) {
      if (member.branch == kNone) continue;
      if (member.answer == Answer::kSatisfiable && !satisfied) satisfied = &member;
      if (member.answer == Answer::kUnsatisfiable) {
        close(std::exchange(member.branch, kNone), member.solver->refutation());
      }
    }
  }
  take_lemmas(members_.front());
  leader.end_rounds();
  for (size_t index = 0; index < goals.size(); ++index) {
    goals[index].refutation = branches_[index].refutation;
  }
  if (satisfied) leader.take_model(*satisfied->solver);
  while (helpers_.size() > 1) helpers_.pop_back();  // The first one's memory serves again.
  return satisfied ? Answer::kSatisfiable : is_done() ? Answer::kUnsatisfiable : Answer::kUnknown;
}

size_t Team::memory_bytes() const {
  return helpers_.empty() ? 0 : helpers_.front().solver.memory_bytes();
}

void Team::recruit(size_t num_members) {
  const Solver& leader = *members_.front().solver;
  while (members_.size() < num_members) {
    if (helpers_.size() < members_.size()) helpers_.emplace_back(leader);
    Solver& solver = helpers_[members_.size() - 1].solver;
    solver.copy_from(leader);
    members_.push_back({.solver = &solver, .is_new = true});
  }
}

// A branch that nobody has, or else half of the widest one that has proved hard.
void Team::assign(Member& member) {
  if (member.branch != kNone) return;
  const auto free = std::ranges::find(branches_, false, &Branch::is_taken);
  if (free != branches_.end()) {
    free->is_taken = true;
    member.branch = static_cast<uint32_t>(free - branches_.begin());
    return;
  }
  Member* giver = nullptr;
  std::optional<Literal> literal;
  const auto depth_of = [&](const Member& of) { return branches_[of.branch].assumptions.size(); };
  for (Member& other : members_) {
    if (other.branch == kNone || (giver && depth_of(other) >= depth_of(*giver))) continue;
    const std::optional<Literal> found =
        other.solver->splitting_literal(branches_[other.branch].assumptions);
    if (!found) continue;
    giver = &other;
    literal = found;
  }
  if (!giver) return;
  ++members_.front().solver->effort().splits;
  const uint32_t parent = giver->branch;
  giver->branch = static_cast<uint32_t>(branches_.size());
  member.branch = giver->branch + 1;
  for (const bool is_second : {false, true}) {
    Goal half{branches_[parent].assumptions};
    half.assumptions.push_back(*literal ^ is_second);
    branches_.push_back({half, parent, is_second ? giver->branch : member.branch, true});
  }
}

void Team::run_round(uint64_t ticks) {
  Effort& total = members_.front().solver->effort();
  const uint64_t ticks_before = total.ticks;
  const auto body = [&](size_t index, unsigned) { work(members_[index], ticks); };
  if (threads_) {
    threads_->for_each(members_.size(), body);
  } else {
    for (size_t index = 0; index < members_.size(); ++index) body(index, 0);
  }
  ++num_rounds_;
  uint64_t longest = total.ticks - ticks_before;
  for (Helper& helper : helpers_) {
    const Effort effort = std::exchange(helper.effort, {});
    total.ticks += effort.ticks;
    total.conflicts += effort.conflicts;
    longest = std::max(longest, effort.ticks);
  }
  if (threads_) total.shared_ticks += total.ticks - ticks_before - longest;
}

void Team::work(Member& member, uint64_t ticks) {
  Solver& solver = *member.solver;
  const uint64_t tick_limit = solver.effort().ticks + ticks;
  if (std::exchange(member.is_new, false)) solver.begin_rounds_as_copy();
  take_lemmas(member);
  if (member.branch != kNone) {
    member.answer = solver.resume(branches_[member.branch].assumptions, tick_limit);
  }
  solver.give_lemmas(member.lemmas[num_rounds_ % 2], options_.max_traded_glue);
}

// Those of the round before.
void Team::take_lemmas(Member& member) {
  for (const Member& other : members_) {
    if (&other != &member) member.solver->take_lemmas(other.lemmas[(num_rounds_ + 1) % 2]);
  }
}

// Two refuted halves resolve to the refutation of their whole.
void Team::close(uint32_t index, StepId step) {
  Branch& branch = branches_[index];
  branch.refutation = step;
  if (branch.parent == kNone || !branches_[branch.sibling].refutation) return;
  const std::array halves{step, *branches_[branch.sibling].refutation};
  close(branch.parent,
        members_.front().solver->log_refutation(branches_[branch.parent].assumptions, halves));
}

}  // namespace tcsexam::sat
