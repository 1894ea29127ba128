// The distance is found by meeting in the middle. An operator of weight up to a + b is the product
// of one of weight up to a and one of weight up to b; it commutes with all generators just if the
// two have the same syndrome. A table holds the lightest operator of each syndrome, up to weight
// w - 1. Looking up all operators of weight w in it finds the logical ones of weight 2w - 1, and
// entering them finds those of weight 2w. One operator can stand for its syndrome, since any two
// that share one and did not end the search differ by an element of the group.
#include "combinatorics/stabilizers.h"

#include <optional>
#include <span>

#include "combinatorics/bits.h"
#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr uint64_t kMaxTableEntries = uint64_t{1} << 23;
constexpr size_t kCachedEntries = size_t{1} << 16;
constexpr size_t kLetters = 3;

bool is_identity(const Pauli& pauli) {
  return (pauli.x | pauli.z) == 0;
}

// An echelon basis: no row has the pivot of an earlier one.
class Span {
 public:
  bool add(const Pauli& pauli) {
    const Pauli row = reduced(pauli);
    if (is_identity(row)) return false;
    pivots_[size_] = row.x != 0 ? Pauli{row.x & -row.x, 0} : Pauli{0, row.z & -row.z};
    rows_[size_++] = row;
    return true;
  }

  // The remainder modulo the span. It is linear in the operator.
  Pauli reduced(Pauli pauli) const {
    for (size_t index = 0; index < size_; ++index) {
      const uint64_t used =
          -uint64_t{((pauli.x & pivots_[index].x) | (pauli.z & pivots_[index].z)) != 0};
      pauli = pauli ^ Pauli{rows_[index].x & used, rows_[index].z & used};
    }
    return pauli;
  }

 private:
  Pauli rows_[2 * kWordBits];
  Pauli pivots_[2 * kWordBits];
  size_t size_ = 0;
};

struct Error {
  uint64_t syndrome;
  uint64_t remainder_x;
  uint64_t remainder_z;
  uint64_t factors;  // A byte for each operator on one qubit: its number plus 1.

  Error times(const Error& single) const {
    return {syndrome ^ single.syndrome, remainder_x ^ single.remainder_x,
            remainder_z ^ single.remainder_z, factors << 8 | single.factors};
  }
  bool is_equivalent(const Error& other) const {
    return ((remainder_x ^ other.remainder_x) | (remainder_z ^ other.remainder_z)) == 0;
  }
  Pauli pauli() const {
    Pauli product;
    for (uint64_t left = factors; left != 0; left >>= 8) {
      const size_t single = left % 256 - 1;
      const uint64_t code = single % kLetters + 1;
      product = product ^ Pauli{(code & 1) << single / kLetters, code >> 1 << single / kLetters};
    }
    return product;
  }
};

// Open addressing. A small table is kept nearly empty, so that its branches can be predicted.
class SyndromeTable {
 public:
  size_t size() const { return size_; }

  void reserve(size_t count) {
    const int bits = std::bit_width(count * (count < kCachedEntries ? 8 : 2));
    shift_ = kWordBits - bits;
    slots_.resize(0);
    slots_.resize(size_t{1} << bits);
    std::memset(slots_.data(), 0, slots_.size() * sizeof(uint32_t));
    errors_.resize(count + 1);
    for (size_t index = 1; index <= size_; ++index) view().slot(errors_[index].syndrome) = index;
  }

  // Looks up `prefix` times each of `singles`, and with kEnter adds those of a new syndrome.
  // Returns the first product with an entry that is not equivalent, times that entry.
  template <bool kEnter>
  std::optional<Pauli> find_logical(const Error prefix, std::span<const Error> singles) {
    const View table = view();
    uint32_t size = size_;
    for (const Error& single : singles) {
      uint32_t& index = table.slot(prefix.syndrome ^ single.syndrome);
      if (index == 0) {
        if constexpr (kEnter) table.errors[index = ++size] = prefix.times(single);
      } else if (const Error error = prefix.times(single);
                 !error.is_equivalent(table.errors[index])) {
        return error.pauli() ^ table.errors[index].pauli();
      }
    }
    size_ = size;
    return std::nullopt;
  }

 private:
  // A copy of the members, which stores into the table cannot alias.
  struct View {
    Error* errors;
    uint32_t* slots;
    int shift;

    uint32_t& slot(uint64_t syndrome) const {
      size_t place = syndrome * 0x9e3779b97f4a7c15 >> shift;
      while (slots[place] != 0 && errors[slots[place]].syndrome != syndrome) {
        place = (place + 1) & (SIZE_MAX >> shift);
      }
      return slots[place];
    }
  };

  View view() { return {errors_.data(), slots_.data(), shift_}; }

  BigVector<Error> errors_;
  BigVector<uint32_t> slots_;
  uint32_t size_ = 0;
  int shift_ = 0;
};

