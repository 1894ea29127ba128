// Structural hashing: fold constants, merge gates with equal fan-ins, and drop unused gates.
#include <cstdint>
#include <fstream>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

struct Circuit {
  unsigned num_inputs = 0;
  std::vector<std::pair<unsigned, unsigned>> gates;  // The larger fan-in comes first.
  std::vector<unsigned> outputs;

  unsigned num_nodes() const { return 1 + num_inputs + gates.size(); }
};

unsigned read_number(std::istream& in) {
  unsigned number = 0;
  for (unsigned shift = 0; in; shift += 7) {
    const uint64_t byte = in.get();
    if (shift < 32) number |= (byte & 0x7f) << shift;
    if (byte < 0x80) break;
  }
  return number;
}

void write_number(std::ostream& out, unsigned number) {
  for (; number >= 0x80; number >>= 7) out.put(static_cast<char>(number | 0x80));
  out.put(static_cast<char>(number));
}

Circuit read(std::istream& in) {
  Circuit circuit;
  std::string ignored;
  unsigned num_outputs = 0;
  unsigned num_gates = 0;
  in >> ignored >> ignored >> circuit.num_inputs >> ignored >> num_outputs >> num_gates;
  std::getline(in, ignored);
  circuit.outputs.resize(num_outputs);
  for (unsigned& output : circuit.outputs) std::getline(in >> output, ignored);
  while (circuit.gates.size() < num_gates) {
    const unsigned larger = 2 * circuit.num_nodes() - read_number(in);
    circuit.gates.emplace_back(larger, larger - read_number(in));
  }
  return circuit;
}

void write(std::ostream& out, const Circuit& circuit) {
  out << "aig " << circuit.num_nodes() - 1 << ' ' << circuit.num_inputs << " 0 "
      << circuit.outputs.size() << ' ' << circuit.gates.size() << '\n';
  for (const unsigned output : circuit.outputs) out << output << '\n';
  unsigned own = 2 * circuit.num_inputs;
  for (const auto& [larger, smaller] : circuit.gates) {
    own += 2;
    write_number(out, own - larger);
    write_number(out, larger - smaller);
  }
}

std::vector<bool> used_nodes(const Circuit& circuit) {
  std::vector<bool> used(circuit.num_nodes());
  for (const unsigned output : circuit.outputs) used[output / 2] = true;
  for (unsigned node = circuit.num_nodes() - 1; node > circuit.num_inputs; --node) {
    const auto [larger, smaller] = circuit.gates[node - circuit.num_inputs - 1];
    if (used[node]) used[larger / 2] = used[smaller / 2] = true;
  }
  return used;
}

Circuit hashed(const Circuit& old) {
  Circuit circuit{old.num_inputs, {}, {}};
  std::unordered_map<uint64_t, unsigned> known;
  const auto both = [&](unsigned a, unsigned b) {
    if (a < b) std::swap(a, b);
    if (b == 0 || a == (b ^ 1)) return 0u;
    if (b == 1 || a == b) return a;
    const auto [entry, is_new] = known.emplace(uint64_t{a} << 32 | b, 2 * circuit.num_nodes());
    if (is_new) circuit.gates.emplace_back(a, b);
    return entry->second;
  };

  const std::vector<bool> used = used_nodes(old);
  std::vector<unsigned> images;
  const auto image = [&](unsigned literal) { return images[literal / 2] ^ (literal & 1); };
  for (unsigned node = 0; node <= old.num_inputs; ++node) images.push_back(2 * node);
  for (const auto& [larger, smaller] : old.gates) {
    images.push_back(used[images.size()] ? both(image(larger), image(smaller)) : 0);
  }
  for (const unsigned output : old.outputs) circuit.outputs.push_back(image(output));
  return circuit;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::ifstream in(argv[1], std::ios::binary);
  const Circuit circuit = read(in);
  std::ofstream out(argv[2], std::ios::binary);
  // Folding can leave gates unused, which the second round drops.
  write(out, hashed(hashed(circuit)));
  return out.flush() ? 0 : 1;
}
