#include "circuit/read.h"

#include "base/scanner.h"
#include "base/wording.h"
#include "circuit/aiger.h"
#include "circuit/bench.h"
#include "circuit/blif.h"
#include "circuit/verilog.h"

namespace tcsexam {
namespace {

CircuitFile read_by_content(const Text& text, Latches latches) {
  Scanner scanner(text, Layout::kLines, "(");
  scanner.next_line();
  if (scanner.accept("aig") || scanner.accept("aag")) return read_aiger(text, latches);
  if (scanner.accept("module") ||
      std::string_view("/`*").find(scanner.peek()) != std::string::npos) {
    return read_verilog(text);
  }
  if (scanner.next_line('#')) {
    if (scanner.peek() == '.') return read_blif(text);
    Scanner line = scanner;
    const std::string word = to_upper(line.word("a word"));
    if (word == "INPUT" || word == "OUTPUT") return read_bench(text);
  }
  scanner.fail_wanting(
      "a circuit: 'aig' or 'aag' to begin AIGER, '.model' for BLIF, 'INPUT' for BENCH or 'module' "
      "for Verilog");
}

}  // namespace

std::string next_state_name(const std::string& latch) {
  return latch.empty() ? latch : latch + " (next)";
}

CircuitFile read_circuit_file(const Text& text, Latches latches) {
  CircuitFile file = read_by_content(text, latches);
  if (file.num_latches != 0 && latches == Latches::kRefuse) {
    reject(text.name(), ": the circuit has latches (L = ", file.num_latches,
           "), wanted a combinational one");
  }
  return file;
}

}  // namespace tcsexam
