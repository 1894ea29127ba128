// Each bit of the colours is a string of its own. For one step, 512 starts are tried at once: a
// start is cleared when some later term differs from it in some string. Each string is kept in
// eight copies, shifted by 0 to 7 bits, so that any shift is a load at a byte's address.
#include "combinatorics/progressions.h"

#include <array>

#include "base/big_vector.h"
#include "combinatorics/bits.h"
#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kLaneBits = kBitLaneWords * kWordBits;
constexpr size_t kBlocksAtOnce = 2;
constexpr size_t kStartsAtOnce = kBlocksAtOnce * kLaneBits;
constexpr size_t kBlockBytes = kStartsAtOnce / 8;

// Row r has 512 + r zeros, and then ones.
constexpr auto kRamps = [] {
  std::array<std::array<uint8_t, 2 * kBlockBytes>, 8> ramps{};
  for (size_t shift = 0; shift < ramps.size(); ++shift) {
    std::fill(ramps[shift].begin() + kBlockBytes, ramps[shift].end(), UINT8_MAX);
    ramps[shift][kBlockBytes] <<= shift;
  }
  return ramps;
}();

class ShiftedPlanes {
 public:
  ShiftedPlanes(const uint8_t* colours, size_t length, size_t num_planes, const Meter& meter)
      : copy_words_(words_for(length + kStartsAtOnce) + 1), words_(num_planes * 8 * copy_words_) {
    for (size_t plane = 0; plane < num_planes; ++plane) {
      std::vector<uint64_t> bits = pack_bits(colours, length, plane, meter);
      bits.resize(copy_words_ + 1);
      for (size_t shift = 0; shift < 8; ++shift) {
        uint64_t* copy = &words_[(plane * 8 + shift) * copy_words_];
        for (size_t word = 0; word < copy_words_; ++word) {
          copy[word] = bits[word] >> shift | bits[word + 1] << 1 << (kWordBits - 1 - shift);
        }
      }
    }
  }

  const char* from(size_t plane, size_t position) const {
    const uint64_t* copy = &words_[(plane * 8 + position % 8) * copy_words_];
    return reinterpret_cast<const char*>(copy) + position / 8;
  }

 private:
  size_t copy_words_;
  BigVector<uint64_t> words_;
};

// Sets the bit of each start from `first` on whose progression has two colours.
void mark_mixed(const char* const* strings, size_t num_planes, size_t terms, size_t first,
                BitLanes (&mixed)[kBlocksAtOnce]) {
  using Window = Unaligned<BitLanes>;
  BitLanes left = {};
  BitLanes right = {};
  for (size_t plane = 0; plane < num_planes; ++plane, strings += terms) {
    const Window* heads = &Window::at(strings[0] + first / 8);
    for (size_t term = 1; term < terms; ++term) {
      const Window* later = &Window::at(strings[term] + first / 8);
      left |= later[0].lanes ^ heads[0].lanes;
      right |= later[1].lanes ^ heads[1].lanes;
    }
  }
  mixed[0] = left;
  mixed[1] = right;
}

// Vectors that are set from bit `count` on, which stands for no start.
const Unaligned<BitLanes>* ramp_from(size_t count) {
  return &Unaligned<BitLanes>::at(&kRamps[count % 8][kBlockBytes - count / 8]);
}

void mark_from(size_t count, BitLanes (&mixed)[kBlocksAtOnce]) {
  for (size_t block = 0; block < kBlocksAtOnce; ++block) {
    mixed[block] |= ramp_from(count)[block].lanes;
  }
}

bool add_unmixed(const BitLanes (&mixed)[kBlocksAtOnce], size_t first, size_t step,
                 Violations& found) {
  for (size_t word = 0; word < kBlocksAtOnce * kBitLaneWords; ++word) {
    const uint64_t plain = ~mixed[word / kBitLaneWords][word % kBitLaneWords];
    if (plain != 0) {
      found.add(first + std::countr_zero(plain), step);
      if (found.add_unnamed(std::popcount(plain) - 1)) return true;
    }
    first += kWordBits;
  }
  return false;
}

// The least step of a progression of one colour, or else one that is too long for any. This is for
// two colours and few terms, whose strings' addresses then all stay in registers.
template <size_t kTerms>
size_t least_step(const ShiftedPlanes& planes, size_t length, Meter& meter) {
  using Window = Unaligned<BitLanes>;
  return with_best_kernel(meter, [&](auto) {
    size_t step = 1;
    for (; step * (kTerms - 1) < length; ++step) {
      const size_t num_starts = length - step * (kTerms - 1);
      const size_t last = num_starts / kLaneBits;
      meter.spend(kTerms * (1 + last));
      const Window* strings[kTerms];
      for (size_t term = 0; term < kTerms; ++term) {
        strings[term] = &Window::at(planes.from(0, term * step));
      }
      const auto mark = [&](size_t block, BitLanes& mixed) {
        for (size_t term = 1; term < kTerms; ++term) {
          mixed |= strings[term][block].lanes ^ strings[0][block].lanes;
        }
      };
      BitLanes always = ramp_from(num_starts % kLaneBits)->lanes;
      mark(last, always);
      for (size_t block = 0; block < last; ++block) {
        BitLanes mixed = {};
        mark(block, mixed);
        always &= mixed;
      }
      if (any_bit(~always)) break;
    }
    return step;
  });
}

constexpr size_t kLeastUnrolledTerms = 4;
constexpr std::array kUnrolled = {least_step<4>, least_step<5>, least_step<6>, least_step<7>,
                                  least_step<8>, least_step<9>, least_step<10>};

}  // namespace

void find_progressions(const uint8_t* colours, size_t length, uint8_t largest, size_t terms,
                       Violations& found, Meter& meter) {
  if (terms > length) return;
  const size_t num_planes = std::max<size_t>(1, std::bit_width(largest));
  const ShiftedPlanes planes(colours, length, num_planes, meter);
  BigVector<const char*> strings(num_planes * terms);
  const bool unrolled = num_planes == 1 && terms - kLeastUnrolledTerms < kUnrolled.size();
  const size_t first_step =
      unrolled ? kUnrolled[terms - kLeastUnrolledTerms](planes, length, meter) : 1;
  with_best_kernel(meter, [&](auto) {
    for (size_t step = first_step; step * (terms - 1) < length; ++step) {
      const size_t num_starts = length - step * (terms - 1);
      meter.spend(strings.size() * (1 + num_starts / kLaneBits));
      for (size_t plane = 0; plane < num_planes; ++plane) {
#pragma GCC unroll 1
        for (size_t term = 0; term < terms; ++term) {
          strings[plane * terms + term] = planes.from(plane, term * step);
        }
      }
      for (size_t first = 0; first < num_starts; first += kStartsAtOnce) {
        BitLanes mixed[kBlocksAtOnce];
        mark_mixed(strings.data(), num_planes, terms, first, mixed);
        if (first + kStartsAtOnce > num_starts) mark_from(num_starts - first, mixed);
        if (!any_bit(~(mixed[0] & mixed[1]))) continue;
        if (add_unmixed(mixed, first, step, found)) return;
      }
    }
  });
}

}  // namespace tcsexam
