#include "circuit/netlist.h"

#include <array>

#include "base/wording.h"
#include "circuit/cover.h"

namespace tcsexam {
namespace {

Literal add_chain(Aig& aig, Logic::Kind kind, std::span<const Literal> fan_ins) {
  Literal result = kind == Logic::kAnd ? kTrue : kFalse;
  for (const Literal next : fan_ins) {
    if (kind == Logic::kAnd) {
      result = add_and(aig, result, next);
    } else if (kind == Logic::kOr) {
      result = add_or(aig, result, next);
    } else {
      const Literal only_first = add_and(aig, result, next ^ 1);
      result = add_or(aig, only_first, add_and(aig, result ^ 1, next));
    }
  }
  return result;
}

}  // namespace

std::optional<BasicGate> find_basic_gate(std::string_view name) {
  static constexpr std::pair<std::string_view, BasicGate> kGates[] = {
      {"AND", {{Logic::kAnd}, false}}, {"NAND", {{Logic::kAnd, true}, false}},
      {"OR", {{Logic::kOr}, false}},   {"NOR", {{Logic::kOr, true}, false}},
      {"XOR", {{Logic::kXor}, false}}, {"XNOR", {{Logic::kXor, true}, false}},
      {"NOT", {kInverter, true}},      {"BUF", {kBuffer, true}},
      {"BUFF", {kBuffer, true}}};
  for (const auto& [known, gate] : kGates) {
    if (equal_in_any_case(name, known)) return gate;
  }
  return std::nullopt;
}

Signal Netlist::named(std::string_view name) {
  const uint32_t number = names_.intern(name);
  if (number == signal_of_name_.size()) signal_of_name_.push_back(add_signal(name));
  return signal_of_name_[number];
}

Signal Netlist::add_signal(std::string_view name, int32_t bit) {
  signals_.push_back({name, bit});
  require_room(signals_.size(), "signals", name.data());
  return signals_.size() - 1;
}

void Netlist::add_input(Signal signal, const char* place) {
  require_new(signal, place);
  signals_[signal].is_source = true;
  inputs_.push_back(signal);
}

void Netlist::add_output(Signal signal, const char* place) {
  outputs_.push_back(signal);
  require_room(outputs_.size() + latches_.size(), "outputs", place);
}

void Netlist::add_latch(Signal state, Signal next, const char* place) {
  require_new(state, place);
  signals_[state].is_source = true;
  latches_.push_back({state, next});
  require_room(outputs_.size() + latches_.size(), "outputs", place);
}

void Netlist::define(Signal signal, Logic logic, std::span<const Signal> fan_ins,
                     const char* place) {
  require_new(signal, place);
  signals_[signal].definition = definitions_.size();
  definitions_.push_back({logic, place, signal, fan_ins_.size(), cubes_.size()});
  fan_ins_.insert(fan_ins_.end(), fan_ins.begin(), fan_ins.end());
}

Signal Netlist::derive(Logic logic, std::span<const Signal> fan_ins, std::string_view token) {
  const Signal signal = add_signal(token);
  define(signal, logic, fan_ins, token.data());
  return signal;
}

// A table that is too wide for one word becomes a choice between its halves.
Signal Netlist::derive_table(const std::vector<bool>& rows, std::span<const Signal> fan_ins,
                             std::string_view token, size_t first_row) {
  constexpr size_t kMaxTableInputs = 32;
  if (fan_ins.size() > kMaxTableInputs) {
    lines_.fail_at(token.data(), "a table passes the limit of ", kMaxTableInputs, " fan-ins");
  }
  if (first_row >= rows.size()) return derive({Logic::kOr}, {}, token);
  const size_t num_rows = size_t{1} << fan_ins.size();
  if (fan_ins.size() > kNumWordInputs) {
    const std::span<const Signal> rest = fan_ins.first(fan_ins.size() - 1);
    const std::array parts = {derive_table(rows, rest, token, first_row),
                              derive_table(rows, rest, token, first_row + num_rows / 2),
                              fan_ins.back()};
    return derive(kChoice, parts, token);
  }
  WordTable table = 0;
  for (size_t bit = 0; bit < size_t{1} << kNumWordInputs; ++bit) {
    const size_t row = first_row + bit % num_rows;
    table |= WordTable{row < rows.size() && rows[row]} << bit;
  }
  return derive({Logic::kTable, false, table}, fan_ins, token);
}

void Netlist::add_cube(std::string_view cube, bool value, const char* place) {
  Definition& cover = definitions_.back();
  const size_t num_cubes = cubes_.size() - cover.first_cube;
  if (num_cubes > 0 && cover.logic.is_negated == value) {
    lines_.fail_at(place, "the table mixes rows of value 0 with rows of value 1");
  }
  cover.logic.is_negated = !value;
  require_room((num_cubes + 1) * (cube.size() + 1), "characters in one table", place);
  cubes_.push_back(cube);
}

void Netlist::require_all_defined() const {
  for (Signal signal = 0; signal < signals_.size(); ++signal) {
    if (!is_defined(signal)) fail_undefined(signal);
  }
}

CircuitFile Netlist::finish() && {
  CircuitFile file{lines_.text().name(), {}, static_cast<uint32_t>(latches_.size())};
  Aig& aig = file.aig;
  const std::vector<bool> is_needed = find_needed();
  const auto add_source = [&](Signal signal) {
    signals_[signal].literal = literal_of(++aig.num_inputs);
    aig.input_names.push_back(name_of(signal));
  };
  for (const Signal input : inputs_) {
    if (signals_[input].is_clock && !is_needed[input]) file.clock = aig.num_inputs;
    add_source(input);
  }
  for (const Latch& latch : latches_) add_source(latch.state);
  add_gates(aig);
  for (const Signal output : outputs_) {
    aig.outputs.push_back(signals_[output].literal);
    aig.output_names.push_back(name_of(output));
  }
  for (const Latch& latch : latches_) {
    aig.outputs.push_back(signals_[latch.next].literal);
    aig.output_names.push_back(next_state_name(name_of(latch.state)));
  }
  return file;
}

std::string Netlist::name_of(Signal signal) const {
  const SignalInfo& info = signals_[signal];
  return info.bit == kNoBit ? std::string(info.name) : concat(info.name, '[', info.bit, ']');
}

bool Netlist::is_defined(Signal signal) const {
  return signals_[signal].is_source || signals_[signal].definition != kNoDefinition;
}

void Netlist::require_new(Signal signal, const char* place) const {
  if (!is_defined(signal)) return;
  lines_.fail_at(place, "the signal ", quote(name_of(signal)), " is defined a second time");
}

void Netlist::require_room(size_t count, const char* what, const char* place) const {
  if (count <= kMaxCircuitItems) return;
  lines_.fail_at(place, "the circuit passes the limit of ", kMaxCircuitItems, ' ', what);
}

void Netlist::fail_undefined(Signal signal) const {
  lines_.fail_at(signals_[signal].name.data(), "the signal ", quote(name_of(signal)),
                 " is no input and has no definition");
}

std::span<const Signal> Netlist::fan_ins_of(size_t definition) const {
  const bool is_last = definition + 1 == definitions_.size();
  const size_t end = is_last ? fan_ins_.size() : definitions_[definition + 1].first_fan_in;
  return std::span(fan_ins_).first(end).subspan(definitions_[definition].first_fan_in);
}

std::span<const std::string_view> Netlist::cubes_of(size_t definition) const {
  const bool is_last = definition + 1 == definitions_.size();
  const size_t end = is_last ? cubes_.size() : definitions_[definition + 1].first_cube;
  return std::span(cubes_).first(end).subspan(definitions_[definition].first_cube);
}

// The signals that an output or a latch depends on. Rejects one that is not defined.
std::vector<bool> Netlist::find_needed() const {
  std::vector<bool> is_needed(signals_.size());
  std::vector<Signal> pending = outputs_;
  for (const Latch& latch : latches_) pending.push_back(latch.next);
  while (!pending.empty()) {
    const Signal signal = pending.back();
    pending.pop_back();
    if (is_needed[signal]) continue;
    is_needed[signal] = true;
    if (!is_defined(signal)) fail_undefined(signal);
    if (signals_[signal].is_source) continue;
    for (const Signal fan_in : fan_ins_of(signals_[signal].definition)) pending.push_back(fan_in);
  }
  return is_needed;
}

std::vector<uint32_t> Netlist::definition_order() const {
  std::vector<uint32_t> reads;
  reads.reserve(fan_ins_.size());
  for (const Signal fan_in : fan_ins_) reads.push_back(signals_[fan_in].definition);
  return dependency_order(
      static_cast<uint32_t>(definitions_.size()),
      [&](uint32_t definition) {
        return std::span(reads).subspan(definitions_[definition].first_fan_in,
                                        fan_ins_of(definition).size());
      },
      [&](uint32_t definition) {
        lines_.fail_at(definitions_[definition].place, "the signal ",
                       quote(name_of(definitions_[definition].signal)),
                       " depends on itself through a cycle");
      });
}

// Certificates number the gates in the order in which they are added here, so it must not change.
void Netlist::add_gates(Aig& aig) {
  std::vector<Literal> fan_ins;
  for (const uint32_t number : definition_order()) {
    const Definition& definition = definitions_[number];
    const Logic& logic = definition.logic;
    fan_ins.clear();
    for (const Signal fan_in : fan_ins_of(number)) fan_ins.push_back(signals_[fan_in].literal);
    const Literal literal = logic.kind == Logic::kCover ? add_cover(aig, fan_ins, cubes_of(number))
                            : logic.kind == Logic::kTable ? add_table(aig, fan_ins, logic.table)
                                                          : add_chain(aig, logic.kind, fan_ins);
    require_room(aig.gates.size(), "gates", definition.place);
    signals_[definition.signal].literal = literal ^ logic.is_negated;
  }
}

}  // namespace tcsexam
