#include "sat/proof.h"

#include <new>

#include "sat/number_writer.h"

namespace tcsexam::sat {
namespace {

constexpr uint32_t kIndexMask = (1u << ProofLog::kIndexBits) - 1;
constexpr uint32_t kNeeded = UINT32_MAX;  // In place of a number, until the step is written.

// A part's "clause" is one of these, its letter and its numbers. Its first hint is not written.
constexpr uint32_t kPart = UINT32_MAX;
constexpr uint32_t kPartWithHints = kPart - 1;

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
  words_.resize(words_.size() + 1 + clause.size() + hints.size());
  uint32_t* word = words_.data() + starts_.back();
  *word++ = static_cast<uint32_t>(clause.size());
  for (const Literal literal : clause) *word++ = literal;
  for (const StepId hint : hints) *word++ = hint;
  starts_.push_back(words_.size());
  return id;
}

StepId ProofLog::add_part(char rule, std::span<const int32_t> numbers, StepId after,
                          std::optional<std::span<const StepId>> hints) {
  std::vector<uint32_t> words{hints ? kPartWithHints : kPart, static_cast<uint32_t>(rule)};
  words.insert(words.end(), numbers.begin(), numbers.end());
  std::vector<StepId> needed{after};
  if (hints) needed.insert(needed.end(), hints->begin(), hints->end());
  return add(words, needed);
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

std::span<const StepId> Proof::hints_of(StepId id) const {
  return logs_[log_of(id)].hints(id & kIndexMask);
}

// Log 0 has most steps as a rule, so it is read in order, and only the others are searched.
Proof::Numbers Proof::mark_needed(StepId last) const {
  Numbers numbers;
  for (const ProofLog& log : logs_) numbers.emplace_back(log.num_steps(), 0);
  numbers[0][last & kIndexMask] = kNeeded;
  std::vector<StepId> waiting;
  for (StepId id = last; is_derived(id); --id) {
    if (numbers[0][id & kIndexMask] == kNeeded) waiting.push_back(id);
    while (!waiting.empty()) {
      const std::span<const StepId> hints = hints_of(waiting.back());
      waiting.pop_back();
      for (const StepId hint : hints) {
        if (!is_derived(hint)) continue;
        uint32_t& number = numbers[log_of(hint)][hint & kIndexMask];
        if (log_of(hint) != 0 && number != kNeeded) waiting.push_back(hint);
        number = kNeeded;
      }
    }
  }
  return numbers;
}

// Writes each step after its hints, and numbers the steps consecutively.
Proof::Written Proof::write(StepId last, const std::function<void(std::string_view)>& sink) const {
  Numbers numbers = mark_needed(last);
  const auto number_of = [&](StepId id) {
    return is_derived(id) ? numbers[log_of(id)][id & kIndexMask] : id;
  };

  struct Visit {
    StepId id;
    uint32_t next_hint;
  };
  NumberWriter writer(sink);
  uint32_t num_clauses = num_formula_clauses_;
  bool has_parts = false;
  std::vector<Visit> stack;
  for (StepId root = last & ~kIndexMask; root <= last; ++root) {
    if (number_of(root) == kNeeded) stack.push_back({root, 0});
    while (!stack.empty()) {
      auto& [id, next_hint] = stack.back();
      const std::span<const StepId> hints = hints_of(id);
      while (next_hint < hints.size() && number_of(hints[next_hint]) != kNeeded) ++next_hint;
      if (next_hint < hints.size()) {
        stack.push_back({hints[next_hint], 0});
        continue;
      }
      numbers[log_of(id)][id & kIndexMask] = ++num_clauses;
      writer.number(num_clauses);
      const std::span<const Literal> clause = logs_[log_of(id)].clause(id & kIndexMask);
      if (clause.empty() || clause[0] < kPartWithHints) {
        writer.list(clause, [](Literal literal) { return dimacs_of(literal); }, ' ');
        writer.list(hints, number_of, '\n');
      } else {
        has_parts = true;
        const bool has_hints = clause[0] == kPartWithHints;
        writer.letter(static_cast<char>(clause[1]));
        const auto number = [](uint32_t word) { return static_cast<int32_t>(word); };
        writer.list(clause.subspan(2, clause.size() - 3), number, has_hints ? ' ' : '\n');
        if (has_hints) writer.list(hints.subspan(1), number_of, '\n');
      }
      stack.pop_back();
    }
  }
  writer.flush();
  return {num_clauses - num_formula_clauses_, has_parts};
}

}  // namespace tcsexam::sat
