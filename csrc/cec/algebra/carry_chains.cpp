#include "cec/algebra/carry_chains.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "cec/algebra/bdd.h"
#include "cec/algebra/closure.h"

namespace tcsexam::cec {
namespace {

constexpr uint32_t kMaxCarryDepth = 200;
constexpr size_t kMaxBlockCells = 48;
constexpr uint64_t kTicksPerLookUp = 4;

struct Carry {
  Bdd function;
  Block values;
  Literal literal;  // kNoLiteral once the chain has left the graph's own cells.
};

// Whether a bit of its column is also one of an earlier column.
bool shares_bit(const Step& step) {
  return step.column.y != kFalse && step.free.size() < 2;
}

class ChainFinder {
 public:
  ChainFinder(const CellGraph& graph, const AlgebraOptions& options, Meter& meter)
      : graph_(graph),
        options_(options),
        meter_(meter),
        signatures_(graph),
        index_(graph, signatures_),
        closure_(graph, meter),
        bdds_(meter),
        functions_(graph.num_nodes(), kNoBdd),
        feeds_logic_(graph.num_nodes()),
        num_sums_(graph.num_nodes()),
        is_covered_(graph.num_nodes()),
        is_on_path_(graph.num_nodes()) {
    bdds_.limit_nodes(options.max_diagram_nodes);
    functions_[0] = kFalse;
    for (uint32_t node = graph.first_cell(); node < graph.num_nodes(); ++node) {
      const bool is_logic = graph.sum_beside(node) == 0;
      for (const Literal leaf : graph[node].leaves()) {
        if (is_logic) feeds_logic_[node_of(leaf)] = true;
        num_sums_[node_of(leaf)] += graph[node].is_sum();
      }
    }
  }

  std::vector<Chain> find() {
    std::vector<Chain> chains;
    for (uint32_t node = graph_.first_cell(); node < graph_.num_nodes(); ++node) {
      if (!graph_[node].is_sum() || is_covered_[node]) continue;
      if (Chain chain = chain_from(graph_[node]); !chain.steps.empty()) {
        chains.push_back(std::move(chain));
      }
    }
    return chains;
  }

 private:
  using Guess = ColumnIndex::Guess;

  Chain chain_from(const Cell& sum) {
    const Column column{sum.literals[0], sum.size == 3 ? sum.literals[1] : kFalse};
    Chain chain{sum.leaves().back(), {}};
    steps_.clear();
    steps_left_ = options_.max_adder_steps;
    for (const Literal leaf : sum.leaves()) declare(leaf);
    const Carry carry{function_of(chain.carry), signatures_.of(chain.carry), chain.carry};
    const uint32_t first = extend({.column = column, .free = known_}, carry, 1);
    undo(0, 0);
    if (steps_[first].gain == 0) return chain;
    for (uint32_t step = first; step != kNoStep; step = chain.steps.back().next) {
      chain.steps.push_back(std::move(steps_[step]));
    }
    while (chain.steps.size() > 1 && ripples_on(chain.steps.end()[-2], chain.steps.back())) {
      chain.steps.pop_back();
    }
    if (would_break_adders(chain)) return {};
    for (const Step& step : chain.steps) {
      for (const Literal literal : step.sums) is_covered_[node_of(literal)] = true;
    }
    return chain;
  }

  // Whether the graph's own cells already make a step of a carry that the one before has proved.
  bool ripples_on(const Step& before, const Step& step) const {
    return std::ranges::any_of(before.carries, [&](Literal carry) {
      const auto is_own = [&](Literal sum) { return is_own_sum(node_of(sum), step.column, carry); };
      const auto is_beside_sum = [&](Literal out) {
        return graph_.group_of(node_of(out)) == graph_.group_of(node_of(step.sums[0]));
      };
      return std::ranges::all_of(step.sums, is_own) &&
             std::ranges::all_of(step.carries, is_beside_sum);
    });
  }

