#include "sygus/examples.h"

#include <algorithm>
#include <charconv>

#include "sygus/operators.h"

namespace tcsexam::sygus {
namespace {

constexpr uint32_t kMaxCallDepth = 64;

struct Instruction {
  uint32_t result;
  uint32_t first_argument;
  uint32_t num_arguments;
  Sort first_sort = kBool;
  Operator apply = nullptr;
  uint32_t callee = 0;  // Where there is no operator.
};

// A register for each term. The parameters come first, and literals are already in place.
struct Program {
  std::vector<Value> registers;
  std::vector<Sort> sorts;
  std::vector<Instruction> instructions;
  std::vector<uint32_t> arguments;
  uint32_t root = 0;
  uint32_t depth = 0;  // Of calls, where a target counts as 0.
};

struct Callee {
  uint32_t index;  // Among the targets and then the macros.
  std::vector<Sort> parameters;
  Sort result;
  uint32_t depth;
  bool is_late;
};

void require(bool condition) {
  if (!condition) throw Unsupported();
}

uint64_t parse_digits(std::string_view digits, int base) {
  uint64_t value;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  require(error == std::errc() && stop == digits.end());
  return value;
}

Sort bit_vector_sort(uint64_t width) {
  require(width >= 1 && width <= kWidestBitVector);
  return width;
}

Sort parse_sort(std::string_view name) {
  constexpr std::string_view kBitVector = "(_ BitVec ";
  if (name == "Bool") return kBool;
  if (name == "Int") return kInt;
  if (name == "String") return kString;
  require(name.starts_with(kBitVector));
  name.remove_prefix(kBitVector.size());
  name.remove_suffix(1);
  return bit_vector_sort(parse_digits(name, 10));
}

// Strings with a doubled quote or an escape are left to the prover.
std::pair<Value, Sort> parse_literal(const Term& term) {
  if (term.token == Token::kBitVector) {
    const bool hex = term.name.starts_with("#x");
    const std::string_view digits = term.name.substr(2);
    return {{parse_digits(digits, hex ? 16 : 2)}, bit_vector_sort(digits.size() * (hex ? 4 : 1))};
  }
  if (term.token == Token::kInteger) {
    const uint64_t value = parse_digits(term.name, 10);
    require(value <= kMaxInt64);
    return {{value}, kInt};
  }
  require(term.token == Token::kString);
  const std::string_view letters = term.name.substr(1, term.name.size() - 2);
  require(std::ranges::all_of(letters, [](char x) { return x >= ' ' && x != '"' && x != '\\'; }));
  return {{letters.size(), letters.data()}, kString};
}

// No program calls itself, so each needs one set of registers.
class Machine {
 public:
  Machine(std::vector<const Program*> callees, const Control& control)
      : callees_(std::move(callees)), workspace_(control) {
    for (const Program* callee : callees_) registers_.push_back(callee->registers);
  }

  void run(const Program& program, Value* registers) {
    workspace_.charge(1 + program.instructions.size() + program.arguments.size());
    for (const Instruction& step : program.instructions) {
      const uint32_t* arguments = program.arguments.data() + step.first_argument;
      const auto operand = [&](uint32_t index) {
        return index < step.num_arguments ? registers[arguments[index]] : Value{};
      };
      if (step.apply != nullptr) {
        registers[step.result] =
            step.apply({operand(0), operand(1), operand(2), step.first_sort, workspace_});
        continue;
      }
      Value* inner = registers_[step.callee].data();
      for (uint32_t index = 0; index < step.num_arguments; ++index) inner[index] = operand(index);
      run(*callees_[step.callee], inner);
      registers[step.result] = inner[callees_[step.callee]->root];
    }
  }

 private:
  std::vector<const Program*> callees_;
  std::vector<std::vector<Value>> registers_;
  Workspace workspace_;
};

}  // namespace

class Examples::Compiled {
 public:
  explicit Compiled(const Problem& problem) : problem_(problem) {
    const std::string_view logic = problem.logic;
    require(logic == "BV" || logic == "LIA" || logic == "SLIA");
    require(problem.invariant_constraints.empty() && problem.declarations.empty());
    for (const Parameter& variable : problem.variables) admit(parse_sort(variable.sort));
    for (const Target& target : problem.targets) add_callee(target.signature, 0, true);
    const TermOptions options{.sort_aliases = &problem.sort_aliases};
    for (const auto& [definition, is_late] : problem.macros) {
      macros_.push_back(compile(Function(problem.document, definition, options), is_late));
      add_callee(definition.signature, macros_.back().depth, is_late);
    }
    for (const Parameter& variable : problem.variables) require(!callees_.contains(variable.name));

    Terms terms(problem.document, {}, options);
    for (const Expression* constraint : problem.constraints)
      roots_.push_back(terms.read(*constraint));
    constraints_ = compile(terms, {}, true);
    for (const uint32_t root : roots_) require(constraints_.sorts[root] == kBool);
  }

