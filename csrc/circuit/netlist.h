// Signals and their definitions, as BLIF, BENCH and Verilog list them.
//
// A signal may be used before it is defined, so a reader first enters all of them here. They are
// then sorted and turned into gates. Every `place` points into the text, for messages.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/name_table.h"
#include "base/scanner.h"
#include "circuit/dependency_order.h"
#include "circuit/read.h"
#include "circuit/word_table.h"

namespace tcsexam {

using Signal = uint32_t;

// How a signal follows from its fan-ins.
struct Logic {
  enum Kind : uint8_t {
    kAnd,  // With one fan-in it is a buffer, and with none it is true.
    kOr,
    kXor,
    kTable,  // Of up to six fan-ins. The first is the lowest bit of the row's number.
    kCover,  // Some cube holds. The cubes follow, with add_cube().
  };

  Kind kind;
  bool is_negated = false;
  WordTable table = 0;
};

constexpr Logic kBuffer = {Logic::kAnd};
constexpr Logic kInverter = {Logic::kAnd, true};
// The second fan-in if the third is true, and else the first.
constexpr Logic kChoice = {Logic::kTable, false,
                           (kWordInputs[0] & ~kWordInputs[2]) | (kWordInputs[1] & kWordInputs[2])};

// The gate called AND, NAND, OR, NOR, XOR, XNOR, NOT, BUF or BUFF, in any letter case.
struct BasicGate {
  Logic logic;
  bool is_unary;
};
std::optional<BasicGate> find_basic_gate(std::string_view name);

class Netlist {
 public:
  static constexpr int32_t kNoBit = INT32_MIN;

  // The text must outlive the netlist, and every name must be a view of it.
  explicit Netlist(const Text& text) : lines_(text, Layout::kLines) {}

  // The signal of this name, which is added if it is new.
  Signal named(std::string_view name);
  // A new signal that named() does not find. Signals are numbered as they are added.
  Signal add_signal(std::string_view name, int32_t bit = kNoBit);

  void add_input(Signal signal, const char* place);
  void add_output(Signal signal, const char* place);
  void add_latch(Signal state, Signal next, const char* place);
  void mark_clock(Signal signal) { signals_[signal].is_clock = true; }

  void define(Signal signal, Logic logic, std::span<const Signal> fan_ins, const char* place);
  // Defines a new signal for a part of an expression, which messages call `token`.
  Signal derive(Logic logic, std::span<const Signal> fan_ins, std::string_view token);
  // Likewise for a truth table of any size. Rows beyond `rows` are false.
  Signal derive_table(const std::vector<bool>& rows, std::span<const Signal> fan_ins,
                      std::string_view token, size_t first_row = 0);
  // Adds a row to the latest definition, which is a cover.
  void add_cube(std::string_view cube, bool value, const char* place);

  // Without this, only signals that an output or a latch depends on must be defined.
  void require_all_defined() const;
  CircuitFile finish() &&;

 private:
  struct SignalInfo {
    std::string_view name;  // Where the file first mentions it.
    int32_t bit;
    uint32_t definition = kNoDefinition;
    Literal literal = kFalse;
    bool is_source = false;  // An input, or the state of a latch.
    bool is_clock = false;
  };

  // Its fan-ins and cubes end where those of the next definition begin.
  struct Definition {
    Logic logic;
    const char* place;
    Signal signal;
    size_t first_fan_in;
    size_t first_cube;
  };

  struct Latch {
    Signal state;
    Signal next;
  };

  std::string name_of(Signal signal) const;
  bool is_defined(Signal signal) const;
  void require_new(Signal signal, const char* place) const;
  void require_room(size_t count, const char* what, const char* place) const;
  [[noreturn]] void fail_undefined(Signal signal) const;
  std::span<const Signal> fan_ins_of(size_t definition) const;
  std::span<const std::string_view> cubes_of(size_t definition) const;
  std::vector<bool> find_needed() const;
  std::vector<uint32_t> definition_order() const;
  void add_gates(Aig& aig);

  Scanner lines_;
  NameTable names_;
  std::vector<Signal> signal_of_name_;
  std::vector<SignalInfo> signals_;
  std::vector<Definition> definitions_;
  std::vector<Signal> fan_ins_;
  std::vector<std::string_view> cubes_;
  std::vector<Signal> inputs_;
  std::vector<Signal> outputs_;
  std::vector<Latch> latches_;
};

}  // namespace tcsexam
