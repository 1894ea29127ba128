// Finds an assignment for the hard clauses by conflict-driven search that prefers what the soft
// clauses want, and flips single variables for as long as that lowers the cost. Then it walks, as
// WalkSAT does: a false clause, if possible a hard one, gets the flip that breaks least.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Weight = unsigned __int128;
using Clause = std::vector<int>;  // A literal is 2 * variable + negated.

constexpr int kNone = -1;

constexpr long long kMaxWork = 500'000;
long long work = 0;

bool has_work_left() {
  return work < kMaxWork;
}

std::mt19937 random_bits;

int random_below(size_t bound) {
  return static_cast<int>(random_bits() * static_cast<unsigned long long>(bound) >> 32);
}

class Search {
 public:
  explicit Search(std::vector<bool> preferred)
      : phase_(std::move(preferred)),
        is_true_(2 * phase_.size()),
        level_(phase_.size()),
        reason_(phase_.size()),
        seen_(phase_.size()),
        activity_(phase_.size()),
        watches_(2 * phase_.size()) {
    for (size_t variable = 0; variable < phase_.size(); ++variable) open_.emplace(0, variable);
  }

  // False if the clause cannot hold. Its first two literals are watched.
  bool add(Clause clause) {
    if (clause.empty() || (clause.size() == 1 && is_true_[clause[0] ^ 1])) return false;
    if (clause.size() == 1) {
      if (!is_true_[clause[0]]) assign(clause[0], kNone);
      return true;
    }
    watches_[clause[0]].push_back(clauses_.size());
    watches_[clause[1]].push_back(clauses_.size());
    clauses_.push_back(std::move(clause));
    return true;
  }

  bool solve() {
    constexpr double kRestartGrowth = 1.2;
    double restart_after = 100;
    for (int conflicts = 0;;) {
      if (const int conflict = propagate(); conflict != kNone) {
        if (decisions_.empty()) return false;
        learn(conflict);
        ++conflicts;
      } else if (conflicts > restart_after) {
        backtrack(0);
        conflicts = 0;
        restart_after *= kRestartGrowth;
      } else if (!decide()) {
        return true;
      }
    }
  }

  const std::vector<bool>& assignment() const { return phase_; }

 private:
  void assign(int literal, int reason) {
    is_true_[literal] = true;
    phase_[literal / 2] = literal % 2 == 0;
    level_[literal / 2] = decisions_.size();
    reason_[literal / 2] = reason;
    trail_.push_back(literal);
  }

  bool decide() {
    while (!open_.empty()) {
      const int variable = open_.extract(open_.begin()).value().second;
      if (is_true_[2 * variable] || is_true_[2 * variable + 1]) continue;
      decisions_.push_back(trail_.size());
      assign(2 * variable + !phase_[variable], kNone);
      return true;
    }
    return false;
  }

  int propagate() {
    const auto is_possible = [&](int literal) { return !is_true_[literal ^ 1]; };
    while (num_propagated_ < trail_.size()) {
      const int falsified = trail_[num_propagated_++] ^ 1;
      std::vector<int>& watching = watches_[falsified];
      for (size_t place = watching.size(); place-- > 0;) {
        const int index = watching[place];
        Clause& clause = clauses_[index];
        if (clause[0] == falsified) std::swap(clause[0], clause[1]);
        if (is_true_[clause[0]]) continue;
        const auto other = std::find_if(clause.begin() + 2, clause.end(), is_possible);
        if (other != clause.end()) {
          std::swap(clause[1], *other);
          watches_[clause[1]].push_back(index);
          watching[place] = watching.back();
          watching.pop_back();
        } else if (is_possible(clause[0])) {
          assign(clause[0], index);
        } else {
          return index;
        }
      }
    }
    return kNone;
  }

