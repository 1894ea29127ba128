// The namespaces that a launcher keeps for all its runs.
//
// Sharing them between runs is sound because a program holds no capability in them, all its
// processes are dead before the next run starts, and its writable mounts are its own (root.h).
#pragma once

namespace tcsexam {

// Returns in a child that is process 1 of new user, PID, mount, network, IPC and UTS namespaces.
// The calling process stays outside, waits for that child and exits.
void enter_namespaces();

}  // namespace tcsexam
