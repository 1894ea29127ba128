// Shannon expansion: split each table on its highest input, and build every subtable only once.
#include <fstream>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

struct Circuit {
  unsigned num_inputs = 0;
  std::vector<std::pair<unsigned, unsigned>> gates;
  std::map<std::pair<unsigned, unsigned>, unsigned> known;

  unsigned both(unsigned a, unsigned b) {
    if (a < b) std::swap(a, b);
    if (b == 0) return 0;
    if (b == 1) return a;
    const auto [entry, is_new] =
        known.emplace(std::pair(a, b), 2 * (num_inputs + gates.size() + 1));
    if (is_new) gates.emplace_back(a, b);
    return entry->second;
  }

  unsigned either(unsigned a, unsigned b) { return both(a ^ 1, b ^ 1) ^ 1; }

  // The table has 2^width characters. Its first half is where input width - 1 is true.
  unsigned build(std::string_view table, unsigned width) {
    if (width == 0) return table[0] == '1';
    const unsigned high = build(table.substr(0, table.size() / 2), width - 1);
    const unsigned low = build(table.substr(table.size() / 2), width - 1);
    const unsigned input = 2 * width;
    if (high == low) return low;
    if (high == 1) return either(input, low);
    if (low == 1) return either(input ^ 1, high);
    const unsigned when_true = both(input, high);
    return either(when_true, both(input ^ 1, low));
  }
};

void write_number(std::ostream& out, unsigned number) {
  for (; number >= 0x80; number >>= 7) out.put(static_cast<char>(number | 0x80));
  out.put(static_cast<char>(number));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  Circuit circuit;
  std::vector<unsigned> outputs;
  std::ifstream in(argv[1]);
  for (std::string table; in >> table;) {
    while (size_t{1} << circuit.num_inputs < table.size()) ++circuit.num_inputs;
    outputs.push_back(circuit.build(table, circuit.num_inputs));
  }

  std::ofstream out(argv[2], std::ios::binary);
  out << "aig " << circuit.num_inputs + circuit.gates.size() << ' ' << circuit.num_inputs << " 0 "
      << outputs.size() << ' ' << circuit.gates.size() << '\n';
  for (const unsigned output : outputs) out << output << '\n';
  unsigned own = 2 * circuit.num_inputs;
  for (const auto& [larger, smaller] : circuit.gates) {
    own += 2;
    write_number(out, own - larger);
    write_number(out, larger - smaller);
  }
  return out.flush() ? 0 : 1;
}