  // Rows of half adders in a tree also add up a few columns. A chain must not take their sums away
  // from carries that other adders go on reading.
  bool would_break_adders(const Chain& chain) {
    std::unordered_set<uint32_t> operands{node_of(chain.carry)};
    std::unordered_set<uint32_t> claimed;
    for (const Step& step : chain.steps) {
      operands.insert({node_of(step.column.x), node_of(step.column.y)});
      operands.insert(step.free.begin(), step.free.end());
      for (const Literal literal : step.sums) claimed.insert(node_of(literal));
      for (const Literal literal : step.carries) claimed.insert(node_of(literal));
    }
    std::unordered_map<uint32_t, uint32_t> inner_sums;  // That read each node of the chain's logic.
    std::vector<uint32_t> logic(claimed.begin(), claimed.end());
    for (const uint32_t node : logic) inner_sums[node] = 0;
    for (size_t index = 0; index < logic.size(); ++index) {
      meter_.spend(kTicksPerLookUp);
      const Cell& cell = graph_[logic[index]];
      for (const Literal leaf : cell.leaves()) {
        if (operands.contains(node_of(leaf))) continue;
        const auto [entry, is_new] = inner_sums.try_emplace(node_of(leaf));
        entry->second += cell.is_sum();
        if (is_new) logic.push_back(node_of(leaf));
      }
    }
    const auto is_operand = [&](Literal leaf) { return operands.contains(node_of(leaf)); };
    return std::ranges::any_of(logic, [&](uint32_t member) {
      if (std::ranges::all_of(graph_[member].leaves(), is_operand)) return false;
      if (!graph_.is_in_adder(member)) return false;
      for (uint32_t node = graph_.group_of(member); node != 0; node = graph_.next_in_group(node)) {
        if (!claimed.contains(node) && num_sums_[node] > inner_sums[node]) return true;
      }
      return false;
    });
  }

  // Completes the step with the carry and the next step that gain most.
  uint32_t extend(Step step, const Carry& carry, uint32_t length) {
    const uint32_t own_gain = step.gain;
    const auto [x, y] = step.column;
    // Two bits that were added before are signs, which only further signs can follow.
    const bool repeats = y != kFalse && step.free.empty() && !is_derived(x) && !is_derived(y);
    // A first half adder has its second bit in the place of the carry.
    const Column bits = length == 1 && y == kFalse ? Column{x, carry.literal} : step.column;
    for (uint32_t variant = y == kFalse ? kPolarities : 0; variant < kVariants; ++variant) {
      if (length == options_.max_adder_bits) break;
      meter_.spend(kTicksPerLookUp);
      Carry out = carry_out(variant, step.column, carry);
      const std::vector<Guess> found = guesses_for(out, step, own_gain != 0);
      if (found.empty()) continue;
      std::span guesses = found;
      const Bdd odd = bdds_.differ(function_of(x), function_of(y));
      out.function =
          bdds_.of(carry_cell(variant, function_of(x), function_of(y), odd, carry.function));
      // Where columns share bits, as in x + 2x, a chain could run backwards on such carries.
      const auto is_carry = [&](Literal bit) {
        return node_of(function_of(bit)) == node_of(out.function);
      };
      if (shares_bit(step) && (is_carry(x) || is_carry(y))) continue;
      std::vector<Literal> carries;
      while (!guesses.empty()) {
        const Column column = guesses[0].column;
        const auto same = guesses.first(std::ranges::count(guesses, column, &Guess::column));
        guesses = guesses.subspan(same.size());
        uint32_t next = kNoStep;
        if (column == Column()) {
          if (out.literal == kNoLiteral) carries = proved_sums(same, out);
        } else if (repeats && column != step.column) {
          continue;
        } else if (out.literal == kNoLiteral || is_read_by_logic(bits) ||
                   may_leave_ripple(same, out.literal, length == 1)) {
          next = enter(same, out, length + 1);
        }
        const uint32_t gain = own_gain + (next == kNoStep ? !carries.empty() : steps_[next].gain);
        const bool goes_further = next != kNoStep && step.next == kNoStep && gain > own_gain;
        if (gain + goes_further <= step.gain) continue;
        step.carries = carries;
        step.variant = variant;
        step.next = next;
        step.gain = gain;
      }
    }
    steps_.push_back(std::move(step));
    return static_cast<uint32_t>(steps_.size() - 1);
  }

