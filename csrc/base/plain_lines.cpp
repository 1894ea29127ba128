// Two passes, neither with a branch for each number. The first turns blocks of 64 bytes into masks
// with a bit for each byte, finds the first byte that is not plain, and copies the eight bytes that
// end with each number. The second converts those words, eight at a time.
#include "base/plain_lines.h"

#include <algorithm>

#include "base/cpu.h"

#if TCSEXAM_HAS_AVX2
#include <immintrin.h>
#endif

namespace tcsexam {
namespace {

constexpr size_t kWordBytes = 8;

#if TCSEXAM_HAS_AVX2

constexpr size_t kBlockBytes = 64;
constexpr size_t kWordsAtOnce = 8;
static_assert(kBlockBytes <= Text::kPaddingBytes);

struct Block {
  TCSEXAM_AVX2 explicit Block(const char* start)
      : low(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(start))),
        high(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(start) + 1)) {}

  TCSEXAM_AVX2 static uint64_t bits(__m256i low, __m256i high) {
    return uint64_t{static_cast<uint32_t>(_mm256_movemask_epi8(high))} << 32 |
           static_cast<uint32_t>(_mm256_movemask_epi8(low));
  }
  TCSEXAM_AVX2 uint64_t equal(char byte) const {
    const __m256i wanted = _mm256_set1_epi8(byte);
    return bits(_mm256_cmpeq_epi8(low, wanted), _mm256_cmpeq_epi8(high, wanted));
  }
  TCSEXAM_AVX2 uint64_t above(char byte) const {
    const __m256i bound = _mm256_set1_epi8(byte);
    return bits(_mm256_cmpgt_epi8(low, bound), _mm256_cmpgt_epi8(high, bound));
  }

  __m256i low, high;
};

// One mask over a sequence of blocks.
struct Stream {
  // Takes a block's mask, and returns where it was set `distance` bytes earlier.
  uint64_t delay(uint64_t mask, int distance = 1) {
    const uint64_t delayed = mask << distance | previous >> (kBlockBytes - distance);
    previous = mask;
    return delayed;
  }

  uint64_t previous = 0;
};

struct Marks {
  uint64_t number_ends;  // The byte after each number.
  uint64_t line_ends;
  uint64_t faults;
};

class Classifier {
 public:
  explicit Classifier(char letter) : letter_(letter) {}

  TCSEXAM_AVX2 Marks next(const Block& block) {
    const uint64_t digits = block.above('0' - 1) & ~block.above('9');
    const uint64_t signs = block.equal('-');
    const uint64_t blanks = block.equal(' ') | block.equal('\t') | block.equal('\r');
    const uint64_t line_ends = block.equal('\n');
    const uint64_t letters = letter_ != 0 ? block.equal(letter_) : 0;
    const uint64_t numbers = digits | signs;
    const uint64_t after_number = numbers_.delay(numbers);

    uint64_t faults = ~(numbers | blanks | line_ends | letters);
    faults |= (signs & after_number) | (signs_.delay(signs) & ~digits);
    // Where runs of so many characters end.
    const uint64_t two = numbers & after_number;
    const uint64_t three = two & twos_.delay(two);
    const uint64_t five = three & threes_.delay(three, 2);
    const uint64_t nine = five & fives_.delay(five, 4);
    faults |= nine;
    if (letter_ != 0) {
      faults |= (letters ^ line_ends_.delay(line_ends)) | (letters_.delay(letters) & ~blanks);
    }
    return {after_number & ~numbers, line_ends, faults};
  }

 private:
  char letter_;
  Stream numbers_, signs_, letters_, twos_, threes_, fives_;
  Stream line_ends_{~uint64_t{0}};  // The run begins a line.
};

// Writes `entry(bits)` for each set bit, from the lowest, with the bits below it cleared. It works
// in groups, so that the number of rounds can be predicted. Returns the end of the true entries.
template <int kGroup, typename Entry, typename Make>
[[gnu::always_inline]] TCSEXAM_AVX2 inline Entry* write_each(uint64_t bits, Entry* out,
                                                             Make entry) {
  Entry* const end = out + std::popcount(bits);
  do {
    for (int member = 0; member < kGroup; ++member, bits &= bits - 1) *out++ = entry(bits);
  } while (bits != 0);
  return end;
}

struct Run {
  size_t num_lines;
  const char* stop;  // After the last whole line.
};