  // Resolves until one literal of the last level is left, and backjumps to where it is forced.
  void learn(int conflict) {
    Clause learnt{kNone};
    size_t place = trail_.size();
    int pending = 0;
    do {
      for (const int literal : clauses_[conflict]) {
        if (is_true_[literal] || seen_[literal / 2] || level_[literal / 2] == 0) continue;
        seen_[literal / 2] = true;
        bump(literal / 2);
        if (level_[literal / 2] == decisions_.size()) {
          ++pending;
        } else {
          learnt.push_back(literal);
        }
      }
      while (!seen_[trail_[--place] / 2]) continue;
      seen_[trail_[place] / 2] = false;
      conflict = reason_[trail_[place] / 2];
    } while (--pending > 0);
    learnt[0] = trail_[place] ^ 1;
    for (const int literal : learnt) seen_[literal / 2] = false;
    std::sort(learnt.begin() + 1, learnt.end(),
              [&](int first, int second) { return level_[first / 2] > level_[second / 2]; });
    backtrack(learnt.size() > 1 ? level_[learnt[1] / 2] : 0);
    if (learnt.size() > 1) assign(learnt[0], clauses_.size());
    add(std::move(learnt));
    ++num_conflicts_;
  }

  // Moves a variable's activity halfway to the number of the conflict.
  void bump(int variable) {
    const bool was_open = open_.erase({-activity_[variable], variable});
    activity_[variable] = (activity_[variable] + num_conflicts_) / 2;
    if (was_open) open_.emplace(-activity_[variable], variable);
  }

  void backtrack(size_t level) {
    if (level >= decisions_.size()) return;
    for (; trail_.size() > decisions_[level]; trail_.pop_back()) {
      is_true_[trail_.back()] = false;
      open_.emplace(-activity_[trail_.back() / 2], trail_.back() / 2);
    }
    decisions_.resize(level);
    num_propagated_ = trail_.size();
  }

  std::vector<bool> phase_, is_true_;
  std::vector<size_t> level_;
  std::vector<int> reason_;
  std::vector<bool> seen_;
  std::vector<double> activity_;
  std::vector<std::vector<int>> watches_;
  std::vector<Clause> clauses_;
  std::set<std::pair<double, int>> open_;
  std::vector<int> trail_;
  std::vector<size_t> decisions_;
  size_t num_propagated_ = 0;
  double num_conflicts_ = 1;
};

struct Formula {
  int num_variables = 0;
  Weight top = 0;
  std::vector<Clause> clauses;
  std::vector<Weight> weights;
};

Weight parse_weight(const std::string& digits) {
  Weight weight = 0;
  for (const char digit : digits) weight = 10 * weight + (digit - '0');
  return weight;
}

std::string spell(Weight weight) {
  return (weight < 10 ? "" : spell(weight / 10)) + static_cast<char>('0' + weight % 10);
}

Formula read_formula() {
  Formula formula;
  for (std::string line, word; std::getline(std::cin, line);) {
    std::istringstream words(line);
    if (!(words >> word) || word[0] == 'c') continue;
    if (word == "p") {
      words >> word >> formula.num_variables >> word >> word;
      formula.top = parse_weight(word);
      continue;
    }
    std::set<int> literals;
    for (int number; words >> number && number != 0;) {
      if (std::abs(number) > formula.num_variables) continue;
      literals.insert(2 * (std::abs(number) - 1) + (number < 0));
    }
    if (std::ranges::any_of(literals, [&](int x) { return literals.contains(x ^ 1); })) continue;
    formula.clauses.emplace_back(literals.begin(), literals.end());
    formula.weights.push_back(std::min(parse_weight(word), formula.top));
  }
  return formula;
}

std::vector<bool> preferred_values(const Formula& formula) {
  std::vector<double> votes(2 * formula.num_variables);
  for (size_t index = 0; index < formula.clauses.size(); ++index) {
    if (formula.weights[index] >= formula.top) continue;
    for (const int literal : formula.clauses[index]) {
      votes[literal] += static_cast<double>(formula.weights[index]) / formula.clauses[index].size();
    }
  }
  std::vector<bool> values;
  for (size_t literal = 0; literal < votes.size(); literal += 2) {
    values.push_back(votes[literal] > votes[literal + 1]);
  }
  return values;
}

struct Assignment {
  Assignment(const Formula& formula, std::vector<bool> start)
      : formula(formula),
        values(std::move(start)),
        containing(2 * values.size()),
        num_true(formula.clauses.size()),
        places(num_true.size()) {
    for (size_t index = 0; index < num_true.size(); ++index) {
      for (const int literal : formula.clauses[index]) {
        containing[literal].push_back(index);
        num_true[index] += values[literal / 2] != literal % 2;
      }
      if (num_true[index] == 0) falsify(index);
    }
  }

