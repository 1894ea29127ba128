// The seccomp filter: which system calls a program may make, and which stop for the broker.
//
// It is a list of what is allowed (calls.h), and judges by registers alone, which another thread
// cannot change. Calls in a foreign convention (i386, x32, 32-bit Arm) kill the program.
#pragma once

#include <linux/filter.h>

#include <cstdint>
#include <vector>

#include "protocol.h"

namespace tcsexam {

using Filter = std::vector<sock_filter>;

// Mappings of about `memory_bytes` or more stop for the broker, which notes whether they fail.
Filter build_filter(const Setup& setup, int64_t memory_bytes);

// Binds the calling process and all its descendants.
void install_filter(const Filter& filter);

}  // namespace tcsexam
