// The seccomp filter: which system calls a program may make, and which stop for the broker.
//
// It is a list of what is allowed (calls.h), and judges by registers alone, which another thread
// cannot change. Calls in a foreign convention (i386, x32, 32-bit Arm) kill the program.
#pragma once

#include <linux/filter.h>

#include <cstdint>
#include <vector>

#include "launcher/protocol.h"

namespace tcsexam {

using Filter = std::vector<sock_filter>;

struct FilterOptions {
  int64_t memory_bytes;  // Mappings of about this size stop, so that the broker sees them fail.
  bool watches_paths;    // Calls that take a path stop in every mode.
  bool operator==(const FilterOptions&) const = default;
};

Filter build_filter(const Setup& setup, const FilterOptions& options);

// Binds the calling process and all its descendants.
void install_filter(const Filter& filter);

}  // namespace tcsexam
