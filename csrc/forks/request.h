// What the launcher and a fork server (launcher/fork_server.h) say to each other, in packets.
//
// The server sends one byte when it is ready. A request holds the working folder and the arguments,
// each ended by a zero byte, and passes the three standard streams and a pipe that releases the
// copy. The answer is the copy's process id, as an int.
#pragma once

#include <cstddef>

namespace tcsexam {

// The server's end of the socket.
inline constexpr int kForkSocket = 3;
inline constexpr int kForkDescriptors = 4;
inline constexpr size_t kForkRequestBytes = 1 << 14;
inline constexpr size_t kMaxForkArguments = 64;

}  // namespace tcsexam
