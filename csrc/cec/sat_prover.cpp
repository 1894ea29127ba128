#include "cec/sat_prover.h"

#include <algorithm>

namespace tcsexam::cec {
namespace {

constexpr uint64_t kTicksPerLoadedCell = 40;
constexpr size_t kCellsBetweenPolls = 4096;
constexpr uint64_t kTicksPerOpenedCell = 2;

uint64_t team_bytes(const Options& options) {
  const QueryOptions& query = options.tuning.query;
  return std::min(query.max_team_bytes,
                  options.memory_limit_bytes.value_or(UINT64_MAX) / query.team_memory_ratio);
}

}  // namespace

SatProver::SatProver(const Graph& graph, const Context& context, sat::ProofLog* log)
    : graph_(graph),
      options_(context.options.tuning.query),
      log_(log),
      poll_(context.poll),
      cell_finder_(graph),
      team_(options_.team, log ? nullptr : &context.threads, team_bytes(context.options)) {
  if (log) deriver_.emplace(*log);
  restart_solver();
}

size_t SatProver::memory_bytes() const {
  return solver_->memory_bytes() + team_.memory_bytes() + variables_.memory_bytes();
}

Comparison SatProver::compare(Literal x, Literal y, uint64_t work) {
  if (x != x_ || y != y_) start(x, y);
  const uint64_t tick_limit = effort_.ticks + work;
  while (true) {
    const uint64_t conflicts_before = effort_.conflicts;
    const sat::Answer answer = refute_goals(tick_limit);
    if (answer == sat::Answer::kUnknown) return {};
    if (answer == sat::Answer::kUnsatisfiable) {
      const sat::StepId forward = *goals_.front().refutation;
      return {Finding::kEqual, node_of(y) == 0 ? link_to_constant(forward)
                                               : Link{forward, *goals_.back().refutation}};
    }
    if (model_rests_on_inputs()) {
      return {.finding = Finding::kUnequal, .pattern = pattern_of_model()};
    }
    const bool was_easy = effort_.conflicts - conflicts_before < options_.easy_conflicts;
    widen_window((was_easy ? options_.easy_growth : options_.hard_growth) * num_opened_ +
                     options_.least_growth_cells,
                 tick_limit);
    if (effort_.ticks >= tick_limit) return {};
  }
}

void SatProver::start(Literal x, Literal y) {
  largest_window_ = std::max(largest_window_, num_opened_);
  if (nodes_.size() > options_.max_stale_variables + 2 * largest_window_) restart_solver();
  solver_->deactivate_all();
  near_.clear();
  far_.clear();
  num_opened_ = 0;

  x_ = x;
  y_ = y;
  goals_.resize(node_of(y) == 0 ? 1 : 2);
  std::vector<Literal>& roots = goals_.front().assumptions;
  roots.assign(1, solver_literal(x ^ (y == kTrue)));
  if (node_of(y) != 0) {
    roots.push_back(solver_literal(y ^ 1));
    goals_.back().assumptions = {roots[0] ^ 1, roots[1] ^ 1};
  }
  for (sat::Goal& goal : goals_) goal.refutation.reset();
  for (const Literal root : roots) reach(node_of(root));
  near_.insert(near_.end(), far_.begin(), far_.end());
  far_.clear();
  open_near_gates(options_.first_window_cells, UINT64_MAX);
}

void SatProver::restart_solver() {
  variables_ = {};
  x_ = y_ = kFalse;
  num_opened_ = 0;
  team_.release_memory();
  nodes_.clear();
  largest_window_ = 0;
  cell_gates_.clear();
  solver_.emplace(log_, [this](auto clause) { return justify(clause); }, effort_, poll_);
}

Literal SatProver::solver_literal(Literal literal) {
  sat::Variable& variable = variables_[node_of(literal)];
  if (variable == NodeMap::kAbsent) {
    variable = solver_->add_variable(log_ ? node_of(graph_.named(literal)) : 0);
    nodes_.push_back(node_of(literal));
  }
  return literal_of(variable, is_negated(literal));
}

void SatProver::load_cell(sat::Variable variable) {
  const CellShape& shape = cell_finder_.cell_of(nodes_[variable]);
  sat::Cell cell{shape.function, static_cast<uint32_t>(shape.leaves.size())};
  for (uint32_t index = 0; index < cell.size; ++index) {
    cell.fanins[index] = node_of(solver_literal(literal_of(shape.leaves[index])));
  }
  solver_->define(variable, cell);
  if (deriver_) {
    cell_starts_.resize(nodes_.size());
    cell_starts_[variable] = cell_gates_.size();
    cell_gates_.insert(cell_gates_.end(), shape.gates.rbegin(), shape.gates.rend());
  }
  const auto [entry, is_new] = covers_.try_emplace(cell.function);
  if (is_new) entry->second = {sat::cover_of(cell.function), sat::cover_of(~cell.function)};
  add_cubes(entry->second.on, literal_of(variable), cell);
  add_cubes(entry->second.off, literal_of(variable, true), cell);
  effort_.ticks += kTicksPerLoadedCell;
}

// Each cube implies `output`.
void SatProver::add_cubes(const std::vector<sat::Cube>& cubes, Literal output,
                          const sat::Cell& cell) {
  for (const sat::Cube cube : cubes) {
    clause_.assign(1, output);
    for (uint32_t index = 0; index < cell.size; ++index) {
      if (cube.positive >> index & 1) clause_.push_back(literal_of(cell.fanins[index], true));
      if (cube.negative >> index & 1) clause_.push_back(literal_of(cell.fanins[index]));
    }
    solver_->add_clause(clause_);
  }
}

// The clause belongs to the cell of its highest node.
sat::StepId SatProver::justify(std::span<const Literal> clause) {
  uint32_t root = 0;
  named_clause_.clear();
  for (const Literal literal : clause) {
    const uint32_t node = nodes_[node_of(literal)];
    named_clause_.push_back(graph_.named(literal_of(node, is_negated(literal))));
    root = std::max(root, node);
  }
  deriver_->clear();
  const uint32_t* gate = &cell_gates_[cell_starts_[variables_[root]]];
  do assume_gate(*deriver_, graph_, *gate);
  while (*gate++ != root);
  return deriver_->derive(named_clause_);
}

void SatProver::reach(sat::Variable variable) {
  if (solver_->is_active(variable)) return;
  solver_->activate(variable);
  const uint32_t node = nodes_[variable];
  if (!graph_.is_gate(node)) return;
  (graph_.sides[node] == kBothSides ? far_ : near_).push_back(variable);
}

// Breadth first, until there are none or a limit is reached.
void SatProver::open_near_gates(size_t num_cells, uint64_t tick_limit) {
  while (num_opened_ < std::min(near_.size(), num_cells) && effort_.ticks < tick_limit) {
    const sat::Variable variable = near_[num_opened_++];
    if (num_opened_ % kCellsBetweenPolls == 0) poll_();
    if (solver_->cell(variable).size == 0) load_cell(variable);
    solver_->open(variable);
    effort_.ticks += kTicksPerOpenedCell;
    const sat::Cell& cell = solver_->cell(variable);
    for (uint32_t index = 0; index < cell.size; ++index) reach(cell.fanins[index]);
  }
}

void SatProver::widen_window(size_t num_cells, uint64_t tick_limit) {
  do {
    near_.insert(near_.end(), far_.begin(), far_.end());
    far_.clear();
    open_near_gates(num_cells, tick_limit);
  } while (num_opened_ < num_cells && !far_.empty() && effort_.ticks < tick_limit);
}

// One solver starts alone. It finds most models, and what it learns tells a team where to split.
sat::Answer SatProver::refute_goals(uint64_t tick_limit) {
  const uint64_t work_alone =
      options_.work_alone + options_.work_alone_per_variable * solver_->num_variables();
  const uint64_t team_tick = effort_.ticks + work_alone;
  const bool has_team = team_tick + options_.work_alone < tick_limit && team_.has_room(*solver_);
  for (sat::Goal& goal : goals_) {
    if (goal.refutation) continue;
    const sat::Answer answer = solver_->solve(goal.assumptions, has_team ? team_tick : tick_limit);
    if (answer == sat::Answer::kUnknown && has_team) {
      return team_.solve(*solver_, goals_, tick_limit);
    }
    if (answer != sat::Answer::kUnsatisfiable) return answer;
    goal.refutation = solver_->refutation();
  }
  return sat::Answer::kUnsatisfiable;
}

bool SatProver::model_rests_on_inputs() const {
  return std::ranges::all_of(solver_->model(), [&](Literal literal) {
    return solver_->is_open(node_of(literal)) || !graph_.is_gate(nodes_[node_of(literal)]);
  });
}

Pattern SatProver::pattern_of_model() const {
  Pattern pattern;
  for (const Literal literal : solver_->model()) {
    const uint32_t node = nodes_[node_of(literal)];
    if (!graph_.is_gate(node)) pattern.push_back(literal_of(node, is_negated(literal)));
  }
  return pattern;
}

Link SatProver::link_to_constant(sat::StepId unit) {
  if (!deriver_) return {};
  deriver_->clear();
  assume_constant(*deriver_);
  deriver_->assume(unit, {graph_.named(x_) ^ (y_ == kFalse)});
  return derive_link(*deriver_, graph_.named(x_), y_);
}

}  // namespace tcsexam::cec
