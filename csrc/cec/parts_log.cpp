#include "cec/parts_log.h"

#include <algorithm>
#include <new>
#include <stdexcept>

namespace tcsexam::cec {
namespace {

constexpr uint32_t kMaxNames = 1 << 29;

Cell sorted(Cell cell) {
  auto& [x, y, z] = cell.literals;
  if (x > y) std::swap(x, y);
  if (cell.size == 3 && y > z) std::swap(y, z);
  if (x > y) std::swap(x, y);
  return cell;
}

Link link_after(sat::StepId step, Literal x, Literal y, sat::ProofLog& log) {
  if (x == y) return {};
  const auto clause = [&](Literal first, Literal second) {
    return log.add_part('i', StepNumbers().add_list(std::array{first, second}), step);
  };
  const sat::StepId forward = clause(x ^ 1, y);
  return {forward, clause(x, y ^ 1)};
}

// Its variables, each once and without the constant.
std::vector<Literal> as_cut(std::vector<Literal> names) {
  for (Literal& name : names) name &= ~1u;
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  std::erase(names, kFalse);
  return names;
}

}  // namespace

size_t PartsLog::CellHash::operator()(const Cell& cell) const {
  const auto [x, y, z] = cell.literals;
  return Block::mix(uint64_t{x} << 32 | y, 0x9E3779B97F4A7C15 + 2 * z + cell.is_sum());
}

PartsLog::PartsLog(const Network& miter, Certificate& certificate)
    : certificate_(certificate),
      log_(certificate.log(0)),
      num_inputs_(miter.num_inputs),
      num_names_(certificate.num_variables()),
      classes_(num_names_) {
  names_.reserve(2 * size_t{miter.num_gates()});
  for (uint32_t node = miter.first_gate(); node < miter.num_nodes(); ++node) {
    const auto [left, right] = miter.gates[node];
    names_.try_emplace(sorted(Cell::both(left, right)), literal_of(node));
  }
}

Literal PartsLog::name_of(Cell cell) {
  const auto [entry, is_new] = names_.try_emplace(sorted(cell));
  if (is_new) entry->second = fresh(cell);
  return entry->second;
}

Literal PartsLog::fresh(const Cell& cell) {
  if (num_names_ >= kMaxNames) throw std::bad_alloc();
  add(cell.is_sum() ? 'x' : cell.size == 2 ? 'a' : 'm', StepNumbers().add_list(cell.leaves()), {});
  classes_.add_node();
  return literal_of(num_names_++);
}

Definition PartsLog::definition_of(Literal name, Literal left, Literal right) {
  const auto clause = [&](std::initializer_list<Literal> literals) {
    return log_.add_part('g', StepNumbers().add_list(literals), last_);
  };
  return {
      node_of(name),
      {clause({name ^ 1, left}), clause({name ^ 1, right}), clause({name, left ^ 1, right ^ 1})}};
}

void PartsLog::catch_up() {
  for (const auto& [x, y, link] : std::exchange(certificate_.merges, {})) {
    if (are_equal(x, y)) continue;
    const std::array pair{x, y};
    const std::array hints{link.forward, link.backward};
    add('j', StepNumbers().add_list(pair), pair, hints);
  }
}

void PartsLog::by_congruence(Literal x, Literal y) {
  const std::array pair{x, y};
  if (!are_equal(x, y)) add('s', StepNumbers().add_list(pair), pair);
}

void PartsLog::by_enumeration(Literal x, Literal y, std::vector<Literal> cut) {
  if (are_equal(x, y)) return;
  const std::array pair{x, y};
  add('e', StepNumbers().add_list(pair).add_list(as_cut(std::move(cut))), pair,
      std::span<const sat::StepId>());
}

void PartsLog::by_diagrams(std::span<const Literal> pairs, std::span<const Literal> cut) {
  std::vector<Literal> open;
  for (size_t at = 0; at < pairs.size(); at += 2) {
    if (!are_equal(pairs[at], pairs[at + 1])) open.insert(open.end(), {pairs[at], pairs[at + 1]});
  }
  if (!open.empty()) add('b', StepNumbers().add_list(open).add_list(cut), open);
}

void PartsLog::by_parity(Literal x, Literal y, std::span<const Literal> sums) {
  const std::array pair{x, y};
  if (!are_equal(x, y)) add('p', StepNumbers().add_list(pair).add_list(sums), pair);
}

void PartsLog::by_word(std::span<const Literal> pairs, std::span<const Literal> variables,
                       std::span<const int32_t> script) {
  StepNumbers numbers;
  numbers.add_list(variables);
  numbers.insert(numbers.end(), script.begin(), script.end());
  add('w', numbers.add_list({}), pairs);
}

Link PartsLog::link(Literal x, Literal y) {
  if (!are_equal(x, y)) throw std::logic_error("an equality is missing from the certificate");
  return link_after(last_, x, y, log_);
}

void PartsLog::add(char rule, const StepNumbers& numbers, std::span<const Literal> pairs,
                   std::optional<std::span<const sat::StepId>> hints) {
  last_ = log_.add_part(rule, numbers, last_, hints);
  for (size_t at = 0; at < pairs.size(); at += 2) classes_.join(pairs[at], pairs[at + 1]);
}

std::vector<Link> enumerated_links(const Network& network, std::span<const uint32_t> gates,
                                   std::span<const Literal> pairs, sat::ProofLog& log) {
  std::vector<Literal> names, cut;
  std::vector<sat::StepId> hints;
  const auto reach = [&](Literal literal) {
    if (!std::ranges::binary_search(gates, node_of(literal))) cut.push_back(network.named(literal));
  };
  for (const uint32_t node : gates) {
    reach(network.gates[node].left);
    reach(network.gates[node].right);
    const auto& clauses = network.definitions[node].clauses;
    hints.insert(hints.end(), clauses.begin(), clauses.end());
  }
  for (const Literal literal : pairs) {
    reach(literal);
    names.push_back(network.named(literal));
  }
  const sat::StepId step = log.add_part(
      'e', StepNumbers().add_list(names).add_list(as_cut(std::move(cut))), sat::kNoStep, hints);
  std::vector<Link> links;
  for (size_t at = 0; at < names.size(); at += 2) {
    links.push_back(link_after(step, names[at], names[at + 1], log));
  }
  return links;
}

}  // namespace tcsexam::cec
