// Follows the set of possible outputs through a network, as a list of cubes: vectors whose wires
// hold 0, 1 or "either", each "either" independent of the others. A comparator maps a cube to one
// cube, unless both its wires are open. Then the outputs 00, 01 and 11 are the two cubes (0, 0) and
// (either, 1). Those have two and one open wires fewer, so n wires never give more cubes than the
// Fibonacci number F(n + 1), whatever the network: 3.5 million for 32 wires.
//
// Good networks give far fewer, because outputs coincide. To profit from that, wires that have not
// yet met keep separate lists, comparators on different wires are taken in whichever order keeps
// the lists small, and repeats are dropped. Once the lists would grow large, their product is
// streamed through the remaining comparators in blocks that fit the cache.
#include <utility>

#include "base/big_vector.h"
#include "combinatorics/bits.h"
#include "combinatorics/comparators.h"
#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kLargestMerge = size_t{1} << 15;
constexpr size_t kBlockCubes = 1024;
constexpr size_t kGroupCubes = 64;

// A cube is its least and its greatest vector.
template <typename Word>
struct Cubes {
  BigVector<Word> low;
  BigVector<Word> high;

  size_t size() const { return low.size(); }
  void resize(size_t count) {
    low.resize(count);
    high.resize(count);
  }

  // Appends the product of the cube (`one_low`, `one_high`) with `others`, which use other wires.
  void append_product(Word one_low, Word one_high, const Cubes& others) {
    const size_t start = size();
    resize(start + others.size());
    for (size_t index = 0; index < others.size(); ++index) {
      low[start + index] = one_low | others.low[index];
      high[start + index] = one_high | others.high[index];
    }
  }

  Cubes take_half() {
    const size_t kept = size() / 2;
    Cubes half{{low.begin() + kept, low.end()}, {high.begin() + kept, high.end()}};
    resize(kept);
    return half;
  }

  // Best effort: a repeat stays if another cube took its slot in between.
  void drop_repeats() {
    const int bits = std::bit_width(4 * size());
    std::vector<uint32_t> slots(size_t{1} << bits);
    size_t kept = 1;
    for (size_t index = 1; index < size(); ++index) {
      const Word least = low[index];
      const Word most = high[index];
      const uint64_t hash = (least * uint64_t{0x9e3779b97f4a7c15} + most) * 0xbf58476d1ce4e5b9;
      uint32_t& slot = slots[hash >> (kWordBits - bits)];
      const bool is_new = (low[slot] != least) | (high[slot] != most);
      low[kept] = least;
      high[kept] = most;
      slot = is_new ? kept : slot;
      kept += is_new;
    }
    resize(kept);
  }

  void apply(Pair comparator, Meter& meter) {
    const Word lower = Word{1} << comparator.first;
    const Word both = lower | Word{1} << comparator.second;
    const size_t count = size();
    meter.spend(8 + count * sizeof(Word) / 16);
    for (size_t first = 0; first < count; first += kGroupCubes) {
      const size_t length = std::min(kGroupCubes, count - first);
      if (exchange(&low[first], &high[first], length, lower, both)) {
        split(first, length, lower, both);
      }
    }
  }

  // Leaves a cube with both wires open as it is, and returns whether there is one.
  static bool exchange(Word* __restrict least, Word* __restrict most, size_t count, Word lower,
                       Word both) {
    Word any_open = 0;
#pragma GCC unroll 1
    for (size_t index = 0; index < count; ++index) {
      const Word from = least[index] & both;
      const Word to = most[index] & both;
      any_open |= -Word{(from ^ to) == both};
      least[index] ^= -Word{from == lower} & both;
      most[index] ^= -Word{to == lower} & both;
    }
    return any_open != 0;
  }

  [[gnu::noinline]] void split(size_t first, size_t count, Word lower, Word both) {
    size_t end = size();
    resize(end + count);
    for (size_t index = first; index < first + count; ++index) {
      const bool open = ((low[index] ^ high[index]) & both) == both;
      low[end] = low[index] | (both ^ lower);
      high[end] = high[index];
      end += open;
      high[index] &= ~(-Word{open} & both);
    }
    resize(end);
  }

  // No wire that can hold 1 may lie just below one that can hold 0.
  bool all_sorted(size_t wires) const {
    Word disorder = 0;
    for (size_t index = 0; index < size(); ++index) disorder |= high[index] & ~(low[index] >> 1);
    return (disorder & low_bits(wires - 1)) == 0;
  }
};

