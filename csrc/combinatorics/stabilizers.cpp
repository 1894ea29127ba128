// The distance is found by meeting in the middle. An operator of weight up to a + b is the product
// of one of weight up to a and one of weight up to b; it commutes with all generators just if the
// two have the same syndrome. A table holds the lightest operator of each syndrome, up to weight
// w - 1. Looking up all operators of weight w in it finds the logical ones of weight 2w - 1, and
// entering them finds those of weight 2w. One operator can stand for its syndrome, since any two
// that share one and did not end the search differ by an element of the group.
#include "combinatorics/stabilizers.h"

#include <optional>
#include <utility>

#include "combinatorics/bits.h"

namespace tcsexam {
namespace {

constexpr uint64_t kMaxTableEntries = uint64_t{1} << 23;
constexpr size_t kCachedEntries = size_t{1} << 16;
constexpr size_t kLetters = 3;

// An echelon basis: no row has the pivot of an earlier one.
class Span {
 public:
  bool contains(const Pauli& pauli) const { return is_identity(reduced(pauli)); }
  bool add(const Pauli& pauli) {
    const Pauli row = reduced(pauli);
    if (is_identity(row)) return false;
    pivots_[size_] = row.x != 0 ? Pauli{row.x & -row.x, 0} : Pauli{0, row.z & -row.z};
    rows_[size_++] = row;
    return true;
  }

 private:
  static bool is_identity(const Pauli& pauli) { return (pauli.x | pauli.z) == 0; }

  Pauli reduced(Pauli pauli) const {
    for (size_t index = 0; index < size_; ++index) {
      const uint64_t used =
          -uint64_t{((pauli.x & pivots_[index].x) | (pauli.z & pivots_[index].z)) != 0};
      pauli = pauli ^ Pauli{rows_[index].x & used, rows_[index].z & used};
    }
    return pauli;
  }

  Pauli rows_[2 * kWordBits];
  Pauli pivots_[2 * kWordBits];
  size_t size_ = 0;
};

struct Error {
  uint64_t syndrome;
  Pauli pauli;

  Error operator^(const Error& other) const {
    return {syndrome ^ other.syndrome, pauli ^ other.pauli};
  }
};

// Chained hashing, with several buckets to an entry so that most are empty.
class SyndromeTable {
 public:
  size_t size() const { return errors_.size(); }

  void reserve(size_t count) {
    constexpr size_t kBucketsPerEntry = 4;
    const int bits = std::bit_width(count * kBucketsPerEntry);
    shift_ = kWordBits - bits;
    heads_.assign(size_t{1} << bits, kNone);
    errors_.reserve(count);
    links_.resize(count);
    for (size_t index = 0; index < errors_.size(); ++index) link(index);
  }
  const Error* find(uint64_t syndrome) const {
    for (uint32_t index = heads_[bucket(syndrome)]; index != kNone; index = links_[index]) {
      if (errors_[index].syndrome == syndrome) return &errors_[index];
    }
    return nullptr;
  }
  void insert(const Error& error) {
    errors_.emplace_back() = error;
    link(errors_.size() - 1);
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  size_t bucket(uint64_t syndrome) const { return syndrome * 0x9e3779b97f4a7c15 >> shift_; }
  void link(size_t index) {
    links_[index] = std::exchange(heads_[bucket(errors_[index].syndrome)], index);
  }

  BigVector<Error> errors_;
  BigVector<uint32_t> heads_;
  BigVector<uint32_t> links_;
  int shift_ = 0;
};

class DistanceSearch {
 public:
  DistanceSearch(const Stabilizer& code, Meter& meter)
      : num_singles_(kLetters * code.qubits), num_checks_(code.generators.size()), meter_(meter) {
    for (const Pauli& generator : code.generators) group_.add(generator);
    for (size_t qubit = 0; qubit < code.qubits; ++qubit) {
      Error flip{0, {uint64_t{1} << qubit, 0}};
      Error phase{0, {0, uint64_t{1} << qubit}};
      for (size_t check = 0; check < num_checks_; ++check) {
        flip.syndrome |= (code.generators[check].z >> qubit & 1) << check;
        phase.syndrome |= (code.generators[check].x >> qubit & 1) << check;
      }
      singles_[kLetters * qubit] = flip;
      singles_[kLetters * qubit + 1] = phase;
      singles_[kLetters * qubit + 2] = flip ^ phase;
    }
  }

  Pauli run() {
    table_.reserve(1);
    table_.insert({});
    double num_errors = 1;
    for (size_t weight = 1;; ++weight) {
      if (extend<false>({}, 0, weight)) return logical_;
      num_errors *= static_cast<double>(num_singles_ - kLetters * (weight - 1)) / weight;
      const double syndromes = low_bits(num_checks_) + 1.0;
      const auto room = static_cast<uint64_t>(std::min(syndromes, table_.size() + num_errors + 1));
      meter_.require_room(room, kMaxTableEntries, "syndromes in the table");
      if (room >= UINT32_MAX) throw Undecided("more syndromes than the limit of 2^32");
      table_.reserve(room);
      if (extend<true>({}, 0, weight)) return logical_;
    }
  }

 private:
  // Visits `prefix` times every operator on `weight` later qubits. True once one is logical.
  template <bool kEnter>
  bool extend(const Error prefix, size_t first, size_t weight) {
    if (weight > 1) {
      for (size_t single = first; single + kLetters * (weight - 1) < num_singles_; ++single) {
        const size_t next_qubit = (single / kLetters + 1) * kLetters;
        if (extend<kEnter>(prefix ^ singles_[single], next_qubit, weight - 1)) return true;
      }
      return false;
    }
    meter_.spend((num_singles_ - first) * (table_.size() > kCachedEntries ? 16 : 2));
    for (size_t single = first; single < num_singles_; ++single) {
      const Error* known = table_.find(prefix.syndrome ^ singles_[single].syndrome);
      if (known != nullptr) {
        meter_.spend(num_checks_);
        logical_ = known->pauli ^ prefix.pauli ^ singles_[single].pauli;
        if (!group_.contains(logical_)) return true;
      } else if constexpr (kEnter) {
        table_.insert(prefix ^ singles_[single]);
      }
    }
    return false;
  }

  size_t num_singles_;
  size_t num_checks_;
  Meter& meter_;
  Error singles_[kLetters * kWordBits];
  Span group_;
  SyndromeTable table_;
  Pauli logical_;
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
