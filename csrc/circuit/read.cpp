#include "circuit/read.h"

#include "base/scanner.h"
#include "circuit/aiger.h"
#include "circuit/blif.h"

namespace tcsexam {

Aig read_circuit(const Text& text) {
  Scanner scanner(text, Layout::kLines);
  scanner.next_line();
  if (scanner.peek() == '.' || scanner.peek() == '#') return read_blif(text);
  if (scanner.accept("aig") || scanner.accept("aag")) return read_aiger(text);
  scanner.fail_wanting("a circuit: 'aig' or 'aag' to begin AIGER, or '.model' to begin BLIF");
}

}  // namespace tcsexam
