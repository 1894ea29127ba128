// A signal may be used before its table appears, so the file is first read into tables over
// numbered signals. These are then sorted and turned into gates.
#include "circuit/blif.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/scanner.h"
#include "circuit/cover.h"
#include "circuit/dependency_order.h"
#include "circuit/read.h"

namespace tcsexam {
namespace {

using Words = std::span<const std::string_view>;

// Timing data and annotations, which leave the function alone.
constexpr std::array<std::string_view, 20> kIgnoredCommands = {".area",
                                                               ".attr",
                                                               ".cname",
                                                               ".default_input_arrival",
                                                               ".default_input_drive",
                                                               ".default_max_input_load",
                                                               ".default_output_load",
                                                               ".default_output_required",
                                                               ".delay",
                                                               ".input_arrival",
                                                               ".input_drive",
                                                               ".input_required",
                                                               ".max_input_load",
                                                               ".output_arrival",
                                                               ".output_load",
                                                               ".output_required",
                                                               ".param",
                                                               ".wire",
                                                               ".wire_load_slope",
                                                               ".and_gate_delay"};

// Splits the file into statements: lines without their comments, joined where one ends in '\'.
class Statements {
 public:
  explicit Statements(Scanner& scanner) : scanner_(scanner) {}

  // The words of the next statement; none at the end of the file.
  Words next() {
    words_.clear();
    while (words_.empty() && scanner_.next_line()) {
      while (read_line()) {
      }
    }
    return words_;
  }

 private:
  // Returns whether the statement goes on.
  bool read_line() {
    const size_t num_earlier = words_.size();
    while (scanner_.has_token()) {
      const std::string_view word = scanner_.word("a word");
      const size_t comment = word.find('#');
      if (comment != 0) words_.push_back(word.substr(0, comment));
      if (comment != std::string_view::npos) break;
    }
    scanner_.skip_line();
    if (words_.size() == num_earlier || !words_.back().ends_with('\\')) return false;
    words_.back().remove_suffix(1);
    if (words_.back().empty()) words_.pop_back();
    return true;
  }

  Scanner& scanner_;
  std::vector<std::string_view> words_;
};

struct Signal {
  std::string_view name;  // Where the file first mentions it.
  bool is_input = false;
  uint32_t table = kNoDefinition;
  Literal literal = kFalse;
};

struct Table {
  const char* position;
  uint32_t output;
  std::vector<uint32_t> fan_ins;
  std::vector<std::string_view> cubes;
  bool lists_zeros = false;
};

class BlifReader {
 public:
  explicit BlifReader(const Text& text) : scanner_(text, Layout::kLines), statements_(scanner_) {}

  Aig read() {
    read_model();
    for (const Signal& signal : signals_) {
      if (!signal.is_input && signal.table == kNoDefinition) {
        fail(signal.name, "the signal ", quote(signal.name), " is no input and has no table");
      }
    }
    for (const uint32_t table : table_order()) {
      signals_[tables_[table].output].literal = build(tables_[table]);
    }
    for (const uint32_t output : outputs_) {
      aig_.outputs.push_back(signals_[output].literal);
      aig_.output_names.emplace_back(signals_[output].name);
    }
    return std::move(aig_);
  }

 private:
  template <typename... Parts>
  [[noreturn]] void fail(std::string_view word, const Parts&... parts) const {
    scanner_.fail_at(word.data(), parts...);
  }

  void read_model() {
    Words words = statements_.next();
    if (words.empty()) scanner_.fail_wanting("a BLIF model");
    if (words.front() == ".model") words = statements_.next();
    bool in_table = false;
    for (; !words.empty() && words.front() != ".end"; words = statements_.next()) {
      if (words.front().starts_with('.')) {
        in_table = words.front() == ".names";
        read_command(words.front(), words.subspan(1));
      } else if (in_table) {
        read_cube(tables_.back(), words);
      } else {
        fail(words.front(), "found ", quote(words.front()), ", wanted a command such as '.names'");
      }
    }
    words = statements_.next();
    if (!words.empty()) {
      fail(words.front(), "found ", quote(words.front()),
           " after '.end'; only files of one flat model are supported");
    }
  }

