// Hands one message to the launcher's own readers, over a socket as in earnest.
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "launcher/protocol.h"

// Whether the message is taken. It must fit into the socket's buffer.
extern "C" bool read_message(const char* body, uint32_t size, bool is_job) {
  int ends[2];
  const int kept = dup(tcsexam::kChannel);
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0) std::abort();
  if (write(ends[1], &size, sizeof size) < 0 || write(ends[1], body, size) < 0) std::abort();
  dup2(ends[0], tcsexam::kChannel);
  bool is_taken = false;
  try {
    is_taken = is_job ? tcsexam::receive_job().has_value() : tcsexam::receive_setup().has_value();
  } catch (const std::logic_error&) {  // The launcher reports these as a fault.
  }
  dup2(kept, tcsexam::kChannel);
  for (const int descriptor : {kept, ends[0], ends[1]}) close(descriptor);
  return is_taken;
}