class DistanceSearch {
 public:
  DistanceSearch(const Stabilizer& code, Meter& meter)
      : num_checks_(code.generators.size()), meter_(meter) {
    Span group;
    for (const Pauli& generator : code.generators) group.add(generator);
    const auto single = [&](const Pauli& pauli) {
      const Pauli remainder = group.reduced(pauli);
      Error error{0, remainder.x, remainder.z, 0};
      for (size_t check = 0; check < num_checks_; ++check) {
        const Pauli& generator = code.generators[check];
        error.syndrome |= uint64_t{((generator.z & pauli.x) | (generator.x & pauli.z)) != 0}
                          << check;
      }
      return error;
    };
    for (size_t qubit = 0; qubit < code.qubits; ++qubit) {
      Error* letters = &singles_[num_singles_];
      letters[0] = single({uint64_t{1} << qubit, 0});
      letters[1] = single({0, uint64_t{1} << qubit});
      letters[2] = letters[0].times(letters[1]);
      bool is_fixed = false;
      for (size_t letter = 0; letter < kLetters; ++letter) {
        letters[letter].factors = kLetters * qubit + letter + 1;
        is_fixed |= letters[letter].is_equivalent({});
      }
      // If one letter is in the group, it only adds weight, and the other two do not commute with
      // it.
      num_singles_ += is_fixed ? 0 : kLetters;
    }
  }

  Pauli run() {
    table_.reserve(1);
    const Error identity{};
    table_.find_logical<true>(identity, {&identity, 1});
    double num_errors = 1;
    for (size_t weight = 1; weight <= sizeof(Error::factors); ++weight) {
      if (extend<false>({}, 0, weight)) return *logical_;
      num_errors *= static_cast<double>(num_singles_ - kLetters * (weight - 1)) / weight;
      const double syndromes = low_bits(num_checks_) + 1.0;
      const double room = std::min(syndromes, table_.size() + num_errors + 1);
      if (room >= UINT32_MAX) break;
      meter_.require_room(room, kMaxTableEntries, "syndromes in the table");
      table_.reserve(room);
      if (extend<true>({}, 0, weight)) return *logical_;
    }
    throw Undecided("more syndromes than the limit of 2^32");
  }

 private:
  // Visits `prefix` times every operator on `weight` later qubits. True once one is logical.
  template <bool kEnter>
  bool extend(const Error prefix, size_t first, size_t weight) {
    const size_t end = num_singles_;
    if (weight > 1) {
      for (size_t single = first; single + kLetters * (weight - 1) < end; ++single) {
        const size_t next_qubit = (single / kLetters + 1) * kLetters;
        if (extend<kEnter>(prefix.times(singles_[single]), next_qubit, weight - 1)) return true;
      }
      return false;
    }
    meter_.spend((end - first) * (table_.size() > kCachedEntries ? 16 : 2));
    logical_ = table_.find_logical<kEnter>(prefix, {singles_ + first, singles_ + end});
    return logical_.has_value();
  }

  size_t num_singles_ = 0;
  size_t num_checks_;
  Meter& meter_;
  Error singles_[kLetters * kWordBits];
  SyndromeTable table_;
  std::optional<Pauli> logical_;
};

}  // namespace

Stabilizer read_stabilizer(const Table& table, size_t qubits, const Meter& meter) {
  if (table.size() == 0) reject("found no generators");
  SmallEntries entries;
  entries.read(table, 3, meter);
  const bool may_be_split = table.order == 0 && entries.largest() <= 1 && table.columns % 2 == 0;
  const bool split = may_be_split && table.columns != qubits;
  Stabilizer code{split ? table.columns / 2 : table.columns, std::vector<Pauli>(table.rows)};
  if (qubits != 0 && code.qubits != qubits) {
    reject("found ", code.qubits, " qubits, but wanted ", qubits);
  }
  if (code.qubits > kWordBits) throw Undecided(concat("more qubits than the limit of ", kWordBits));
  const std::vector<uint64_t> low = pack_bits(entries.data(), table.size(), 0, meter);
  const std::vector<uint64_t> high = pack_bits(entries.data(), table.size(), 1, meter);
  for (size_t row = 0, start = 0; row < table.rows; ++row, start += table.columns) {
    const uint64_t z =
        split ? bits_at(low.data(), start + code.qubits) : bits_at(high.data(), start);
    code.generators[row] = {bits_at(low.data(), start) & low_bits(code.qubits),
                            z & low_bits(code.qubits)};
  }
  return code;
}

void find_anticommuting(const Stabilizer& code, Violations& found, const Meter& meter) {
  with_best_kernel(meter, [&](auto) {
    for (size_t later = 1; later < code.generators.size(); ++later) {
      for (size_t earlier = 0; earlier < later; ++earlier) {
        const Pauli& one = code.generators[earlier];
        const Pauli& other = code.generators[later];
        const bool odd = std::popcount((one.x & other.z) ^ (one.z & other.x)) % 2;
        if (odd && found.add(earlier, later)) return;
      }
    }
  });
}

void find_dependent(const Stabilizer& code, Violations& found) {
  Span span;
  for (size_t index = 0; index < code.generators.size(); ++index) {
    if (!span.add(code.generators[index]) && found.add(index)) return;
  }
}

Pauli lightest_logical(const Stabilizer& code, Meter& meter) {
  return DistanceSearch(code, meter).run();
}

void add_support(const Pauli& pauli, Violations& found) {
  const uint64_t support = pauli.x | pauli.z;
  std::vector<int64_t> qubits;
  for_each_bit(&support, 1, [&](size_t qubit) { qubits.push_back(qubit); });
  found.add_range(qubits.data(), qubits.size());
}

size_t weight(const Pauli& pauli) {
  return std::popcount(pauli.x | pauli.z);
}

std::string spell_pauli(const Pauli& pauli, size_t qubits) {
  std::string text(qubits, 'I');
  for (size_t qubit = 0; qubit < qubits; ++qubit) {
    text[qubit] = "IXZY"[(pauli.x >> qubit & 1) + 2 * (pauli.z >> qubit & 1)];
  }
  return text;
}

}  // namespace tcsexam
