// Tables are large beside their circuits, so reading them is most of a check. A row is validated
// and packed in one pass; only if that fails is it looked at again to find the place.
#include "circuit/truth_table.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>
#include <vector>

#include "base/cpu.h"
#include "base/scanner.h"
#include "base/threads.h"
#include "circuit/exhaustive.h"

#if TCSEXAM_HAS_AVX2
#include <immintrin.h>
#endif

namespace tcsexam {
namespace {

constexpr size_t kWordBits = 64;
// About a millisecond, in the unit of ExhaustivePlan::work().
constexpr double kMinWorkPerThread = 1e7;

// A packer fills `row` from its end, and returns whether every character was 0 or 1.
using Packer = bool (*)(std::string_view digits, uint64_t* row);

bool pack_short(std::string_view digits, uint64_t* row) {
  *row = 0;
  for (const char digit : digits) *row = *row << 1 | (digit == '1');
  return digits.find_first_not_of("01") == digits.npos;
}

bool pack_portable(std::string_view digits, uint64_t* row) {
  constexpr uint64_t kGatherReversed = 0x8040201008040201;  // Byte i goes to bit 63 - i.
  const char* next = digits.data();
  uint64_t seen = 0;
  for (size_t word = digits.size() / kWordBits; word-- > 0;) {
    uint64_t packed = 0;
    for (size_t group = 0; group < kWordBits / 8; ++group, next += 8) {
      uint64_t bytes;
      std::memcpy(&bytes, next, sizeof bytes);
      bytes ^= '0' * kEachByte;
      seen |= bytes;
      packed = packed << 8 | bytes * kGatherReversed >> 56;
    }
    row[word] = packed;
  }
  return (seen & ~kEachByte) == 0;
}

#if TCSEXAM_HAS_AVX2
TCSEXAM_AVX2 bool pack_avx2(std::string_view digits, uint64_t* row) {
  // Reverses each group of eight bytes; a byte swap of the packed word then reverses the groups.
  const __m256i reverse = _mm256_set_epi64x(0x08090a0b0c0d0e0f, 0x0001020304050607,
                                            0x08090a0b0c0d0e0f, 0x0001020304050607);
  const auto* next = reinterpret_cast<const __m256i*>(digits.data());
  __m256i seen = _mm256_setzero_si256();
  for (size_t word = digits.size() / kWordBits; word-- > 0;) {
    uint64_t packed = 0;
    for (const unsigned shift : {0, 32}) {
      const __m256i bytes = _mm256_xor_si256(_mm256_loadu_si256(next++), _mm256_set1_epi8('0'));
      seen = _mm256_or_si256(seen, bytes);
      const __m256i top_bits = _mm256_slli_epi64(_mm256_shuffle_epi8(bytes, reverse), 7);
      packed |= uint64_t{static_cast<uint32_t>(_mm256_movemask_epi8(top_bits))} << shift;
    }
    row[word] = __builtin_bswap64(packed);
  }
  return _mm256_testz_si256(seen, _mm256_set1_epi8(~1));
}
#endif

Packer packer_for(size_t length) {
  if (length < kWordBits) return pack_short;
#if TCSEXAM_HAS_AVX2
  if (use_avx2()) return pack_avx2;
#endif
  return pack_portable;
}

// The length of the line at the scanner, without trailing blanks.
size_t line_length(const Scanner& scanner) {
  const std::string_view rest = scanner.rest();
  return rest.substr(0, rest.find('\n')).find_last_not_of(" \t\r\f\v") + 1;
}

// Rejects the line at the scanner. `wanted` says which length would be right.
[[noreturn]] void refuse_row(const Scanner& scanner, std::string_view wanted) {
  const std::string_view line = scanner.rest().substr(0, line_length(scanner));
  const size_t column = line.find_first_not_of("01");
  if (column != line.npos) {
    scanner.fail("found ", quote(line.substr(column, 1)), " in column ", column + 1,
                 ", wanted 0 or 1");
  }
  scanner.fail("found a row of length ", line.size(), ", wanted ", wanted);
}

std::optional<Mismatch> mismatch_in_block(const ExhaustiveSimulator& simulator, size_t first_word,
                                          size_t num_words, const TruthTable& table) {
  const size_t num_minterms = size_t{1} << table.num_inputs;
  const uint64_t used = ~uint64_t{0} >> (kWordBits - std::min(kWordBits, num_minterms));
  std::optional<Mismatch> first;
  for (size_t output = 0; output < table.num_outputs; ++output) {
    const OutputBlock found = simulator.output(output);
    const uint64_t* wanted = table.row(output) + first_word;
    const auto wrong_bits = [&](size_t word) { return (found[word] ^ wanted[word]) & used; };
    uint64_t any = 0;
    for (size_t word = 0; word < num_words; ++word) any |= wrong_bits(word);
    if (any == 0) continue;

    size_t word = 0;
    while (wrong_bits(word) == 0) ++word;
    const int bit = std::countr_zero(wrong_bits(word));
    const Mismatch mismatch{(first_word + word) * kWordBits + bit, output,
                            (wanted[word] >> bit & 1) != 0};
    if (!first || mismatch < *first) first = mismatch;
  }
  return first;
}

}  // namespace

TruthTable read_truth_table(const Text& text, uint32_t max_inputs, size_t max_outputs) {
  Scanner scanner(text, Layout::kLines);
  if (!scanner.next_line()) scanner.fail_wanting("a row of a truth table");
  const size_t length = line_length(scanner);
  if (length < 2 || length > size_t{1} << max_inputs || !std::has_single_bit(length)) {
    refuse_row(scanner, concat("2^n for n from 1 to ", max_inputs, " inputs"));
  }

  TruthTable table;
  table.num_inputs = std::countr_zero(length);
  table.words.resize(scanner.room_for(max_outputs, length) * table.row_words());
  const Packer pack = packer_for(length);
  for (; scanner.next_line(); ++table.num_outputs) {
    if (table.num_outputs == max_outputs) scanner.fail("more than ", max_outputs, " rows");
    const std::string_view digits = scanner.rest().substr(0, length);
    uint64_t* row = table.words.data() + table.num_outputs * table.row_words();
    if (digits.size() == length && pack(digits, row)) {
      scanner.seek(digits.data() + length);
      if (!scanner.has_token()) continue;
      scanner.seek(digits.data());
    }
    refuse_row(scanner, concat(length, " like the first"));
  }
  return table;
}

std::optional<Mismatch> first_mismatch(const Aig& aig, const TruthTable& table,
                                       const Control& control) {
  const ExhaustivePlan plan(aig);
  const auto num_parts = static_cast<size_t>(
      std::clamp<double>(plan.work() / kMinWorkPerThread, 1, control.threads()));
  std::vector<std::optional<Mismatch>> mismatches(num_parts);
  parallel_for(control, num_parts, [&](size_t part, unsigned) {
    ExhaustiveSimulator simulator(plan, control);
    const uint64_t end = plan.num_blocks() * (part + 1) / num_parts;
    uint64_t block = plan.num_blocks() * part / num_parts;
    for (; block < end && !mismatches[part]; ++block) {
      simulator.simulate(block);
      mismatches[part] =
          mismatch_in_block(simulator, block * plan.block_words(), plan.block_words(), table);
    }
  });
  for (const std::optional<Mismatch>& mismatch : mismatches) {
    if (mismatch) return mismatch;
  }
  return std::nullopt;
}

}  // namespace tcsexam
