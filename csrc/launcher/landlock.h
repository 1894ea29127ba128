// Confines a program's files where there are no namespaces.
//
// Every ABI from 1 on will do. What the early ones leave open (truncation, signals, sockets,
// ioctl), and what all leave open (modes, owners, times, attributes), is closed by filter.h and
// broker.h whatever the ABI.
#pragma once

#include "launcher/protocol.h"

namespace tcsexam {

// The kernel's Landlock ABI, or 0 if it has none.
int landlock_abi();

// From this ABI on, Landlock can keep local sockets from reaching any outside the sandbox.
inline constexpr int kAbiWithLocalSockets = 9;

// Confines the calling process, whose standard streams are already the program's.
void enforce_landlock(const Setup& setup, const Job& job);

}  // namespace tcsexam