  // Ordered by column. A rare carry has very many. Then only those are taken that lie just above
  // the last column's logic, or, within a fast adder, that stand near its sum.
  std::vector<Guess> guesses_for(const Carry& carry, const Step& last, bool has_left_ripple) {
    const std::span guesses = index_.with_carry(carry.values);
    const size_t size = options_.max_guesses;
    std::vector<Guess> taken;
    const auto take = [&](auto range) { taken.insert(taken.end(), range.begin(), range.end()); };
    if (guesses.size() <= size) {
      take(guesses);
    } else {
      for (const uint32_t node : closure_.surroundings(num_variables_ - last.free.size())) {
        if (taken.size() < size) take(std::ranges::equal_range(guesses, node, {}, &Guess::node));
      }
      if (carry.literal == kNoLiteral && has_left_ripple) {
        const auto near =
            std::ranges::lower_bound(guesses, node_of(last.sums.back()), {}, &Guess::node);
        const size_t middle = std::max<size_t>(near - guesses.begin(), size / 2);
        take(guesses.subspan(std::min(middle - size / 2, guesses.size() - size), size));
      }
    }
    // In x + 2x, the top column is one bit of the column below. Its sum may have lost its shape.
    for (const Literal bit : {last.column.x, last.column.y}) {
      if (!shares_bit(last) || !has_left_ripple) break;
      for (const Guess& guess : index_.with_carry(carry.values ^ signatures_.of(bit))) {
        if (guess.column != Column() || taken.size() >= 2 * size) continue;
        if (guess.node > node_of(bit))
          taken.push_back({guess.key, guess.node, {bit & ~1u, kFalse}});
      }
    }
    std::ranges::sort(taken, {},
                      [](const Guess& guess) { return std::pair(guess.column, guess.node); });
    taken.erase(std::ranges::unique(taken).begin(), taken.end());
    return taken;
  }

  uint32_t enter(std::span<const Guess> guesses, const Carry& carry, uint32_t length) {
    // Any half adder would continue a chain whose carry is constant.
    if (node_of(carry.function) == 0) return kNoStep;
    if (steps_left_ == 0 || num_variables_ + 2 > Bdds::kMaxVariables) return kNoStep;
    meter_.spend(kTicksPerLookUp);
    const size_t num_known = known_.size();
    const uint32_t num_variables = num_variables_;
    Step step{guesses[0].column};
    declare(step.column.x);
    declare(step.column.y);
    step.free.assign(known_.begin() + num_known, known_.end());
    const uint32_t num_derived =
        num_derived_ + (is_derived(step.column.x) || is_derived(step.column.y));
    if (num_derived <= options_.max_derived_columns) prove_sums(step, guesses, carry, length);
    step.gain = std::ranges::any_of(step.sums, [&](Literal sum) {
      return !is_own_sum(node_of(sum), step.column, carry.literal);
    });
    uint32_t place = kNoStep;
    // Columns that repeat one bit, as in a sign extension, could lead back to the same sum.
    if (!step.sums.empty() && !is_on_path_[node_of(step.sums[0])]) {
      const uint32_t sum = node_of(step.sums[0]);
      --steps_left_;
      is_on_path_[sum] = true;
      const uint32_t before = std::exchange(num_derived_, num_derived);
      place = extend(std::move(step), carry, length);
      num_derived_ = before;
      is_on_path_[sum] = false;
    }
    undo(num_known, num_variables);
    return place;
  }

