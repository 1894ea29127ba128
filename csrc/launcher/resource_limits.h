// The limits of setrlimit(2). A program gets the same ones whatever the caller's `ulimit` says.
//
// Only root can raise a hard limit. One that stays below ours is reported with each run that it may
// have hindered, so that the judge does not take the failure for the program's.
#pragma once

#include <cstdint>
#include <string>

#include "launcher/protocol.h"

namespace tcsexam {

// For the launcher, while it still has the caller's privileges.
void raise_own_limits();

// For the program's process.
void set_program_limits(const Limits& limits);

// Such as "ulimit -t 2", or empty. `descriptor_slots` is the size of the run's largest file table.
std::string hindering_limit(const Limits& limits, double cpu_s, int64_t descriptor_slots);

}  // namespace tcsexam
