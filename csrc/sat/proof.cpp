#include "sat/proof.h"

#include <new>

#include "sat/number_writer.h"

namespace tcsexam::sat {
namespace {

constexpr uint32_t kIndexMask = (1u << ProofLog::kIndexBits) - 1;

bool is_derived(StepId id) {
  return id > kIndexMask;
}
uint32_t log_of(StepId id) {
  return (id >> ProofLog::kIndexBits) - 1;
}

}  // namespace

StepId ProofLog::add(std::span<const Literal> clause, std::span<const StepId> hints) {
  if (num_steps() == kIndexMask) throw std::bad_alloc();
  const StepId id = first_id_ + static_cast<uint32_t>(num_steps());
  words_.push_back(static_cast<uint32_t>(clause.size()));
  words_.insert(words_.end(), clause.begin(), clause.end());
  words_.insert(words_.end(), hints.begin(), hints.end());
  starts_.push_back(words_.size());
  return id;
}

std::span<const Literal> ProofLog::clause(uint32_t index) const {
  const uint32_t* step = words_.data() + starts_[index];
  return {step + 1, *step};
}

std::span<const StepId> ProofLog::hints(uint32_t index) const {
  const uint32_t* step = words_.data() + starts_[index];
  return {step + 1 + *step, words_.data() + starts_[index + 1]};
}

size_t ProofLog::memory_bytes() const {
  return starts_.capacity() * sizeof(size_t) + words_.capacity() * sizeof(uint32_t);
}

Proof::Proof(uint32_t num_formula_clauses, uint32_t num_logs)
    : num_formula_clauses_(num_formula_clauses) {
  for (uint32_t number = 0; number < num_logs; ++number) logs_.emplace_back(number);
}

size_t Proof::memory_bytes() const {
  size_t bytes = 0;
  for (const ProofLog& log : logs_) bytes += log.memory_bytes();
  return bytes;
}

// A depth-first walk writes each step after its hints, and numbers the steps consecutively.
size_t Proof::write_lrat(StepId last, const std::function<void(std::string_view)>& sink) const {
  std::vector<std::vector<uint32_t>> numbers;
  for (const ProofLog& log : logs_) numbers.emplace_back(log.num_steps());
  const auto number_of = [&](StepId id) {
    return is_derived(id) ? numbers[log_of(id)][id & kIndexMask] : id;
  };

  struct Visit {
    StepId id;
    uint32_t next_hint;
  };
  NumberWriter writer(sink);
  uint32_t num_clauses = num_formula_clauses_;
  std::vector<Visit> stack{{last, 0}};
  while (!stack.empty()) {
    auto& [id, next_hint] = stack.back();
    const ProofLog& log = logs_[log_of(id)];
    const std::span<const StepId> hints = log.hints(id & kIndexMask);
    while (next_hint < hints.size() && number_of(hints[next_hint]) != 0) ++next_hint;
    if (next_hint < hints.size()) {
      stack.push_back({hints[next_hint], 0});
      continue;
    }
    numbers[log_of(id)][id & kIndexMask] = ++num_clauses;
    writer.number(num_clauses);
    for (const Literal literal : log.clause(id & kIndexMask)) writer.number(dimacs_of(literal));
    writer.number(0);
    for (const StepId hint : hints) writer.number(number_of(hint));
    writer.end_line();
    stack.pop_back();
  }
  writer.flush();
  return num_clauses - num_formula_clauses_;
}

}  // namespace tcsexam::sat