template <typename Word>
class OutputSets {
 public:
  OutputSets(const Network& network, uint64_t free, uint64_t ones, Meter& meter)
      : wires_(network.wires), waiting_(network.comparators), lists_(wires_), meter_(meter) {
    for (size_t wire = 0; wire < wires_; ++wire) {
      const Word bit = Word{1} << wire;
      list_of_[wire] = wire;
      lists_[wire].resize(1);
      lists_[wire].low[0] = ones & ~free & bit;
      lists_[wire].high[0] = (ones | free) & bit;
    }
  }

  bool all_sorted() {
    while (apply_within_lists() && merge_smallest()) continue;
    std::erase_if(lists_, [](const Cubes<Word>& list) { return list.size() == 0; });
    std::sort(lists_.begin(), lists_.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
    return stream(0, 0, 0) && flush();
  }

 private:
  void apply(Cubes<Word>& cubes, Pair comparator) {
    with_best_kernel(meter_, [&](auto) { cubes.apply(comparator, meter_); });
  }

  size_t product_size(Pair comparator) const {
    return lists_[list_of_[comparator.first]].size() * lists_[list_of_[comparator.second]].size();
  }

  // Applies every comparator that waits for no other and stays within a list, and notes those that
  // would join two. Returns whether there are any.
  bool apply_within_lists() {
    meter_.spend(2 * waiting_.size());
    joining_.clear();
    uint64_t blocked = 0;
    uint64_t changed = 0;
    size_t kept = 0;
    for (const Pair comparator : waiting_) {
      const uint64_t wires = uint64_t{1} << comparator.first | uint64_t{1} << comparator.second;
      const size_t list = list_of_[comparator.first];
      if ((wires & blocked) == 0) {
        if (list != list_of_[comparator.second]) {
          joining_.push_back(comparator);
        } else if (lists_[list].size() <= 2 * kLargestMerge) {
          apply(lists_[list], comparator);
          changed |= uint64_t{1} << list;
          continue;
        }
      }
      blocked |= wires;
      waiting_[kept++] = comparator;
    }
    waiting_.resize(kept);
    for_each_bit(&changed, !joining_.empty(), [&](size_t list) {
      if (lists_[list].size() > kFewCubes) lists_[list].drop_repeats();
    });
    return !joining_.empty();
  }

  // Merges disjoint pairs of lists, of about the least product. False if that is too large.
  bool merge_smallest() {
    size_t least = SIZE_MAX;
    for (const Pair comparator : joining_) least = std::min(least, product_size(comparator));
    if (least > kLargestMerge) return false;
    for (const Pair comparator : joining_) {
      const uint8_t into = list_of_[comparator.first];
      const uint8_t from = list_of_[comparator.second];
      if (into == from || product_size(comparator) > least) continue;
      Cubes<Word>& one = lists_[into];
      product_.resize(product_size(comparator));
      product_.resize(0);
      for (size_t index = 0; index < one.size(); ++index) {
        product_.append_product(one.low[index], one.high[index], lists_[from]);
      }
      std::swap(one, product_);
      lists_[from].resize(0);
      std::replace(list_of_, list_of_ + kWordBits, from, into);
    }
    return true;
  }

  bool stream(size_t list, Word low, Word high) {
    const Cubes<Word>& cubes = lists_[list];
    if (list + 1 == lists_.size()) {
      product_.resize(pending_);
      product_.append_product(low, high, cubes);
      pending_ = product_.size();
      return pending_ < kBlockCubes || flush();
    }
    for (size_t index = 0; index < cubes.size(); ++index) {
      if (!stream(list + 1, low | cubes.low[index], high | cubes.high[index])) return false;
    }
    return true;
  }

  bool flush() {
    product_.resize(std::exchange(pending_, 0));
    return finish(product_, 0);
  }

  bool finish(Cubes<Word>& cubes, size_t position) {
    for (; position < waiting_.size(); ++position) {
      while (cubes.size() > 2 * kBlockCubes) {
        Cubes<Word> half = cubes.take_half();
        if (!finish(half, position)) return false;
      }
      apply(cubes, waiting_[position]);
    }
    meter_.spend(cubes.size());
    return cubes.all_sorted(wires_);
  }

  static constexpr size_t kFewCubes = 8;

  size_t wires_;
  std::vector<Pair> waiting_;
  std::vector<Pair> joining_;
  std::vector<Cubes<Word>> lists_;
  uint8_t list_of_[kWordBits] = {};
  Cubes<Word> product_;
  size_t pending_ = 0;  // Cubes of product_ that are yet to be streamed.
  Meter& meter_;
};

}  // namespace

bool sorts_all(const Network& network, uint64_t free, uint64_t ones, Meter& meter) {
  if (network.wires <= 32) return OutputSets<uint32_t>(network, free, ones, meter).all_sorted();
  return OutputSets<uint64_t>(network, free, ones, meter).all_sorted();
}

}  // namespace tcsexam
