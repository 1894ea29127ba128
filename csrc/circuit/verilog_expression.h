// The nets of a Verilog module, and the expressions over them that netlist writers use.
//
// Verilog widens operands by rules that depend on their context. Netlists never need those, so all
// widths must agree here, and whatever would be widened or cut is refused.
#pragma once

#include <optional>
#include <vector>

#include "circuit/netlist.h"
#include "circuit/verilog_tokens.h"

namespace tcsexam {

// The signals of a value, from its least significant bit.
using Bits = std::vector<Signal>;

// `[left:right]`. The right end is the least significant.
struct BitRange {
  int32_t left = 0;
  int32_t right = 0;

  size_t width() const { return std::abs(int64_t{left} - right) + 1; }
  bool operator==(const BitRange&) const = default;
};

class VerilogExpressions {
 public:
  VerilogExpressions(VerilogTokens& tokens, Netlist& netlist, size_t file_bytes);

  // Reads a range if one follows.
  BitRange read_range();
  // Declares a net. It may be declared again with the same range, as ports are.
  Bits declare(std::string_view name, BitRange range);

  // What may stand left of `=`: a net, a part of one, or several in braces.
  Bits read_target(size_t depth = 0);
  // An expression of exactly this width.
  Bits read_value(size_t width);

 private:
  struct Net {
    BitRange range;
    Signal first;
  };

  Bits read_choice(size_t depth);
  Bits read_binary(size_t level, size_t depth);
  Bits read_operand(size_t depth);
  Bits read_concatenation(size_t depth);
  Bits read_net();
  Bits read_table(std::string_view constant, size_t depth);
  int32_t read_index();
  std::vector<char> digits_of(std::string_view constant);
  Bits bits_of(std::string_view constant);
  Bits select(const Net& net, size_t first, size_t width, std::string_view token);
  Signal constant(bool value, std::string_view token);

  void require_width(const Bits& bits, size_t width, std::string_view token) const;
  void require_depth(size_t depth) const;
  void spend(size_t num_bits, std::string_view token);

  VerilogTokens& in_;
  Netlist& netlist_;
  NameTable names_;
  std::vector<Net> nets_;
  std::optional<Signal> constants_[2];
  size_t max_bits_;
  size_t num_bits_ = 0;
};

}  // namespace tcsexam
