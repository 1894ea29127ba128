#include "circuit/verilog_expression.h"

#include <array>
#include <numeric>

#include "base/wording.h"

namespace tcsexam {
namespace {

using Kind = VerilogTokens::Kind;

constexpr size_t kMaxDepth = 200;
// A range takes a few bytes however wide it is, so the file's size bounds all bits together.
constexpr size_t kFreeBits = 1 << 17;
constexpr size_t kBitsPerByte = 8;
constexpr int32_t kMaxIndex = 1 << 30;
constexpr char kUnknown = 'x';

struct Operator {
  std::string_view mark;
  size_t level;  // A higher level binds more tightly.
  Logic logic;
};

constexpr size_t kFirstBitwiseLevel = 2;
constexpr Operator kOperators[] = {{"&", 4, {Logic::kAnd}},        {"|", 2, {Logic::kOr}},
                                   {"^", 3, {Logic::kXor}},        {"~^", 3, {Logic::kXor, true}},
                                   {"^~", 3, {Logic::kXor, true}}, {"&&", 1, {Logic::kAnd}},
                                   {"||", 0, {Logic::kOr}}};

bool is_sized(std::string_view constant) {
  return constant.find('\'') != constant.npos && constant.front() != '\'';
}

}  // namespace

VerilogExpressions::VerilogExpressions(VerilogTokens& tokens, Netlist& netlist, size_t file_bytes)
    : in_(tokens), netlist_(netlist), max_bits_(kFreeBits + kBitsPerByte * file_bytes) {}

BitRange VerilogExpressions::read_range() {
  BitRange range;
  if (!in_.accept("[")) return range;
  range.left = read_index();
  in_.expect(":");
  range.right = read_index();
  in_.expect("]");
  return range;
}

Bits VerilogExpressions::declare(std::string_view name, BitRange range) {
  const uint32_t number = names_.intern(name);
  if (number == nets_.size()) {
    spend(range.width(), name);
    // As in Yosys's other formats, a net of one bit is named without an index.
    const int32_t step = range.left > range.right ? 1 : -1;
    nets_.push_back(
        {range, netlist_.add_signal(name, range.width() > 1 ? range.right : Netlist::kNoBit)});
    for (int32_t index = range.right; index != range.left;) {
      netlist_.add_signal(name, index += step);
    }
  }
  if (nets_[number].range != range) {
    in_.fail(name, quote(name), " was declared or used before, with another range");
  }
  return select(nets_[number], 0, range.width(), name);
}

Bits VerilogExpressions::read_target(size_t depth) {
  if (!in_.accept("{")) return read_net();
  require_depth(depth);
  Bits reversed;
  do {
    const Bits part = read_target(depth + 1);
    reversed.insert(reversed.end(), part.rbegin(), part.rend());
  } while (in_.accept(","));
  in_.expect("}");
  return {reversed.rbegin(), reversed.rend()};
}

// A constant without a size and a look-up table are understood only as a whole value.
Bits VerilogExpressions::read_value(size_t width) {
  const std::string_view first = in_.peek();
  Bits bits;
  if (in_.kind() == Kind::kNumber) {
    VerilogTokens ahead = in_;
    ahead.take();
    if (ahead.is_at(">>")) {
      bits = read_table(in_.take(), 0);
    } else if (first == "0" || first == "1") {
      bits.assign(width, constant(false, in_.take()));
      bits.front() = constant(first == "1", first);
    }
  }
  if (bits.empty()) bits = read_choice(0);
  require_width(bits, width, first);
  return bits;
}

Bits VerilogExpressions::read_choice(size_t depth) {
  Bits condition = read_binary(0, depth);
  if (!in_.is_at("?")) return condition;
  const std::string_view mark = in_.take();
  require_width(condition, 1, mark);
  const Bits if_true = read_choice(depth + 1);
  in_.expect(":");
  Bits bits = read_choice(depth + 1);
  require_width(bits, if_true.size(), mark);
  for (size_t bit = 0; bit < bits.size(); ++bit) {
    bits[bit] = netlist_.derive(kChoice, std::array{bits[bit], if_true[bit], condition[0]}, mark);
  }
  return bits;
}

Bits VerilogExpressions::read_binary(size_t level, size_t depth) {
  Bits bits = read_operand(depth);
  while (in_.kind() == Kind::kMark) {
    const Operator* found = std::ranges::find(kOperators, in_.peek(), &Operator::mark);
    if (found == std::end(kOperators) || found->level < level) break;
    const std::string_view mark = in_.take();
    const Bits other = read_binary(found->level + 1, depth);
    if (found->level < kFirstBitwiseLevel) require_width(bits, 1, mark);
    require_width(other, bits.size(), mark);
    for (size_t bit = 0; bit < bits.size(); ++bit) {
      bits[bit] = netlist_.derive(found->logic, std::array{bits[bit], other[bit]}, mark);
    }
  }
  return bits;
}

Bits VerilogExpressions::read_operand(size_t depth) {
  require_depth(depth);
  if (in_.is_at("~") || in_.is_at("!")) {
    const std::string_view mark = in_.take();
    Bits bits = read_operand(depth + 1);
    if (mark == "!") require_width(bits, 1, mark);
    spend(bits.size(), mark);
    for (Signal& bit : bits) bit = netlist_.derive(kInverter, {&bit, 1}, mark);
    return bits;
  }
  if (in_.accept("(")) {
    Bits bits = read_choice(depth + 1);
    in_.expect(")");
    return bits;
  }
  if (in_.is_at("{")) return read_concatenation(depth + 1);
  return in_.kind() == Kind::kNumber ? bits_of(in_.take()) : read_net();
}

Bits VerilogExpressions::read_concatenation(size_t depth) {
  require_depth(depth);
  const std::string_view brace = in_.peek();
  in_.expect("{");
  Bits reversed;
  if (in_.kind() == Kind::kNumber && !is_sized(in_.peek())) {
    const int32_t count = read_index();
    const Bits part = read_concatenation(depth + 1);
    if (count == 0) in_.fail(brace, "found no copies in braces, wanted at least one");
    spend(count * part.size(), brace);
    for (int32_t copy = 0; copy < count; ++copy) {
      reversed.insert(reversed.end(), part.rbegin(), part.rend());
    }
  } else {
    do {
      const Bits part = read_choice(depth);
      reversed.insert(reversed.end(), part.rbegin(), part.rend());
    } while (in_.accept(","));
  }
  in_.expect("}");
  return {reversed.rbegin(), reversed.rend()};
}

// A name that was not declared is a net of one bit, as Verilog has it.
Bits VerilogExpressions::read_net() {
  const std::string_view name = in_.name("a net");
  const std::optional<uint32_t> number = names_.find(name);
  if (!in_.is_at("[")) return declare(name, number ? nets_[*number].range : BitRange{});
  if (!number) in_.fail(name, "the vector ", quote(name), " is not declared");
  in_.take();
  const Net& net = nets_[*number];
  const auto offset = [&](int32_t index) -> size_t {
    const auto [low, high] = std::minmax(net.range.left, net.range.right);
    if (index < low || index > high) {
      in_.fail(name, quote(name), " has no bit ", index, ", only ", low, " to ", high);
    }
    return std::abs(int64_t{index} - net.range.right);
  };
  const size_t last = offset(read_index());
  const size_t first = in_.accept(":") ? offset(read_index()) : last;
  if (first > last) in_.fail(name, "a part of ", quote(name), " runs against its declaration");
  in_.expect("]");
  return select(net, first, last - first + 1, name);
}

// Yosys writes a look-up table as `4'h8 >> {b, a}`, of which the lowest bit is kept.
Bits VerilogExpressions::read_table(std::string_view constant, size_t depth) {
  const std::vector<char> digits = digits_of(constant);
  if (std::ranges::count(digits, kUnknown) != 0) {
    in_.fail(constant, "the table ", quote(constant), " has unknown bits");
  }
  in_.expect(">>");
  return {netlist_.derive_table({digits.begin(), digits.end()}, read_operand(depth + 1), constant)};
}

int32_t VerilogExpressions::read_index() {
  const std::optional<Int128> index = parse_integer(in_.peek());
  if (in_.kind() != Kind::kNumber || !index || *index > kMaxIndex) {
    in_.fail_wanting(concat("a number from 0 to ", kMaxIndex));
  }
  in_.take();
  return static_cast<int32_t>(*index);
}

// For each bit from the lowest: 0, 1 or kUnknown.
std::vector<char> VerilogExpressions::digits_of(std::string_view constant) {
  const auto refuse = [&] {
    in_.fail(constant, "found ", quote(constant),
             ", wanted a constant that fits its size, such as 1'b0 or 4'h8");
  };
  if (!is_sized(constant)) refuse();
  const size_t mark = constant.find('\'');
  const Int128 width = parse_integer(constant.substr(0, mark)).value_or(0);
  const std::string rest = to_upper(constant.substr(mark + 1));
  if (width < 1 || width > kMaxIndex || rest.size() < 2) refuse();
  spend(width, constant);

  std::vector<char> bits;
  if (rest.front() == 'D') {
    const Int128 value = parse_integer(rest.substr(1)).value_or(-1);
    if (value < 0 || value > kMaxInt64) refuse();
    for (Int128 left = value; left != 0; left /= 2) bits.push_back(left % 2);
  } else {
    const size_t digit_bits = std::string_view(" B OH").find(rest.front());
    if (digit_bits == std::string_view::npos) refuse();
    for (size_t place = rest.size(); place-- > 1;) {
      if (rest[place] == '_') continue;
      const bool is_unknown = rest[place] == 'X' || rest[place] == 'Z';
      const size_t digit = std::string_view("0123456789ABCDEF").find(rest[place]);
      if (!is_unknown && digit >> digit_bits != 0) refuse();
      for (size_t bit = 0; bit < digit_bits; ++bit) {
        bits.push_back(is_unknown ? kUnknown : digit >> bit & 1);
      }
    }
  }
  for (size_t bit = width; bit < bits.size(); ++bit) {
    if (bits[bit] == 1) refuse();
  }
  bits.resize(width, !bits.empty() && bits.back() == kUnknown ? kUnknown : 0);
  return bits;
}

// An unknown bit is a signal without a definition, and so is refused only where it matters.
Bits VerilogExpressions::bits_of(std::string_view written) {
  Bits bits;
  for (const char digit : digits_of(written)) {
    bits.push_back(digit == kUnknown ? netlist_.add_signal(written) : constant(digit, written));
  }
  return bits;
}

Bits VerilogExpressions::select(const Net& net, size_t first, size_t width,
                                std::string_view token) {
  spend(width, token);
  Bits bits(width);
  std::iota(bits.begin(), bits.end(), net.first + first);
  return bits;
}

Signal VerilogExpressions::constant(bool value, std::string_view token) {
  if (!constants_[value]) constants_[value] = netlist_.derive({Logic::kAnd, !value}, {}, token);
  return *constants_[value];
}

void VerilogExpressions::require_width(const Bits& bits, size_t width,
                                       std::string_view token) const {
  if (bits.size() == width) return;
  in_.fail(token, "found a value of ", counted(bits.size(), "bit"), " at ", quote(token),
           ", wanted ", counted(width, "bit"));
}

void VerilogExpressions::require_depth(size_t depth) const {
  if (depth > kMaxDepth) in_.fail(in_.peek(), "nested deeper than the limit of ", kMaxDepth);
}

void VerilogExpressions::spend(size_t num_bits, std::string_view token) {
  num_bits_ += num_bits;
  if (num_bits_ > max_bits_) {
    in_.fail(token, "the vectors pass the limit of ", max_bits_, " bits for a file of this size");
  }
}

}  // namespace tcsexam
