// Reading number by number is slow because each must end before the next is found. Here a block of
// bytes is classified first, and its numbers are then converted independently. Only blocks of ASCII
// digits and blanks are taken. All else, every error included, is left to Scanner::integer.
#include "base/integer_array.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace tcsexam {
namespace {

constexpr int kBlockBytes = 64;
constexpr int kWordBytes = 8;
constexpr uint64_t kEveryOtherByte = 0xaaaaaaaaaaaaaaaa;
// So many numbers are read singly after a block that could not be taken.
constexpr size_t kSingleReads = 12;
constexpr size_t kLeastForBlock = 5;
constexpr size_t kChunkNumbers = 1024;
static_assert(kBlockBytes <= Text::kPaddingBytes);

using Bytes = uint8_t __attribute__((vector_size(16)));
using Words = uint64_t __attribute__((vector_size(16)));

// A bit for each byte of the block that is a digit, or 0 if a byte is neither digit nor blank.
uint64_t digit_positions(const char* block) {
  constexpr uint64_t kTopBits = 0x8080808080808080;
  constexpr uint64_t kGatherTopBits = 0x0002040810204081;
  uint64_t positions = 0;
  Words known = ~Words{};
  for (size_t offset = 0; offset < kBlockBytes; offset += sizeof(Bytes)) {
    Bytes bytes;
    std::memcpy(&bytes, block + offset, sizeof bytes);
    const auto digits = std::bit_cast<Words>(bytes - '0' <= 9);
    known &= digits | std::bit_cast<Words>((bytes == ' ') | (bytes - '\t' <= '\r' - '\t'));
    positions |= ((digits[0] & kTopBits) * kGatherTopBits >> 56) << offset;
    positions |= ((digits[1] & kTopBits) * kGatherTopBits >> 56) << (offset + kWordBytes);
  }
  return ~(known[0] & known[1]) == 0 ? positions : 0;
}

// Converts numbers that end within the next block, and returns how many.
size_t read_block(Scanner& in, std::span<int64_t> values, int64_t least, int64_t most) {
  const char* block = in.position();
  const uint64_t digits = digit_positions(block);
  constexpr size_t kSingleDigits = kBlockBytes / 2 - 1;  // The block's last digit may go on.
  if (digits == kEveryOtherByte && values.size() >= kSingleDigits && least <= 0 && most >= 9) {
    for (size_t index = 0; index < kSingleDigits; ++index) {
      values[index] = block[2 * index + 1] - '0';
    }
    in.seek(block + 2 * kSingleDigits);
    return kSingleDigits;
  }

  size_t count = 0;
  int passed = 0;
  uint64_t starts = digits & ~(digits << 1);
  uint64_t ends = ~digits & digits << 1;
  for (; ends != 0 && count < values.size(); starts &= starts - 1, ends &= ends - 1) {
    const int start = std::countr_zero(starts);
    const int end = std::countr_zero(ends);
    if (end - start > kWordBytes) break;
    const int64_t value = value_of_digits(load_digits(block + start), end - start);
    if (value < least || value > most) break;
    values[count++] = value;
    passed = end;
  }
  in.seek(block + passed);
  return count;
}

}  // namespace

void read_integers(Scanner& in, std::span<int64_t> values, const char* what, int64_t least,
                   int64_t most) {
  while (!values.empty()) {
    size_t count = values.size() >= kLeastForBlock ? read_block(in, values, least, most) : 0;
    if (count == 0) {
      count = std::min(values.size(), kSingleReads);
      for (int64_t& value : values.first(count)) value = in.integer(what, least, most);
    }
    values = values.subspan(count);
  }
}

void IntegerArray::reserve(size_t count) {
  std::visit([=](auto& values) { values.reserve(count); }, storage_);
}

void IntegerArray::read(Scanner& in, uint64_t count, const char* what, int64_t least,
                        int64_t most) {
  if (std::visit([](const auto& values) { return values.empty(); }, storage_)) {
    reserve(in.room_for(count));
  }
  std::array<int64_t, kChunkNumbers> buffer;
  while (count > 0) {
    const std::span chunk(buffer.data(), std::min<uint64_t>(count, buffer.size()));
    read_integers(in, chunk, what, least, most);
    append(chunk);
    count -= chunk.size();
  }
}

template <typename Wider>
void IntegerArray::widen() {
  std::visit(
      [this]<typename Narrow>(const BigVector<Narrow>& narrow) {
        if constexpr (sizeof(Narrow) < sizeof(Wider)) {
          BigVector<Wider> wide;
          wide.reserve(narrow.capacity());
          wide.assign(narrow.begin(), narrow.end());
          storage_ = std::move(wide);
        }
      },
      storage_);
}

void IntegerArray::append(std::span<const int64_t> values) {
  int64_t magnitude_bits = 0;
  for (const int64_t value : values) magnitude_bits |= value ^ value >> 63;
  if (magnitude_bits > INT32_MAX) {
    widen<int64_t>();
  } else if (magnitude_bits > INT16_MAX) {
    widen<int32_t>();
  } else if (magnitude_bits > INT8_MAX) {
    widen<int16_t>();
  }
  std::visit(
      [=](auto& stored) {
        stored.resize(stored.size() + values.size());
        std::copy(values.begin(), values.end(), stored.end() - values.size());
      },
      storage_);
}

}  // namespace tcsexam