// The zero bytes after the text are faults, so no block starts past its end.
TCSEXAM_AVX2 Run split(const char* start, size_t max_bytes, char letter, uint64_t* words,
                       uint16_t* ends) {
  Classifier classifier(letter);
  uint64_t* next_word = words;
  uint16_t* next_end = ends;
  const char* stop = start;
  for (const char* block = start; block != start + max_bytes; block += kBlockBytes) {
    const Marks marks = classifier.next(Block(block));
    const uint64_t line_ends = marks.line_ends & (marks.faults - 1) & ~marks.faults;
    const size_t num_before = next_word - words;
    next_end = write_each<6>(line_ends, next_end, [&](uint64_t bits) {
      return num_before + std::popcount(marks.number_ends & (bits ^ (bits - 1)));
    });
    next_word = write_each<6>(marks.number_ends, next_word, [&](uint64_t bits) {
      return load_digits(block + std::countr_zero(bits) - kWordBytes);
    });
    if (line_ends != 0) stop = block + std::bit_width(line_ends);
    if (marks.faults != 0) break;
  }
  return {static_cast<size_t>(next_end - ends), stop};
}

// For each of four words that end with a number, its upper and lower four digits, with its sign.
TCSEXAM_AVX2 __m256i halves_of(const uint64_t* words) {
  const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words));
  // Set from the last byte that is no digit down to the first.
  __m256i before = _mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(9));
  for (const int distance : {8, 16, 32}) before |= _mm256_srli_epi64(before, distance);
  const __m256i signs = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('-' ^ '0'));
  const __m256i own_sign = signs & ~_mm256_srli_epi64(before, 8);
  const __m256i is_positive = _mm256_cmpeq_epi64(own_sign, _mm256_setzero_si256());
  const __m256i pairs = _mm256_maddubs_epi16(bytes & ~before, _mm256_set1_epi16(1 << 8 | 10));
  const __m256i halves = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
  return _mm256_sign_epi32(halves, ~is_positive | _mm256_set1_epi32(1));
}

TCSEXAM_AVX2 void convert_words(const uint64_t* words, size_t count, int32_t* numbers) {
  constexpr int kSwapMiddleQuarters = 0b11'01'10'00;
  for (size_t index = 0; index < count; index += kWordsAtOnce) {
    const __m256i halves =
        _mm256_packs_epi32(halves_of(words + index), halves_of(words + index + kWordsAtOnce / 2));
    const __m256i values = _mm256_madd_epi16(halves, _mm256_set1_epi32(1 << 16 | 10'000));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(numbers + index),
                        _mm256_permute4x64_epi64(values, kSwapMiddleQuarters));
  }
}

#endif

}  // namespace

// These three look at every entry without a branch, so that they are vectorised.

bool NumberLines::all_have_width(uint16_t width) const {
  uint16_t differences = ends[0] ^ width;
  for (size_t line = 1; line < size(); ++line) differences |= (ends[line] - ends[line - 1]) ^ width;
  return differences == 0;
}

bool NumberLines::none_is_empty() const {
  uint16_t num_empty = ends[0] == 0;
  for (size_t line = 1; line < size(); ++line) num_empty += ends[line] == ends[line - 1];
  return num_empty == 0;
}

bool NumberLines::all_within(int64_t least, int64_t most) const {
  constexpr int64_t kBeyondEightDigits = 100'000'000;
  const int32_t low = std::clamp(least, -kBeyondEightDigits, kBeyondEightDigits);
  const int32_t high = std::clamp(most, -kBeyondEightDigits, kBeyondEightDigits);
  int32_t margins = 0;
  for (const int32_t number : numbers) margins |= (number - low) | (high - number);
  return margins >= 0;
}

// A number's word reaches back before it, so the text's first bytes are left to the scanner.
PlainLines::PlainLines(Scanner& in, char letter) : in_(in), letter_(letter) {
  const std::string_view bytes = in.text().bytes();
  next_try_ = bytes.data() + (use_avx2() ? kWordBytes : bytes.size() + 1);
}

bool PlainLines::convert() {
#if TCSEXAM_HAS_AVX2
  constexpr size_t kPauseBytes = 512;  // So that a file without plain lines is hardly slowed.
  const Run run = split(in_.position(), kRunBytes, letter_, words_.data(), ends_.data());
  if (run.num_lines > 0) {
    const size_t count = ends_[run.num_lines - 1];
    std::fill_n(words_.data() + count, kWordsAtOnce, 0);
    convert_words(words_.data(), count, numbers_.data());
    lines_ = {{numbers_.data(), count}, {ends_.data(), run.num_lines}};
    next_try_ = run.stop;
    return true;
  }
  next_try_ = in_.position() + std::min(kPauseBytes, in_.rest().size());
#endif
  return false;
}

}  // namespace tcsexam