  std::vector<bool> evaluate(const Solution& solution, const Control& control) const {
    std::deque<Program> targets;
    std::vector<const Program*> programs(problem_.targets.size());
    for (const Function& function : solution.functions()) {
      require(function.target != nullptr);
      programs[function.target - problem_.targets.data()] =
          &targets.emplace_back(compile(function, false));
    }
    for (const Program& macro : macros_) programs.push_back(&macro);
    std::vector<Value> registers = constraints_.registers;
    Machine(std::move(programs), control).run(constraints_, registers.data());
    std::vector<bool> holds;
    for (const uint32_t root : roots_) holds.push_back(registers[root].bits);
    return holds;
  }

 private:
  // The prover knows only the sorts of the problem's logic.
  Sort admit(Sort sort) const {
    const std::string_view logic = problem_.logic;
    require(sort == kBool || (sort > 0) == (logic == "BV"));
    require(sort != kString || logic == "SLIA");
    return sort;
  }

  std::vector<Sort> parameter_sorts(const Signature& signature) const {
    std::vector<Sort> sorts;
    for (const Parameter& each : signature.parameters)
      sorts.push_back(admit(parse_sort(each.sort)));
    return sorts;
  }

  void add_callee(const Signature& signature, uint32_t depth, bool is_late) {
    const uint32_t index = callees_.size();
    const Sort result = admit(parse_sort(signature.sort));
    callees_[signature.name] = {index, parameter_sorts(signature), result, depth, is_late};
  }

  Program compile(const Function& function, bool is_late) const {
    Program program = compile(function.terms, parameter_sorts(function.signature), is_late);
    program.root = function.root;
    require(program.sorts[program.root] == parse_sort(function.signature.sort));
    return program;
  }

  Program compile(const Terms& terms, std::vector<Sort> parameters, bool is_late) const {
    Program program;
    program.sorts = std::move(parameters);
    program.registers.resize(terms.size());
    std::vector<Sort> sorts;
    for (uint32_t index = program.sorts.size(); index < terms.size(); ++index) {
      const Term& term = terms[index];
      Sort sort;
      if (term.kind == TermKind::kLiteral) {
        std::tie(program.registers[index], sort) = parse_literal(term);
      } else {
        const uint32_t first_argument = program.arguments.size();
        program.instructions.push_back({index, first_argument, term.num_arguments});
        sorts.clear();
        for (const uint32_t argument : terms.arguments(term)) {
          program.arguments.push_back(argument);
          sorts.push_back(program.sorts[argument]);
        }
        sort = link(program, term.name, sorts, is_late);
      }
      program.sorts.push_back(admit(sort));
    }
    require(program.depth <= kMaxCallDepth);
    return program;
  }

  // Completes the program's last instruction, and returns the sort of its result.
  Sort link(Program& program, std::string_view name, const std::vector<Sort>& sorts,
            bool is_late) const {
    Instruction& step = program.instructions.back();
    if (const auto found = callees_.find(name); found != callees_.end()) {
      const Callee& callee = found->second;
      require(callee.parameters == sorts && (is_late || !callee.is_late));
      step.callee = callee.index;
      program.depth = std::max(program.depth, callee.depth + 1);
      return callee.result;
    }
    const auto [apply, result] = find_operator(name, sorts);
    step.apply = apply;
    if (!sorts.empty()) step.first_sort = sorts.front();
    return result;
  }

  const Problem& problem_;
  std::unordered_map<std::string_view, Callee> callees_;
  std::vector<Program> macros_;
  Program constraints_;
  std::vector<uint32_t> roots_;
};

Examples::Examples(const Problem& problem) {
  try {
    compiled_ = std::make_unique<Compiled>(problem);
  } catch (const Unsupported&) {
  } catch (const Rejection&) {  // A term that only an instance may have, such as a quantifier.
  }
}

Examples::~Examples() = default;

std::optional<std::vector<bool>> Examples::evaluate(const Solution& solution,
                                                    const Control& control) const {
  if (!compiled_) return std::nullopt;
  try {
    return compiled_->evaluate(solution, control);
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

}  // namespace tcsexam::sygus