  void prove_sums(Step& step, std::span<const Guess> guesses, const Carry& carry, uint32_t length) {
    step.sums = proved_sums(guesses, carry);
    if (!step.sums.empty() || length > options_.max_first_block_bits) return;
    if (Signatures::is_constant(carry.values)) return;
    for (const uint32_t node : bystanders(guesses[0].node)) {
      declare(literal_of(node));
      step.free.push_back(node);
    }
    step.sums = proved_sums(guesses, carry);
  }

  // What a sum reads below the operands, if that is little. The first block of a carry-skip adder
  // may look at low bits to which nothing is added.
  std::vector<uint32_t> bystanders(uint32_t sum) {
    std::vector<uint32_t> cone{sum};
    std::vector<uint32_t> found;
    for (size_t index = 0; index < cone.size(); ++index) {
      meter_.spend(1);
      const uint32_t node = cone[index];
      if (node < std::max(graph_.first_cell(), lowest_.back())) {
        found.push_back(node);
        continue;
      }
      for (const uint32_t leaf : graph_[node].leaves() | std::views::transform(node_of)) {
        if (functions_[leaf] == kNoBdd && std::ranges::count(cone, leaf) == 0) cone.push_back(leaf);
      }
      if (cone.size() > kMaxBlockCells) return {};
    }
    return found.size() <= options_.max_first_block_bits ? found : std::vector<uint32_t>();
  }

  // Without its function.
  Carry carry_out(uint32_t variant, Column column, const Carry& carry) const {
    const Block x = signatures_.of(column.x);
    const Block y = signatures_.of(column.y);
    const std::array values = {x, y, x ^ y, carry.values};
    Carry out{kNoBdd, {}, kNoLiteral};
    out.values = carry_cell(variant, 0, 2, 4, 6).evaluate([&](Literal leaf) {
      return values[node_of(leaf)].negated_if(is_negated(leaf));
    });
    if (carry.literal == kNoLiteral) return out;
    const std::optional odd =
        is_majority(variant) ? kFalse : graph_.find(Cell::sum(column.x, column.y));
    if (!odd) return out;
    const Cell cell = carry_cell(variant, column.x, column.y, *odd, carry.literal);
    out.literal = graph_.find(cell).value_or(kNoLiteral);
    return out;
  }

  bool is_own_sum(uint32_t node, Column column, Literal carry) const {
    if (carry == kNoLiteral) return false;
    const auto is_node = [&](const Cell& cell) {
      return node_of(graph_.find(cell).value_or(kFalse)) == node;
    };
    if (is_node(Cell::sum(column.x, column.y, carry))) return true;
    const std::optional odd = graph_.find(Cell::sum(column.x, column.y));
    return odd && is_node(Cell::sum(*odd, carry));
  }

  // If no carry logic reads a column of a ripple-carry adder, a chain may as well start after it.
  // That keeps chains out of the trees of multipliers.
  bool is_read_by_logic(Column column) const {
    const Literal odd = graph_.find(Cell::sum(column.x, column.y)).value_or(kFalse);
    return feeds_logic_[node_of(column.x)] || feeds_logic_[node_of(column.y)] ||
           feeds_logic_[node_of(odd)];
  }

  // A sum of two cells may be the first of a block that does not ripple its carry on.
  bool may_leave_ripple(std::span<const Guess> guesses, Literal carry, bool is_first) const {
    return std::ranges::any_of(guesses, [&](const Guess& guess) {
      const bool is_split = guess.column.y != kFalse && graph_[guess.node].size == 2;
      return (is_first && is_split) || !is_own_sum(guess.node, guess.column, carry);
    });
  }

