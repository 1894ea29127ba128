// Comparator networks on up to 64 wires, judged on inputs of zeros and ones. Bit i is wire i.
#pragma once

#include <optional>
#include <vector>

#include "witness/table.h"
#include "witness/violations.h"

namespace tcsexam {

// Each pair leaves the smaller value on its first wire, which is the lower.
struct Network {
  size_t wires = 0;
  std::vector<Pair> comparators;
};

// A comparator to a row. `wires` is the number required, or 0 for any.
Network read_network(const Table& table, size_t wires);

// Whether every input comes out sorted that has the bits of `ones` outside the mask `free`.
bool sorts_all(const Network& network, uint64_t free, uint64_t ones, Meter& meter);

// Whether the network sorts, where its first layer leaves few enough patterns to try them all.
std::optional<bool> sorts_after_first_layer(const Network& network, Meter& meter);

// Adds every input that does not come out sorted. The culprit is the least, as a value for each
// wire.
void find_unsorted_inputs(const Network& network, Violations& found, Meter& meter);

uint64_t run_network(const Network& network, uint64_t input);
size_t network_depth(const Network& network);

}  // namespace tcsexam
