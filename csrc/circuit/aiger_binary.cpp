// Binary AIGER. Inputs and the gates' own literals are implicit. A gate is two differences, from
// its own literal to its larger fan-in and from there to the smaller, in groups of seven bits.
#include <algorithm>

#include "circuit/aiger.h"

namespace tcsexam {
namespace {

constexpr unsigned kGroupBits = 7;
constexpr uint8_t kMoreGroups = 0x80;
constexpr unsigned kMaxGroups = 10;
constexpr size_t kMinGateBytes = 2;

// Inputs take no room in the file, yet every user of a circuit allocates for them. Beyond this
// many, the file must have a byte for each.
constexpr size_t kFreeInputs = size_t{1} << 20;

class GateDecoder {
 public:
  GateDecoder(const Scanner& scanner, const AigerHeader& header)
      : text_(scanner.text()),
        header_(header),
        cursor_(scanner.position()),
        end_(cursor_ + scanner.rest().size()) {}

  Gate read(uint32_t index) {
    const Literal own = literal_of(header_.num_inputs + header_.num_latches + 1 + index);
    const Literal left = own - difference(index, 1, own);
    return {left, left - difference(index, 0, left)};
  }
  const char* position() const { return cursor_; }

 private:
  uint32_t difference(uint32_t index, uint32_t least, uint32_t most) {
    const char* start = cursor_;
    Int128 value = 0;
    for (unsigned group = 0; group < kMaxGroups; ++group) {
      if (cursor_ == end_) fail(cursor_, index, "the file ends too early");
      const auto byte = static_cast<uint8_t>(*cursor_++);
      value |= Int128{byte & (kMoreGroups - 1)} << (group * kGroupBits);
      if (byte & kMoreGroups) continue;
      if (value < least || value > most) {
        fail(start, index, "found the difference ", value, ", wanted ", least, " to ", most,
             " for a fan-in that precedes the gate");
      }
      return static_cast<uint32_t>(value);
    }
    fail(start, index, "a number is longer than ", kMaxGroups, " bytes");
  }

  template <typename... Parts>
  [[noreturn]] void fail(const char* position, uint32_t index, const Parts&... parts) const {
    reject(text_.name(), ", byte ", position - text_.bytes().data(), ", gate ", index + 1, " of ",
           header_.num_gates, ": ", parts...);
  }

  const Text& text_;
  const AigerHeader& header_;
  const char* cursor_;
  const char* end_;
};

void append_difference(std::string& file, uint32_t value) {
  for (; value >= kMoreGroups; value >>= kGroupBits) file += static_cast<char>(value | kMoreGroups);
  file += static_cast<char>(value);
}

void append_symbols(std::string& file, char kind, const std::vector<std::string>& names) {
  for (size_t port = 0; port < names.size(); ++port) {
    if (!names[port].empty()) file += concat(kind, port, ' ', names[port], '\n');
  }
}

}  // namespace

Aig read_binary_aiger_body(Scanner& scanner, const AigerHeader& header) {
  const Text& text = scanner.text();
  if (text.was_tidied()) {
    reject(text.name(),
           ", line 1: binary AIGER with a byte-order mark or CR line ends was saved as text, which "
           "damages it");
  }
  const size_t max_inputs = std::max(kFreeInputs, text.bytes().size());
  if (header.num_inputs > max_inputs) {
    reject(text.name(), ", line 1: found ", header.num_inputs, " inputs, but the limit for a file ",
           "of this size is ", max_inputs);
  }

  Aig aig;
  aig.num_inputs = header.num_inputs + header.num_latches;
  aig.outputs.reserve(scanner.room_for(header.num_outputs));
  for (uint32_t latch = 0; latch < header.num_latches; ++latch) {
    aig.outputs.push_back(
        static_cast<Literal>(scanner.integer("a latch's next state", 0, header.max_literal())));
    end_latch_line(scanner, literal_of(1 + header.num_inputs + latch));
  }
  for (uint32_t output = 0; output < header.num_outputs; ++output) {
    aig.outputs.push_back(
        static_cast<Literal>(scanner.integer("an output literal", 0, header.max_literal())));
    scanner.end_line();
  }
  std::ranges::rotate(aig.outputs, aig.outputs.begin() + header.num_latches);

  aig.gates.reserve(scanner.room_for(header.num_gates, kMinGateBytes));
  GateDecoder decoder(scanner, header);
  for (uint32_t index = 0; index < header.num_gates; ++index) {
    aig.gates.push_back(decoder.read(index));
  }
  scanner.seek(decoder.position());
  return aig;
}

std::string write_aiger(const Aig& aig) {
  std::string file = concat("aig ", aig.num_nodes() - 1, ' ', aig.num_inputs, " 0 ",
                            aig.outputs.size(), ' ', aig.gates.size(), '\n');
  for (const Literal output : aig.outputs) file += concat(output, '\n');
  uint32_t node = aig.first_gate();
  for (const Gate& gate : aig.gates) {
    const auto [smaller, larger] = std::minmax(gate.left, gate.right);
    append_difference(file, literal_of(node++) - larger);
    append_difference(file, larger - smaller);
  }
  append_symbols(file, 'i', aig.input_names);
  append_symbols(file, 'o', aig.output_names);
  return file;
}

}  // namespace tcsexam