  // The guesses share their column. Each result equals the sum of its bits and the carry.
  std::vector<Literal> proved_sums(std::span<const Guess> guesses, const Carry& carry) {
    const auto [x, y] = guesses[0].column;
    const Bdd sum = bdds_.of(Cell::sum(function_of(x), function_of(y), carry.function));
    std::vector<Literal> sums;
    for (const Guess& guess : guesses) {
      const size_t num_known = known_.size();
      const Bdd function = small_function_of(guess.node);
      if (node_of(function) == node_of(sum)) {
        sums.push_back(literal_of(guess.node, function != sum));
      } else if (function == kNoBdd) {
        undo(num_known, num_variables_);
      }
    }
    return sums;
  }

  // Whether the bit is computed from the operands so far.
  bool is_derived(Literal bit) const {
    return bit != kFalse && !bdds_.is_variable(functions_[node_of(bit)]);
  }

  void declare(Literal operand) {
    if (functions_[node_of(operand)] != kNoBdd) return;
    functions_[node_of(operand)] = bdds_.variable(num_variables_++);
    known_.push_back(node_of(operand));
    closure_.push(node_of(operand));
    lowest_.push_back(std::min(lowest_.back(), node_of(operand)));
  }

  // Where the operands are all inputs, as in a square, any node has a diagram, but only those of an
  // adder stay small.
  Bdd small_function_of(uint32_t node) {
    const uint64_t limit = bdds_.num_nodes() + options_.max_nodes_per_operand * num_variables_;
    Bdd function = kNoBdd;
    bdds_.limit_nodes(std::min(limit, options_.max_diagram_nodes));
    try {
      function = function_of(literal_of(node));
    } catch (const TooManyNodes&) {
      if (limit >= options_.max_diagram_nodes) throw;
    }
    bdds_.limit_nodes(options_.max_diagram_nodes);
    return function;
  }

  // kNoBdd if the literal reads anything but the operands.
  Bdd function_of(Literal literal, uint32_t depth = 0) {
    const uint32_t node = node_of(literal);
    if (functions_[node] == kNoBdd) {
      if (node < std::max(graph_.first_cell(), lowest_.back()) || depth == kMaxCarryDepth)
        return kNoBdd;
      meter_.spend(1);
      Cell cell = graph_[node];
      for (Literal& leaf : std::span(cell.literals).first(cell.size)) {
        leaf = function_of(leaf, depth + 1);
        if (leaf == kNoBdd) return kNoBdd;
      }
      functions_[node] = bdds_.of(cell);
      known_.push_back(node);
    }
    return functions_[node] ^ is_negated(literal);
  }

  void undo(size_t num_known, uint32_t num_variables) {
    for (; known_.size() > num_known; known_.pop_back()) functions_[known_.back()] = kNoBdd;
    num_variables_ = num_variables;
    closure_.pop_down_to(num_variables);
    lowest_.resize(num_variables + 1);
  }

  const CellGraph& graph_;
  const AlgebraOptions& options_;
  Meter& meter_;
  const Signatures signatures_;
  const ColumnIndex index_;
  Closure closure_;  // Of the variables.
  Bdds bdds_;
  std::vector<Bdd> functions_;  // By node, over the operands of the chain so far.
  std::vector<uint32_t> known_;
  uint32_t num_variables_ = 0;
  std::vector<uint32_t> lowest_{UINT32_MAX};  // The lowest node among so many variables.
  std::vector<bool> feeds_logic_;             // Whether a cell outside any adder reads the node.
  std::vector<uint32_t> num_sums_;            // That read each node.
  std::vector<bool> is_covered_;
  std::vector<bool> is_on_path_;
  std::vector<Step> steps_;
  uint32_t steps_left_ = 0;
  uint32_t num_derived_ = 0;  // Columns of the chain so far with a derived bit.
};

}  // namespace

std::vector<Chain> find_chains(const CellGraph& graph, const AlgebraOptions& options,
                               Meter& meter) {
  return ChainFinder(graph, options, meter).find();
}

}  // namespace tcsexam::cec
