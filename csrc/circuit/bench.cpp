// Each statement is `INPUT(a)`, `OUTPUT(y)` or `y = GATE(a, b, ...)`, and `#` begins a comment.
#include "circuit/bench.h"

#include <vector>

#include "base/letters.h"
#include "base/wording.h"
#include "circuit/netlist.h"

namespace tcsexam {
namespace {

class BenchReader {
 public:
  explicit BenchReader(const Text& text) : in_(text, Layout::kFree), netlist_(text) {}

  CircuitFile read() && {
    while (in_.next_line('#')) read_statement();
    netlist_.require_all_defined();
    return std::move(netlist_).finish();
  }

 private:
  bool accept(char mark) {
    if (!in_.next_line('#') || in_.peek() != mark) return false;
    in_.seek(in_.position() + 1);
    return true;
  }

  void expect(char mark) {
    if (!accept(mark)) in_.fail_wanting(quote({&mark, 1}));
  }

  std::string_view word(const char* what) {
    constexpr std::string_view kMarks("(),=#\0", 6);
    in_.next_line('#');
    const char* start = in_.position();
    const char* end = start;
    while (!is_blank(*end) && kMarks.find(*end) == kMarks.npos) ++end;
    if (end == start) in_.fail_wanting(what);
    in_.seek(end);
    return {start, end};
  }

  std::vector<std::string_view> arguments() {
    std::vector<std::string_view> names;
    expect('(');
    if (accept(')')) return names;
    do {
      names.push_back(word("a signal"));
    } while (accept(','));
    if (!accept(')')) in_.fail_wanting("',' or ')'");
    return names;
  }

  std::vector<Signal> fan_ins() {
    std::vector<Signal> signals;
    for (const std::string_view name : arguments()) signals.push_back(netlist_.named(name));
    return signals;
  }

  void read_statement() {
    const std::string_view first = word("'INPUT', 'OUTPUT' or a signal");
    if (accept('=')) return read_definition(first);
    const bool is_input = equal_in_any_case(first, "INPUT");
    if (!is_input && !equal_in_any_case(first, "OUTPUT")) {
      in_.fail_at(first.data(), "found ", quote(first),
                  ", wanted 'INPUT', 'OUTPUT', or a signal and '='");
    }
    expect('(');
    const std::string_view name = word("a signal");
    expect(')');
    if (is_input) return netlist_.add_input(netlist_.named(name), name.data());
    netlist_.add_output(netlist_.named(name), name.data());
  }

  void read_definition(std::string_view name) {
    const Signal signal = netlist_.named(name);
    const std::string_view written = word("a gate");
    const std::string kind = to_upper(written);
    if (kind == "GND" || kind == "VDD") {
      return netlist_.define(signal, {Logic::kAnd, kind == "GND"}, {}, name.data());
    }
    if (kind == "DFF" || kind == "DFFRSE") return read_latch(signal, written);
    if (kind == "LUT") {
      const Signal table = read_table();
      return netlist_.define(signal, kBuffer, {&table, 1}, name.data());
    }
    const std::optional<BasicGate> gate = find_basic_gate(kind);
    if (!gate) {
      in_.fail("found the gate ", quote(written),
               ", wanted AND, NAND, OR, NOR, XOR, XNOR, NOT, BUFF, LUT, DFF, gnd or vdd");
    }
    const std::vector<Signal> signals = fan_ins();
    if (signals.empty() || (gate->is_unary && signals.size() > 1)) {
      in_.fail("found ", quote(written), " with ", counted(signals.size(), "fan-in"), ", wanted ",
               gate->is_unary ? "one" : "at least one");
    }
    netlist_.define(signal, gate->logic, signals, name.data());
  }

  // ABC writes `DFFRSE(d, gnd, gnd, gnd, gnd)` for a latch without reset, set and enable.
  void read_latch(Signal state, std::string_view kind) {
    const std::vector<std::string_view> names = arguments();
    const size_t num_unused = std::ranges::count(names, "gnd");
    if (names.empty() || num_unused - (names.front() == "gnd") != names.size() - 1) {
      in_.fail("found ", quote(kind), " with ", counted(names.size(), "fan-in"),
               ", wanted the next state alone; reset, set and enable are not supported");
    }
    netlist_.add_latch(state, netlist_.named(names.front()), kind.data());
  }

  // `0x8 (a, b)`. The last digit holds the first rows.
  Signal read_table() {
    constexpr std::string_view kDigits = "0123456789ABCDEF";
    const std::string_view written = word("a truth table");
    const std::string table = to_upper(written);
    if (!table.starts_with("0X") || table.size() == 2 ||
        table.find_first_not_of(kDigits, 2) != table.npos) {
      in_.fail("found ", quote(written), ", wanted a truth table such as 0x8");
    }
    std::vector<bool> rows;
    for (size_t place = table.size(); place-- > 2;) {
      for (int bit = 0; bit < 4; ++bit) rows.push_back(kDigits.find(table[place]) >> bit & 1);
    }
    const std::vector<Signal> signals = fan_ins();
    // A table that does not fill its one digit is padded with zeros, or repeats itself.
    const size_t num_rows = size_t{1} << std::min<size_t>(signals.size(), 32);
    bool fits = rows.size() == std::max<size_t>(num_rows, 4);
    for (size_t row = num_rows; row < rows.size(); ++row)
      fits &= !rows[row] || rows[row % num_rows];
    if (!fits) {
      in_.fail("the table ", quote(written), " is not one of ", counted(signals.size(), "fan-in"));
    }
    return netlist_.derive_table(rows, signals, written);
  }

  Scanner in_;
  Netlist netlist_;
};

}  // namespace

CircuitFile read_bench(const Text& text) {
  return BenchReader(text).read();
}

}  // namespace tcsexam
