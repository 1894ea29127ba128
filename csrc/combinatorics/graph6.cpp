#include "combinatorics/graph6.h"

#include <array>

#include "base/error.h"

namespace tcsexam {
namespace {

constexpr uint8_t kFirstLetter = '?';
constexpr uint8_t kLastLetter = '~';
constexpr size_t kLetterBits = 6;

// A letter holds its first bit highest, and our words hold it lowest.
constexpr auto kReversed = [] {
  std::array<uint8_t, 1 << kLetterBits> table{};
  for (size_t value = 0; value < table.size(); ++value) {
    for (size_t bit = 0; bit < kLetterBits; ++bit) {
      table[value] |= (value >> bit & 1) << (kLetterBits - 1 - bit);
    }
  }
  return table;
}();

void require_alphabet(std::string_view text) {
  uint8_t largest = 0;
  for (const char letter : text) largest = std::max<uint8_t>(largest, letter - kFirstLetter);
  if (largest <= kLastLetter - kFirstLetter) return;
  for (const char& letter : text) {
    if (static_cast<uint8_t>(letter - kFirstLetter) > kLastLetter - kFirstLetter) {
      reject("found ", quote({&letter, 1}), ", which is no letter of graph6 or sparse6");
    }
  }
}

// One letter; or a tilde and three; or two tildes and six.
size_t take_order(std::string_view& text) {
  const size_t tildes = text.starts_with("~~") ? 2 : text.starts_with('~');
  const size_t letters = tildes == 0 ? 1 : 3 * tildes;
  if (text.size() < tildes + letters) reject("the line ends within the number of vertices");
  size_t order = 0;
  for (const char letter : text.substr(tildes, letters)) {
    order = order << kLetterBits | (letter - kFirstLetter);
  }
  text.remove_prefix(tildes + letters);
  return order;
}

}  // namespace

GraphLine parse_graph_line(std::string_view line) {
  const bool sparse = line.starts_with(':');
  line.remove_prefix(sparse);
  require_alphabet(line);
  const size_t order = take_order(line);
  const Int128 letters = (Int128{order} * (Int128{order} - 1) / 2 + kLetterBits - 1) / kLetterBits;
  if (!sparse && letters != line.size()) {
    reject("a graph6 line for ", order, " vertices has ", letters,
           " letters after that number, but this one has ", line.size());
  }
  return {sparse, order, line};
}

BitMatrix decode_graph6(const GraphLine& line, const Meter& meter) {
  std::vector<uint64_t> flat(words_for(line.body.size() * kLetterBits) + 2);
  uint64_t* next_word = flat.data();
  uint64_t pending = 0;
  size_t filled = 0;
  for (const char letter : line.body) {
    const uint64_t bits = kReversed[letter - kFirstLetter];
    pending |= bits << filled;
    filled += kLetterBits;
    if (filled >= kWordBits) {
      *next_word++ = pending;
      filled -= kWordBits;
      pending = bits >> (kLetterBits - filled);
    }
  }
  *next_word = pending;

  BitMatrix lower(line.order, line.order);
  for (size_t vertex = 0, start = 0; vertex < line.order; start += vertex++) {
    uint64_t* row = lower.row(vertex);
    for (size_t done = 0; done < vertex; done += kWordBits) {
      *row++ = bits_at(flat.data(), start + done) & low_bits(vertex - done);
    }
  }
  BitMatrix graph = transposed(lower, meter);
  for (size_t index = 0; index < graph.words.size(); ++index) {
    graph.words[index] |= lower.words[index];
  }
  return graph;
}

// Each item is a bit that steps the current vertex, and then a vertex: a greater one becomes the
// current one, and any other is joined to it. The padding is an incomplete or out-of-range item.
BigVector<int64_t> decode_sparse6(const GraphLine& line) {
  const size_t width = line.order <= 1 ? 0 : std::bit_width(line.order - 1);
  BigVector<int64_t> ends(2 * (line.body.size() * kLetterBits / (width + 1) + 1));
  size_t num_ends = 0;
  uint64_t pending = 0;
  size_t filled = 0;
  size_t current = 0;
  for (const char letter : line.body) {
    pending = pending << kLetterBits | (letter - kFirstLetter);
    for (filled += kLetterBits; filled > width;) {
      filled -= width + 1;
      current += pending >> (filled + width) & 1;
      const size_t other = pending >> filled & low_bits(width);
      ends[num_ends] = other;
      ends[num_ends + 1] = current;
      num_ends += 2 * (other <= current && current < line.order);
      current = std::max(current, other);
    }
  }
  ends.resize(num_ends);
  return ends;
}

}  // namespace tcsexam
