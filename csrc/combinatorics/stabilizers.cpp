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
constexpr size_t kCheapEntries = size_t{1} << 13;
constexpr size_t kLetters = 3;

bool is_identity(const Pauli& pauli) {
  return (pauli.x | pauli.z) == 0;
}

// A reduced echelon basis: no row has the pivot of another.
class Span {
 public:
  bool add(const Pauli& pauli) {
    Pauli row = pauli;
    for (size_t index = 0; index < size_; ++index)
      row = row ^ if_meeting(pauli, pivots_[index], rows_[index]);
    if (is_identity(row)) return false;
    const Pauli pivot = row.x != 0 ? Pauli{row.x & -row.x, 0} : Pauli{0, row.z & -row.z};
    for (size_t index = 0; index < size_; ++index) {
      rows_[index] = rows_[index] ^ if_meeting(rows_[index], pivot, row);
    }
    pivots_[size_] = pivot;
    rows_[size_++] = row;
    return true;
  }

  // Takes X and Z on each qubit to their remainders modulo the span, which are linear in them.
  void reduce(Pauli* xs, Pauli* zs) const {
    for (size_t index = 0; index < size_; ++index) {
      const Pauli pivot = pivots_[index];
      Pauli& single = (pivot.x != 0 ? xs : zs)[std::countr_zero(pivot.x | pivot.z)];
      single = single ^ rows_[index];
    }
  }

 private:
  static Pauli if_meeting(const Pauli& pauli, const Pauli& pivot, const Pauli& row) {
    const uint64_t used = -uint64_t{((pauli.x & pivot.x) | (pauli.z & pivot.z)) != 0};
    return {row.x & used, row.z & used};
  }

  Pauli rows_[2 * kWordBits];
  Pauli pivots_[2 * kWordBits];
  size_t size_ = 0;
};

struct Error {
  uint64_t syndrome;
  uint64_t factors;  // A byte for each operator on one qubit: its number plus 1.

  Error times(const Error& single) const {
    return {syndrome ^ single.syndrome, factors << 8 | single.factors};
  }
  // The product of the factors, where `singles` gives each by its number.
  Pauli product(const Pauli* singles) const {
    Pauli result;
    for (uint64_t left = factors; left != 0; left >>= 8) result = result ^ singles[left % 256 - 1];
    return result;
  }
};

// X, Z and Y on each qubit, and their remainders modulo the group.
struct Singles {
  Pauli plain[kLetters * kWordBits];
  Pauli remainders[kLetters * kWordBits];

  bool are_equivalent(const Error& one, const Error& other) const {
    return is_identity(one.product(remainders) ^ other.product(remainders));
  }
};

// Open addressing. A small table is kept nearly empty, so that its branches can be predicted.
class SyndromeTable {
 public:
  size_t size() const { return size_; }

  // Keeps the first `kept` entries, and makes room for `count` in all.
  void rebuild(size_t kept, size_t count) {
    const int bits = std::bit_width(count * (count < kCachedEntries ? 8 : 2));
    size_ = kept;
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
  std::optional<Pauli> find_logical(const Error prefix, std::span<const Error> singles,
                                    const Singles& letters) {
    const View table = view();
    uint32_t size = size_;
    for (const Error& single : singles) {
      uint32_t& index = table.slot(prefix.syndrome ^ single.syndrome);
      if (index == 0) {
        if constexpr (kEnter) table.errors[index = ++size] = prefix.times(single);
      } else if (const Error error = prefix.times(single);
                 !letters.are_equivalent(error, table.errors[index])) {
        return error.product(letters.plain) ^ table.errors[index].product(letters.plain);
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
    Pauli xs[kWordBits];
    Pauli zs[kWordBits];
    for (size_t qubit = 0; qubit < code.qubits; ++qubit) {
      xs[qubit].x = zs[qubit].z = uint64_t{1} << qubit;
    }
    group.reduce(xs, zs);
    BitMatrix checks(num_checks_, 2 * kWordBits);
    for (size_t check = 0; check < num_checks_; ++check) {
      checks.row(check)[0] = code.generators[check].z;
      checks.row(check)[1] = code.generators[check].x;
    }
    const std::vector<uint64_t> syndromes = transposed(checks, meter).words;
    for (size_t qubit = 0; qubit < code.qubits; ++qubit) {
      const uint64_t bit = uint64_t{1} << qubit;
      bool is_fixed = false;
      for (size_t letter = 0; letter < kLetters; ++letter) {
        const size_t number = kLetters * qubit + letter;
        const bool has_x = letter != 1;
        const bool has_z = letter != 0;
        letters_.plain[number] = {has_x * bit, has_z * bit};
        letters_.remainders[number] = (has_x ? xs[qubit] : Pauli{}) ^ (has_z ? zs[qubit] : Pauli{});
        is_fixed |= is_identity(letters_.remainders[number]);
        singles_[num_singles_ + letter] = {
            has_x * syndromes[qubit] ^ has_z * syndromes[kWordBits + qubit], number + 1};
      }
      // If one letter is in the group, it only adds weight, and the other two do not commute with
      // it.
      num_singles_ += is_fixed ? 0 : kLetters;
    }
  }

  Pauli run() {
    table_.rebuild(0, 1);
    const Error identity{};
    table_.find_logical<true>(identity, {&identity, 1}, letters_);
    double num_errors = 1;
    for (size_t weight = 1; weight <= sizeof(Error::factors); ++weight) {
      num_errors *= static_cast<double>(num_singles_ - kLetters * (weight - 1)) / weight;
      const double syndromes = low_bits(num_checks_) + 1.0;
      const size_t num_lighter = table_.size();
      const double room = std::min(syndromes, num_lighter + num_errors + 1);
      // Entering finds all that looking up does, so a table that costs little is filled at once.
      const bool at_once = room <= kCheapEntries;
      if (!at_once && extend<false>({}, 0, weight)) return *logical_;
      if (room >= UINT32_MAX) break;
      meter_.require_room(room, kMaxTableEntries, "syndromes in the table");
      table_.rebuild(num_lighter, room);
      if (!extend<true>({}, 0, weight)) continue;
      const Pauli entered = *logical_;
      if (!at_once) return entered;
      table_.rebuild(num_lighter, num_lighter);
      return extend<false>({}, 0, weight) ? *logical_ : entered;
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
    logical_ = with_best_kernel(meter_, [&](auto) {
      return table_.find_logical<kEnter>(prefix, {singles_ + first, singles_ + end}, letters_);
    });
    return logical_.has_value();
  }

  size_t num_singles_ = 0;
  size_t num_checks_;
  Meter& meter_;
  Error singles_[kLetters * kWordBits];
  Singles letters_;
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