  void read_command(std::string_view command, Words arguments) {
    if (command == ".inputs") {
      for (const std::string_view name : arguments) add_input(name);
    } else if (command == ".outputs") {
      for (const std::string_view name : arguments) outputs_.push_back(signal_named(name));
      require_room(outputs_.size(), "outputs", command.data());
    } else if (command == ".names") {
      if (arguments.empty()) fail(command, "'.names' lacks the signal that it defines");
      add_table(arguments);
    } else if (command == ".latch" || command == ".mlatch" || command == ".clock") {
      fail(command, "found ", quote(command),
           ": the circuit has latches; only combinational circuits are supported");
    } else if (std::ranges::find(kIgnoredCommands, command) == kIgnoredCommands.end()) {
      fail(command, quote(command),
           " is not supported here; only one flat model of '.names' tables is");
    }
  }

  void require_room(size_t count, const char* what, const char* position) const {
    if (count <= kMaxCircuitItems) return;
    scanner_.fail_at(position, "the circuit passes the limit of ", kMaxCircuitItems, ' ', what);
  }

  uint32_t signal_named(std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, signals_.size());
    if (is_new) signals_.push_back({name});
    require_room(signals_.size(), "signals", name.data());
    return entry->second;
  }

  uint32_t define(std::string_view name) {
    const uint32_t number = signal_named(name);
    if (signals_[number].is_input || signals_[number].table != kNoDefinition) {
      fail(name, "the signal ", quote(name), " is defined a second time");
    }
    return number;
  }

  void add_input(std::string_view name) {
    Signal& signal = signals_[define(name)];
    signal.is_input = true;
    signal.literal = literal_of(++aig_.num_inputs);
    aig_.input_names.emplace_back(name);
  }

  void add_table(Words names) {
    Table table{names.front().data(), define(names.back()), {}, {}};
    for (const std::string_view name : names.first(names.size() - 1)) {
      table.fan_ins.push_back(signal_named(name));
    }
    signals_[table.output].table = static_cast<uint32_t>(tables_.size());
    tables_.push_back(std::move(table));
  }

  void read_cube(Table& table, Words words) const {
    const size_t width = table.fan_ins.size();
    const std::string_view cube = width == 0 ? std::string_view() : words.front();
    if (cube.size() != width || cube.find_first_not_of("01-") != std::string_view::npos) {
      fail(cube, "found ", quote(cube), ", wanted one of 0, 1 and - for each of ", width,
           " fan-ins");
    }
    const std::string_view value = words.back();
    if (words.size() != (width == 0 ? 1 : 2) || (value != "0" && value != "1")) {
      fail(value, "a row of this table is ", width == 0 ? "only" : "one cube and then",
           " the value 0 or 1");
    }
    const bool is_zero = value == "0";
    if (!table.cubes.empty() && table.lists_zeros != is_zero) {
      fail(value, "the table mixes rows of value 0 with rows of value 1");
    }
    table.lists_zeros = is_zero;
    require_room((table.cubes.size() + 1) * (width + 1), "characters in one table", value.data());
    table.cubes.push_back(cube);
  }

  std::vector<uint32_t> table_order() const {
    std::vector<std::vector<uint32_t>> reads;
    for (const Table& table : tables_) {
      reads.emplace_back();
      for (const uint32_t fan_in : table.fan_ins) reads.back().push_back(signals_[fan_in].table);
    }
    return dependency_order(
        static_cast<uint32_t>(tables_.size()),
        [&](uint32_t table) { return std::span<const uint32_t>(reads[table]); },
        [&](uint32_t table) {
          scanner_.fail_at(tables_[table].position, "the signal ",
                           quote(signals_[tables_[table].output].name),
                           " depends on itself through a cycle");
        });
  }

  Literal build(const Table& table) {
    std::vector<Literal> fan_ins;
    for (const uint32_t fan_in : table.fan_ins) fan_ins.push_back(signals_[fan_in].literal);
    const Literal some_cube_holds = add_cover(aig_, fan_ins, table.cubes);
    require_room(aig_.gates.size(), "gates", table.position);
    return some_cube_holds ^ table.lists_zeros;
  }

  Scanner scanner_;
  Statements statements_;
  std::unordered_map<std::string_view, uint32_t> numbers_;
  std::vector<Signal> signals_;
  std::vector<Table> tables_;
  std::vector<uint32_t> outputs_;
  Aig aig_;
};

}  // namespace

Aig read_blif(const Text& text) {
  return BlifReader(text).read();
}

}  // namespace tcsexam
