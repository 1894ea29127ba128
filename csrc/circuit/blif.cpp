#include "circuit/blif.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "base/scanner.h"
#include "circuit/netlist.h"

namespace tcsexam {
namespace {

using Words = std::span<const std::string_view>;

// Timing data and annotations, which leave the function alone.
constexpr std::array<std::string_view, 21> kIgnoredCommands = {".area",
                                                               ".clock",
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

class BlifReader {
 public:
  explicit BlifReader(const Text& text)
      : scanner_(text, Layout::kLines), statements_(scanner_), netlist_(text) {}

  CircuitFile read() && {
    const bool has_end = read_model();
    netlist_.require_all_defined();
    CircuitFile file = std::move(netlist_).finish();
    file.lacks_end = !has_end;
    return file;
  }

 private:
  template <typename... Parts>
  [[noreturn]] void fail(std::string_view word, const Parts&... parts) const {
    scanner_.fail_at(word.data(), parts...);
  }

  // Returns whether the model is closed by `.end`.
  bool read_model() {
    Words words = statements_.next();
    if (words.empty()) scanner_.fail_wanting("a BLIF model");
    if (words.front() == ".model") words = statements_.next();
    bool in_table = false;
    for (; !words.empty() && words.front() != ".end"; words = statements_.next()) {
      if (words.front().starts_with('.')) {
        in_table = words.front() == ".names";
        read_command(words.front(), words.subspan(1));
      } else if (in_table) {
        read_cube(words);
      } else {
        fail(words.front(), "found ", quote(words.front()), ", wanted a command such as '.names'");
      }
    }
    if (words.empty()) return false;
    words = words.size() > 1 ? words.subspan(1) : statements_.next();
    if (!words.empty()) {
      fail(words.front(), "found ", quote(words.front()),
           " after '.end'; only files of one flat model are supported");
    }
    return true;
  }

  void read_command(std::string_view command, Words arguments) {
    if (command == ".inputs") {
      for (const auto name : arguments) netlist_.add_input(netlist_.named(name), name.data());
    } else if (command == ".outputs") {
      for (const auto name : arguments) netlist_.add_output(netlist_.named(name), name.data());
    } else if (command == ".names") {
      if (arguments.empty()) fail(command, "'.names' lacks the signal that it defines");
      define({Logic::kCover}, arguments);
    } else if (command == ".conn") {
      if (arguments.size() != 2) fail(command, "'.conn' joins two signals, not ", arguments.size());
      define(kBuffer, arguments);
    } else if (command == ".latch") {
      read_latch(command, arguments);
    } else if (std::ranges::find(kIgnoredCommands, command) == kIgnoredCommands.end()) {
      fail(command, quote(command),
           " is not supported here; only one flat model of '.names', '.conn' and '.latch' is");
    }
  }

  // The last name is that of the signal, and the others are its fan-ins.
  void define(Logic logic, Words names) {
    const Signal signal = netlist_.named(names.back());
    fan_ins_.clear();
    for (const auto name : names.first(names.size() - 1)) fan_ins_.push_back(netlist_.named(name));
    netlist_.define(signal, logic, fan_ins_, names.front().data());
  }

  // `.latch NEXT STATE [TYPE CLOCK] [INITIAL]`
  void read_latch(std::string_view command, Words words) {
    constexpr std::array<std::string_view, 5> kTypes = {"fe", "re", "ah", "al", "as"};
    if (words.size() < 2 || words.size() > 5) {
      fail(command, "'.latch' wants its next state and its state, and then at most a type, a ",
           "clock and an initial value");
    }
    if (words.size() >= 4 && std::ranges::find(kTypes, words[2]) == kTypes.end()) {
      fail(words[2], "found ", quote(words[2]), ", wanted a latch's type: fe, re, ah, al or as");
    }
    const std::string_view initial = words.back();
    if (words.size() % 2 == 1 && (initial.size() != 1 || initial < "0" || initial > "3")) {
      fail(initial, "found ", quote(initial), ", wanted a latch's initial value (0 to 3)");
    }
    const Signal next = netlist_.named(words[0]);
    netlist_.add_latch(netlist_.named(words[1]), next, command.data());
  }

  void read_cube(Words words) {
    const size_t width = fan_ins_.size();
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
    netlist_.add_cube(cube, value == "1", value.data());
  }

  Scanner scanner_;
  Statements statements_;
  Netlist netlist_;
  std::vector<Signal> fan_ins_;  // Of the latest definition.
};

}  // namespace

CircuitFile read_blif(const Text& text) {
  return BlifReader(text).read();
}

}  // namespace tcsexam
