#include "sygus/operators.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "base/error.h"

namespace tcsexam::sygus {
namespace {

using In = const Operands&;

Value truth(bool holds) {
  return {holds};
}

Value integer(Int128 number) {
  if (number != static_cast<int64_t>(number)) throw Unsupported();
  return {static_cast<uint64_t>(number)};
}

Value bit_vector(In in, uint64_t bits) {
  return {bits & ~uint64_t{0} >> (kWidestBitVector - in.sort)};
}

Value string(std::string_view letters) {
  return {letters.size(), letters.data()};
}

Int128 number(Value value) {
  return static_cast<int64_t>(value.bits);
}

std::string_view text(Value value) {
  return {value.letters, value.bits};
}

// The first string, for an operator that reads through it.
std::string_view scanned(In in) {
  in.workspace.charge(in.first.bits);
  return text(in.first);
}

size_t search(In in, size_t start = 0) {
  in.workspace.charge(in.first.bits * in.second.bits);
  return text(in.first).find(text(in.second), start);
}

Value equal(In in) {
  return truth(in.sort == kString ? scanned(in) == text(in.second)
                                  : in.first.bits == in.second.bits);
}

Value shift_left(In in) {
  return bit_vector(in, in.second.bits < kWidestBitVector ? in.first.bits << in.second.bits : 0);
}

Value shift_right(In in) {
  return {in.second.bits < kWidestBitVector ? in.first.bits >> in.second.bits : 0};
}

Value quotient(In in) {
  return bit_vector(in, in.second.bits ? in.first.bits / in.second.bits : ~uint64_t{0});
}

Value remainder(In in) {
  return {in.second.bits ? in.first.bits % in.second.bits : in.first.bits};
}

Value substring(Value whole, Int128 start, Int128 length) {
  if (start < 0 || start >= whole.bits || length <= 0) return string("");
  return string(text(whole).substr(start, length));
}

Value index_of(In in) {
  if (number(in.third) < 0) return integer(-1);
  const size_t place = search(in, in.third.bits);
  return place == std::string_view::npos ? integer(-1) : integer(place);
}

Value replace(In in) {
  const size_t place = search(in);
  if (place == std::string_view::npos) return in.first;
  const std::string_view whole = text(in.first);
  return in.workspace.join(
      {whole.substr(0, place), text(in.third), whole.substr(place + in.second.bits)});
}

Value to_integer(In in) {
  const std::string_view digits = scanned(in);
  if (digits.empty() || digits.find_first_not_of("0123456789") != digits.npos) return integer(-1);
  int64_t parsed;
  if (std::from_chars(digits.begin(), digits.end(), parsed).ec != std::errc()) throw Unsupported();
  return integer(parsed);
}

Value from_integer(In in) {
  return number(in.first) < 0 ? string("") : in.workspace.join({std::to_string(in.first.bits)});
}

// A letter for each argument and then one for the result: Bool, Int, String, one bit-vector sort
// throughout, or any one sort.
struct Entry {
  std::string_view name;
  std::string_view sorts;
  Operator apply;
};

constexpr Entry kOperators[] = {
    {"=", "aaB", equal},
    {"ite", "Baaa", [](In in) { return in.first.bits ? in.second : in.third; }},
    {"true", "B", [](In) { return truth(true); }},
    {"false", "B", [](In) { return truth(false); }},
    {"not", "BB", [](In in) { return truth(!in.first.bits); }},
    {"and", "BBB", [](In in) { return truth(in.first.bits && in.second.bits); }},
    {"or", "BBB", [](In in) { return truth(in.first.bits || in.second.bits); }},
    {"xor", "BBB", [](In in) { return truth(in.first.bits != in.second.bits); }},
    {"=>", "BBB", [](In in) { return truth(!in.first.bits || in.second.bits); }},
    {"-", "II", [](In in) { return integer(-number(in.first)); }},
    {"-", "III", [](In in) { return integer(number(in.first) - number(in.second)); }},
    {"+", "III", [](In in) { return integer(number(in.first) + number(in.second)); }},
    {"<", "IIB", [](In in) { return truth(number(in.first) < number(in.second)); }},
    {"<=", "IIB", [](In in) { return truth(number(in.first) <= number(in.second)); }},
    {">", "IIB", [](In in) { return truth(number(in.first) > number(in.second)); }},
    {">=", "IIB", [](In in) { return truth(number(in.first) >= number(in.second)); }},
    {"bvnot", "vv", [](In in) { return bit_vector(in, ~in.first.bits); }},
    {"bvneg", "vv", [](In in) { return bit_vector(in, -in.first.bits); }},
    {"bvand", "vvv", [](In in) { return bit_vector(in, in.first.bits & in.second.bits); }},
    {"bvor", "vvv", [](In in) { return bit_vector(in, in.first.bits | in.second.bits); }},
    {"bvxor", "vvv", [](In in) { return bit_vector(in, in.first.bits ^ in.second.bits); }},
    {"bvadd", "vvv", [](In in) { return bit_vector(in, in.first.bits + in.second.bits); }},
    {"bvsub", "vvv", [](In in) { return bit_vector(in, in.first.bits - in.second.bits); }},
    {"bvmul", "vvv", [](In in) { return bit_vector(in, in.first.bits * in.second.bits); }},
    {"bvudiv", "vvv", quotient},
    {"bvurem", "vvv", remainder},
    {"bvshl", "vvv", shift_left},
    {"bvlshr", "vvv", shift_right},
    {"str.++", "SSS", [](In in) { return in.workspace.join({text(in.first), text(in.second)}); }},
    {"str.len", "SI", [](In in) { return integer(in.first.bits); }},
    {"str.at", "SIS", [](In in) { return substring(in.first, number(in.second), 1); }},
    {"str.substr", "SIIS",
     [](In in) { return substring(in.first, number(in.second), number(in.third)); }},
    {"str.indexof", "SSII", index_of},
    {"str.replace", "SSSS", replace},
    {"str.contains", "SSB", [](In in) { return truth(search(in) != std::string_view::npos); }},
    {"str.prefixof", "SSB", [](In in) { return truth(text(in.second).starts_with(scanned(in))); }},
    {"str.suffixof", "SSB", [](In in) { return truth(text(in.second).ends_with(scanned(in))); }},
    {"str.to_int", "SI", to_integer},
    {"str.from_int", "IS", from_integer},
};

}  // namespace

void Workspace::charge(uint64_t work) {
  constexpr uint64_t kMaxWork = uint64_t{1} << 29;
  constexpr uint64_t kWorkBetweenPolls = 1 << 20;
  work_ += work;
  if (work_ < next_poll_) return;
  next_poll_ = work_ + kWorkBetweenPolls;
  control_.poll();
  if (work_ > std::min(kMaxWork, control_.scaled(kMaxWork))) throw Unsupported();
}

Value Workspace::join(std::initializer_list<std::string_view> parts) {
  constexpr uint64_t kWorkPerByte = 8;  // No string is freed, so this also bounds the memory.
  size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  charge(kWorkPerByte * size);
  char* const letters = static_cast<char*>(strings_.allocate(size + 1, 1));
  char* end = letters;
  for (const std::string_view part : parts) end = std::copy(part.begin(), part.end(), end);
  return {size, letters};
}

std::pair<Operator, Sort> find_operator(std::string_view name, std::span<const Sort> sorts) {
  for (const Entry& entry : kOperators) {
    if (entry.name != name || entry.sorts.size() != sorts.size() + 1) continue;
    const auto sort_of = [&](char letter) {
      if (letter == 'a' || letter == 'v') return sorts[entry.sorts.find(letter)];
      return letter == 'B' ? kBool : letter == 'I' ? kInt : kString;
    };
    for (size_t index = 0; index < sorts.size(); ++index) {
      const char letter = entry.sorts[index];
      if (sorts[index] != sort_of(letter) || (letter == 'v' && sorts[index] < 1)) {
        throw Unsupported();
      }
    }
    return {entry.apply, sort_of(entry.sorts.back())};
  }
  throw Unsupported();
}

}  // namespace tcsexam::sygus
