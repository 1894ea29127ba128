// The program's side of a fork server (launcher/fork_server.h), as a library with a C interface.
// It needs only the C library, since the program may bring a C++ library of its own.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "forks/request.h"

namespace tcsexam {
namespace {

// A request's descriptors get the lowest free numbers: the standard streams, and then this.
constexpr int kRelease = kForkSocket + 1;
constexpr int kMaxOpenFiles = 4096;

bool suppresses_threads = false;
bool is_copy = false;
char request[kForkRequestBytes];
const char* arguments[kMaxForkArguments + 1];

// Returns the highest that was open.
int close_all_but_socket(int end) {
  int highest = kForkSocket;
  for (int number = 0; number < end; ++number) {
    if (number != kForkSocket && close(number) == 0) highest = number;
  }
  return highest;
}

// Its size, or 0 once the launcher has gone.
size_t receive_request() {
  alignas(cmsghdr) char control[CMSG_SPACE(kForkDescriptors * sizeof(int))];
  iovec content{request, sizeof request};
  msghdr message{};
  message.msg_iov = &content;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = sizeof control;
  ssize_t size;
  while ((size = recvmsg(kForkSocket, &message, 0)) < 0 && errno == EINTR) continue;
  return size > 0 && !(message.msg_flags & MSG_CTRUNC) ? size : 0;
}

const char** become_copy(size_t size, int highest_closed) {
  is_copy = true;
  close(kForkSocket);
  char byte = 0;
  if (setsid() < 0 || read(kRelease, &byte, 1) != 1 || chdir(request) < 0) _exit(1);
  close(kRelease);
  // A library may still use a number that it once had, and must not find another's file there.
  for (int number = kForkSocket; number <= highest_closed; ++number) {
    if (open("/dev/null", O_RDWR | O_CLOEXEC) < 0) _exit(1);
  }
  const char** next = arguments;
  for (size_t start = std::strlen(request) + 1; start < size;) {
    *next++ = request + start;
    start += std::strlen(request + start) + 1;
  }
  return arguments;
}

}  // namespace
}  // namespace tcsexam

#pragma GCC visibility push(default)
extern "C" {

// While this is on, a new thread ends at once. It is for a runtime that always starts one.
void tcsexam_suppress_threads(int on) {
  tcsexam::suppresses_threads = on;
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) noexcept {
  using Create = int (*)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
  if (tcsexam::suppresses_threads) start = [](void*) -> void* { return nullptr; };
  const auto create = reinterpret_cast<Create>(dlsym(RTLD_NEXT, "pthread_create"));
  return create(thread, attributes, start, argument);
}

// The kernel ignores this flag, and with it the launcher does not stop the call to note the file.
// That spares tens of thousands of stops while a large library loads.
void* mmap(void* address, size_t size, int protection, int flags, int file, off_t offset) noexcept {
  if (!tcsexam::is_copy && (flags & MAP_PRIVATE)) flags |= MAP_DENYWRITE;
  return reinterpret_cast<void*>(syscall(SYS_mmap, address, size, protection, flags, file, offset));
}

// Closes every descriptor, and returns only in a copy, with the job's arguments and a null pointer.
// The caller must be the only thread. The C library is not told of the copy, and keeps the server's
// id for this thread, so the job should be done on a new one.
const char** tcsexam_serve_forks() {
  using namespace tcsexam;
  const int highest_closed = close_all_but_socket(kMaxOpenFiles);
  if (chdir("/") < 0 || send(kForkSocket, "", 1, MSG_NOSIGNAL) != 1) _exit(1);
  while (const size_t size = receive_request()) {
    const int id = static_cast<int>(syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0));
    if (id == 0) return become_copy(size, highest_closed);
    close_all_but_socket(kRelease + 1);
    send(kForkSocket, &id, sizeof id, MSG_NOSIGNAL);
  }
  _exit(0);
}
}
#pragma GCC visibility pop
