#include "circuit/verilog.h"

#include <array>

#include "base/wording.h"
#include "circuit/verilog_expression.h"

namespace tcsexam {
namespace {

constexpr const char* kWantedItem =
    "flat gate-level Verilog, as `yosys -p 'synth -flatten; write_verilog OUT.v' IN.v` writes it";

// A cell of Yosys with the output Y. Each letter of `pins` is an input.
struct Cell {
  std::string_view name;
  std::string_view pins;
  WordTable table;
};

constexpr WordTable kA = kWordInputs[0], kB = kWordInputs[1], kC = kWordInputs[2],
                    kD = kWordInputs[3];
constexpr Cell kCells[] = {{"$_BUF_", "A", kA},
                           {"$_NOT_", "A", ~kA},
                           {"$_AND_", "AB", kA & kB},
                           {"$_NAND_", "AB", ~(kA & kB)},
                           {"$_OR_", "AB", kA | kB},
                           {"$_NOR_", "AB", ~(kA | kB)},
                           {"$_XOR_", "AB", kA ^ kB},
                           {"$_XNOR_", "AB", ~(kA ^ kB)},
                           {"$_ANDNOT_", "AB", kA & ~kB},
                           {"$_ORNOT_", "AB", kA | ~kB},
                           {"$_MUX_", "ABS", kChoice.table},
                           {"$_NMUX_", "ABS", ~kChoice.table},
                           {"$_AOI3_", "ABC", ~((kA & kB) | kC)},
                           {"$_OAI3_", "ABC", ~((kA | kB) & kC)},
                           {"$_AOI4_", "ABCD", ~((kA & kB) | (kC & kD))},
                           {"$_OAI4_", "ABCD", ~((kA | kB) & (kC | kD))}};

class VerilogReader {
 public:
  explicit VerilogReader(const Text& text)
      : in_(text), netlist_(text), expressions_(in_, netlist_, text.bytes().size()) {}

  CircuitFile read() && {
    in_.expect("module");
    in_.name("the module's name");
    if (in_.accept("(") && !in_.accept(")")) read_header();
    in_.expect(";");
    while (!in_.accept("endmodule")) read_item();
    if (in_.kind() != VerilogTokens::Kind::kEnd) {
      in_.fail_wanting(concat("the end of the file after one module of ", kWantedItem));
    }
    for (const Port& port : ports_) {
      if (port.bits.empty()) {
        in_.fail(port.name, "the port ", quote(port.name), " is neither input nor output");
      }
      for (const Signal bit : port.bits) {
        port.is_input ? netlist_.add_input(bit, port.name.data())
                      : netlist_.add_output(bit, port.name.data());
      }
    }
    return std::move(netlist_).finish();
  }

 private:
  struct Port {
    std::string_view name;
    bool is_input = false;
    Bits bits = {};
  };

  bool is_at_direction() const { return in_.is_at("input") || in_.is_at("output"); }

  BitRange read_type() {
    if (!in_.accept("wire")) in_.accept("reg");
    in_.accept("signed");  // It matters only where a value is widened, and none is.
    return expressions_.read_range();
  }

  void read_header() {
    std::optional<bool> is_input;
    BitRange range;
    do {
      if (is_at_direction()) {
        is_input = in_.take() == "input";
        range = read_type();
      }
      if (in_.is_at("inout")) in_.fail_wanting("an input or an output");
      const std::string_view name = in_.name("a port");
      if (!port_names_.add(name)) in_.fail(name, "the port ", quote(name), " is listed twice");
      ports_.push_back({name});
      if (is_input) declare_port(name, *is_input, range);
    } while (in_.accept(","));
    in_.expect(")");
  }

  void declare_port(std::string_view name, bool is_input, BitRange range) {
    const std::optional<uint32_t> number = port_names_.find(name);
    if (!number) in_.fail(name, quote(name), " is not among the ports in the module's header");
    Port& port = ports_[*number];
    if (!port.bits.empty()) in_.fail(name, "the port ", quote(name), " is declared twice");
    port = {name, is_input, expressions_.declare(name, range)};
  }

  void read_item() {
    if (in_.accept("always")) return read_always();
    if (in_.accept("initial")) return read_block(false);
    if (in_.accept("assign")) {
      do {
        const std::string_view place = in_.peek();
        const Bits target = expressions_.read_target();
        in_.expect("=");
        assign(target, place);
      } while (in_.accept(","));
    } else if (is_at_direction()) {
      const bool is_input = in_.take() == "input";
      const BitRange range = read_type();
      do {
        declare_port(in_.name("a port"), is_input, range);
      } while (in_.accept(","));
    } else if (in_.is_at("wire") || in_.is_at("reg")) {
      read_nets();
    } else {
      read_instance();
    }
    if (!in_.accept(";")) in_.fail_wanting(concat("';' in ", kWantedItem));
  }

  void assign(const Bits& target, std::string_view place) {
    const Bits value = expressions_.read_value(target.size());
    for (size_t bit = 0; bit < target.size(); ++bit) {
      netlist_.define(target[bit], kBuffer, {&value[bit], 1}, place.data());
    }
  }

