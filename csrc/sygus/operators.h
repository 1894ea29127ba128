// The operators of SMT-LIB that problems made of examples use, with their sorts and meanings.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>

#include "base/control.h"

namespace tcsexam::sygus {

// A number from 1 to 64 is the width of a bit-vector.
using Sort = int;
constexpr Sort kBool = -1, kInt = -2, kString = -3;
constexpr Sort kWidestBitVector = 64;

// Thrown for whatever is not evaluated here, such as an unknown operator, a wrong sort, or an
// integer beyond 64 bits. It is no verdict: the prover decides instead.
struct Unsupported {};

struct Value {
  uint64_t bits = 0;  // 0 or 1, a two's complement integer, a bit-vector, or a string's length.
  const char* letters = nullptr;
};

// The strings and the work of one evaluation.
class Workspace {
 public:
  explicit Workspace(const Control& control) : control_(control) {}

  void charge(uint64_t work);
  Value join(std::initializer_list<std::string_view> parts);

 private:
  const Control& control_;
  uint64_t work_ = 0;
  uint64_t next_poll_ = 0;
  std::pmr::monotonic_buffer_resource strings_;
};

struct Operands {
  Value first, second, third;
  Sort sort;  // Of the first.
  Workspace& workspace;
};

using Operator = Value (*)(const Operands&);

// The operator of this name for arguments of these sorts, and the sort of its result.
std::pair<Operator, Sort> find_operator(std::string_view name, std::span<const Sort> sorts);

}  // namespace tcsexam::sygus
