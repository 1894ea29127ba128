// Output sets decide whether a network sorts, but know no inputs. To name one, the highest wires
// are fixed one by one to values that keep a failure, and the inputs that remain are all simulated,
// one to a bit. Counting simulates on from there.
#include "combinatorics/comparators.h"

#include "combinatorics/bits.h"
#include "witness/kernels.h"

namespace tcsexam {
namespace {

constexpr size_t kMaxSimulatedWires = 18;
constexpr size_t kAlwaysSimulatedWires = 12;
constexpr size_t kWordWires = 6;

// Sets the bit of each of the inputs from `first` on that does not come out sorted.
void simulate_block(const Network& network, uint64_t first, BitLanes& unsorted) {
  BitLanes values[kWordBits];
  for (size_t wire = 0; wire < network.wires; ++wire) {
    if (wire < kWordWires) {
      values[wire] = ~(BitLanes{} + ~uint64_t{0} / ((uint64_t{1} << (1 << wire)) + 1));
    } else {
      const BitLanes inputs = BitLanes{0, 1, 2, 3} * kWordBits + first;
      values[wire] = -(inputs >> wire & 1);
    }
  }
  for (const auto [lower, upper] : network.comparators) {
    const BitLanes smaller = values[lower] & values[upper];
    values[upper] |= values[lower];
    values[lower] = smaller;
  }
  unsorted = BitLanes{};
  for (size_t wire = 1; wire < network.wires; ++wire) unsorted |= values[wire - 1] & ~values[wire];
}

[[gnu::noinline]] void add_input(uint64_t input, size_t wires, Violations& found) {
  int64_t values[kWordBits];
  for (size_t wire = 0; wire < wires; ++wire) values[wire] = input >> wire & 1;
  found.add_range(values, wires);
}

void simulate_from(const Network& network, uint64_t start, Violations& found, Meter& meter) {
  const uint64_t last = low_bits(network.wires);
  const size_t num_words = std::min<uint64_t>(kBitLaneWords, last / kWordBits + 1);
  const uint64_t valid = network.wires < kWordWires ? low_bits(last + 1) : ~uint64_t{0};
  with_best_kernel(meter, [&](auto) {
    for (uint64_t first = start;; first += kBitLaneWords * kWordBits) {
      meter.spend(network.comparators.size() + network.wires);
      BitLanes unsorted;
      simulate_block(network, first, unsorted);
      for (size_t word = 0; word < num_words; ++word) {
        const uint64_t failures = unsorted[word] & valid;
        if (failures == 0) continue;
        if (found.count == 0) {
          add_input(first + word * kWordBits + std::countr_zero(failures), network.wires, found);
          found.add_unnamed(std::popcount(failures) - 1);
        } else {
          found.add_unnamed(std::popcount(failures));
        }
      }
      if (found.full() || last - first < kBitLaneWords * kWordBits) return;
    }
  });
}

}  // namespace

Network read_network(const Table& table, size_t wires) {
  if (wires != 0 && table.order != 0 && table.order != wires) {
    reject("found ", table.order, " inputs, but wanted ", wires);
  }
  Network network{std::max(wires, table.order), {}};
  const int64_t last = network.wires != 0 ? network.wires - 1 : INT32_MAX;
  const BigVector<int64_t> ends = integer_entries(table, last, "a wire");
  if (table.rows != 0 && table.columns != 2) {
    reject("found ", table.columns, " wires to a comparator, but wanted 2");
  }
  network.comparators.resize(table.rows);
  for (size_t index = 0; index < table.rows; ++index) {
    const auto lower = static_cast<uint32_t>(ends[2 * index]);
    const auto upper = static_cast<uint32_t>(ends[2 * index + 1]);
    if (lower >= upper) {
      reject("comparator ", index, " is (", lower, ", ", upper,
             "), but its first wire must be lower");
    }
    network.comparators[index] = {lower, upper};
    network.wires = std::max<size_t>(network.wires, upper + size_t{1});
  }
  if (network.wires == 0) reject("found no comparators");
  if (network.wires > kWordBits)
    throw Undecided(concat("more inputs than the limit of ", kWordBits));
  return network;
}

void find_unsorted_inputs(const Network& network, Violations& found, Meter& meter) {
  uint64_t ones = 0;
  if (network.wires > kAlwaysSimulatedWires) {
    const std::optional<bool> known = sorts_after_first_layer(network, meter);
    if (known ? *known : sorts_all(network, low_bits(network.wires), 0, meter)) return;
    for (size_t wire = network.wires; wire-- > kMaxSimulatedWires;) {
      if (sorts_all(network, low_bits(wire), ones, meter)) ones |= uint64_t{1} << wire;
    }
  }
  simulate_from(network, ones, found, meter);
}

uint64_t run_network(const Network& network, uint64_t input) {
  for (const auto [lower, upper] : network.comparators) {
    const uint64_t swapped = input >> lower & ~(input >> upper) & 1;
    input ^= swapped << lower | swapped << upper;
  }
  return input;
}

size_t network_depth(const Network& network) {
  size_t depths[kWordBits] = {};
  for (const auto [lower, upper] : network.comparators) {
    depths[lower] = depths[upper] = std::max(depths[lower], depths[upper]) + 1;
  }
  return *std::max_element(depths, depths + kWordBits);
}

}  // namespace tcsexam