  // For a register, `=` gives only the initial value.
  void read_nets() {
    const bool is_register = in_.is_at("reg");
    const BitRange range = read_type();
    do {
      const std::string_view name = in_.name("a net");
      const Bits bits = expressions_.declare(name, range);
      if (!in_.accept("=")) continue;
      if (is_register) {
        expressions_.read_value(bits.size());
      } else {
        assign(bits, name);
      }
    } while (in_.accept(","));
  }

  Signal read_output() {
    const std::string_view place = in_.peek();
    const Bits bits = expressions_.read_target();
    if (bits.size() != 1) in_.fail(place, quote(place), " is a vector, wanted one bit");
    return bits.front();
  }

  Signal read_input() { return expressions_.read_value(1).front(); }

  void read_instance() {
    const std::string_view type = in_.peek();
    const Cell* cell = std::ranges::find(kCells, type, &Cell::name);
    const bool is_latch = type == "$_DFF_P_" || type == "$_DFF_N_";
    // In capitals, the name of a gate is that of some library's cell.
    const bool is_keyword = in_.kind() == VerilogTokens::Kind::kWord && type != "buff" &&
                            std::ranges::all_of(type, [](char byte) { return byte >= 'a'; });
    const std::optional<BasicGate> gate = is_keyword ? find_basic_gate(type) : std::nullopt;
    if (!gate && !is_latch && cell == std::end(kCells)) in_.fail_wanting(kWantedItem);
    in_.take();
    do {
      if (!in_.is_at("(")) in_.name("the instance's name");
      in_.expect("(");
      if (gate) {
        read_gate(type, *gate);
      } else if (is_latch) {
        const Bits pins = read_pins(type, "CDQ");
        netlist_.mark_clock(pins[0]);
        netlist_.add_latch(pins[2], pins[1], type.data());
      } else {
        const Bits pins = read_pins(type, concat(cell->pins, 'Y'));
        netlist_.define(pins.back(), {Logic::kTable, false, cell->table},
                        std::span(pins).first(cell->pins.size()), type.data());
      }
      in_.expect(")");
    } while (in_.accept(","));
  }

  void read_gate(std::string_view type, BasicGate gate) {
    const Signal output = read_output();
    Bits inputs;
    while (in_.accept(",")) inputs.push_back(read_input());
    if (inputs.empty() || (gate.is_unary && inputs.size() > 1)) {
      in_.fail(type, "found ", quote(type), " with ", counted(inputs.size() + 1, "terminal"),
               ", wanted an output and ", gate.is_unary ? "one input" : "its inputs");
    }
    netlist_.define(output, gate.logic, inputs, type.data());
  }

  // The signal at each of the pins, of which the last is the output.
  Bits read_pins(std::string_view type, std::string_view pins) {
    Bits signals(pins.size());
    std::string missing(pins);
    do {
      in_.expect(".");
      const std::string_view pin = in_.name("a pin");
      if (pin.size() != 1 || missing.find(pin) == missing.npos) {
        in_.fail(pin, "found the pin ", quote(pin), ", wanted each letter of ", pins, " once");
      }
      missing.erase(missing.find(pin), 1);
      in_.expect("(");
      signals[pins.find(pin)] = pins.ends_with(pin) ? read_output() : read_input();
      in_.expect(")");
    } while (in_.accept(","));
    if (!missing.empty()) in_.fail(type, quote(type), " lacks the pin ", missing.front());
    return signals;
  }

  void read_always() {
    in_.expect("@");
    in_.expect("(");
    if (!in_.accept("posedge") && !in_.accept("negedge")) {
      in_.fail_wanting(concat("'posedge' in ", kWantedItem));
    }
    netlist_.mark_clock(read_output());
    if (!in_.accept(")"))
      in_.fail_wanting("')'; Yosys's `async2sync` removes an asynchronous reset");
    read_block(true);
  }

  // The assignments of `always`, which make latches, or of `initial`.
  void read_block(bool is_clocked) {
    const bool has_several = in_.accept("begin");
    do {
      if (has_several && in_.accept("end")) return;
      if (in_.is_at("if") || in_.is_at("case")) {
        in_.fail_wanting(
            "a plain register; Yosys's `dffunmap` turns enables and resets into gates");
      }
      const std::string_view place = in_.peek();
      const Bits states = expressions_.read_target();
      if (is_clocked || !in_.accept("=")) in_.expect("<=");
      const Bits next = expressions_.read_value(states.size());
      in_.expect(";");
      for (size_t bit = 0; is_clocked && bit < states.size(); ++bit) {
        netlist_.add_latch(states[bit], next[bit], place.data());
      }
    } while (has_several);
  }

  VerilogTokens in_;
  Netlist netlist_;
  VerilogExpressions expressions_;
  NameTable port_names_;
  std::vector<Port> ports_;
};

}  // namespace

CircuitFile read_verilog(const Text& text) {
  return VerilogReader(text).read();
}

}  // namespace tcsexam