  bool is_hard(int index) const { return formula.weights[index] >= formula.top; }

  void falsify(int index) {
    places[index] = false_clauses[is_hard(index)].size();
    false_clauses[is_hard(index)].push_back(index);
    if (!is_hard(index)) cost += formula.weights[index];
  }

  // The literal is false.
  void make_true(int literal) {
    values[literal / 2] = literal % 2 == 0;
    for (const int index : containing[literal ^ 1]) {
      if (--num_true[index] == 0) falsify(index);
    }
    for (const int index : containing[literal]) {
      if (num_true[index]++ > 0) continue;
      auto& list = false_clauses[is_hard(index)];
      places[list[places[index]] = list.back()] = places[index];
      list.pop_back();
      if (!is_hard(index)) cost -= formula.weights[index];
    }
    work += containing[literal].size() + containing[literal ^ 1].size();
  }

  // Of the literal's clauses that have so many true literals.
  Weight weight_of(int literal, int count) const {
    Weight total = 0;
    for (const int index : containing[literal]) {
      if (num_true[index] == count) total += formula.weights[index];
    }
    work += 1 + containing[literal].size();
    return total;
  }

  const Formula& formula;
  std::vector<bool> values;
  std::vector<std::vector<int>> containing;
  std::vector<int> num_true, places;
  std::vector<int> false_clauses[2];  // The soft ones, and the hard ones.
  Weight cost = 0;
};

void descend(Assignment& state) {
  constexpr int kMaxRounds = 20;
  for (int round = 0; round < kMaxRounds; ++round) {
    for (size_t variable = 0; variable < state.values.size(); ++variable) {
      const int literal = 2 * variable + state.values[variable];
      const Weight loss = state.weight_of(literal ^ 1, 1);
      if (loss < state.formula.top && loss < state.weight_of(literal, 0)) state.make_true(literal);
    }
  }
}

// Returns the best values that keep the hard clauses.
std::vector<bool> search(Assignment& state) {
  constexpr int kStepsPerNoise = 30;
  constexpr int kTriesPerLoss = 100;
  std::vector<bool> best = state.values;
  Weight best_cost = state.cost;
  int last = kNone;
  for (work = 0; has_work_left() && best_cost > 0; ++work) {
    const auto& list = state.false_clauses[!state.false_clauses[1].empty()];
    const Clause& clause = state.formula.clauses[list[random_below(list.size())]];
    if (clause.empty()) continue;
    int chosen = clause[random_below(clause.size())];
    Weight least = chosen / 2 == last ? ~Weight{0} : state.weight_of(chosen ^ 1, 1);
    if (chosen / 2 == last || random_below(kStepsPerNoise) > 0) {
      for (const int literal : clause) {
        const Weight loss = state.weight_of(literal ^ 1, 1);
        if (loss < least && literal / 2 != last) least = loss, chosen = literal;
      }
    }
    // For a soft clause, a flip that breaks one hard clause is a swap. Worse ones are rare.
    const Weight loss = state.weight_of(chosen ^ 1, 1), top = state.formula.top;
    const bool is_costly =
        state.false_clauses[1].empty() && loss > (loss < top ? state.weight_of(chosen, 0) : top);
    if (is_costly && random_below(kTriesPerLoss) > 0) continue;
    state.make_true(chosen);
    last = chosen / 2;
    if (state.false_clauses[1].empty() && state.cost < best_cost) {
      best = state.values;
      best_cost = state.cost;
    }
  }
  return best;
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  const Formula formula = read_formula();
  Search start(preferred_values(formula));
  bool feasible = true;
  for (size_t index = 0; index < formula.clauses.size(); ++index) {
    if (formula.weights[index] >= formula.top) feasible &= start.add(formula.clauses[index]);
  }
  if (!feasible || !start.solve()) {
    std::cout << "s UNSATISFIABLE\n";
    return 0;
  }
  Assignment state(formula, start.assignment());
  descend(state);
  const std::vector<bool> values = search(state);
  std::cout << "o " << spell(Assignment(formula, values).cost) << "\ns SATISFIABLE\nv ";
  for (const bool value : values) std::cout << value;
  std::cout << "\n";
}
