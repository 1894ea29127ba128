#include "launcher/broker/broker.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "launcher/broker/file_changes.h"
#include "launcher/system.h"
#include "launcher/tree.h"

namespace tcsexam {
namespace {

constexpr uint64_t kRedZoneBytes = 128;  // Below the stack pointer, but still the program's.

bool sends_sigkill(const StoppedCall& call) {
  switch (call.number()) {
    case SYS_kill:
    case SYS_tkill:
    case SYS_rt_sigqueueinfo:
      return call.int_argument(1) == SIGKILL;
    case SYS_tgkill:
    case SYS_rt_tgsigqueueinfo:
      return call.int_argument(2) == SIGKILL;
    default:
      return false;
  }
}

// Lets a call on a process through only if it aims inside the tree. Zero names the caller or its
// group. A zombie's id may have gone to an outsider, so a call on it is only said to succeed.
void guard_target(StoppedCall& call, ProcessTree& tree) {
  const bool sets_priority = call.number() == SYS_setpriority;
  if (sets_priority && call.int_argument(0) != PRIO_PROCESS) return call.skip(-EPERM);
  const int target = call.int_argument(sets_priority ? 1 : 0);
  if (sends_sigkill(call)) tree.note_own_kill(call.thread(), target);
  if (target == 0 || tree.has(target)) return;
  const bool aims_at_group = call.number() == SYS_kill && target < -1 && target != INT_MIN;
  if (aims_at_group && tree.has_group(-target)) return;
  call.skip(tree.has_zombie(target) ? 0 : -ESRCH);
}

std::string mapped_file(const StoppedCall& call) {
  return process_path(call.thread(), "fd/" + std::to_string(call.int_argument(4)));
}

// An anonymous shared mapping, or one of /dev/zero, which is the same.
bool maps_unnamed_shared(const StoppedCall& call) {
  const int flags = call.int_argument(3);
  if (call.number() != SYS_mmap || !(flags & MAP_SHARED)) return false;
  if (flags & MAP_ANONYMOUS) return true;
  struct stat status;
  return stat(mapped_file(call).c_str(), &status) == 0 && S_ISCHR(status.st_mode);
}

}  // namespace

Broker::Broker(const Setup& setup, const Job& job, FileMeter& files, MemoryMeter& memory)
    : job_(job), files_(files), memory_(memory), stand_in_(setup, job) {
  if (setup.mode != Mode::kLandlock) return;
  writable_folders_ = {job.app, setup.output, setup.temporary, setup.stand_in};
}

bool Broker::begin(StoppedCall call, ProcessTree& tree) {
  switch (call.number()) {
    case SYS_mmap:
      if (!(call.int_argument(3) & MAP_ANONYMOUS)) files_.note_mapping(mapped_file(call));
      return (call.int_argument(3) & MAP_SHARED) ||
             call.argument(1) >= static_cast<uint64_t>(job_.limits.memory_bytes);
    case SYS_mremap:
      return true;
    case SYS_socket:
    case SYS_socketpair:
    case SYS_connect:  // It makes the listener's end.
      memory_.note_sockets(call.number() == SYS_socketpair ? 2 : 1);
      return false;
    case SYS_openat:
      note_open(call.int_argument(2));
      break;
#ifdef __x86_64__
    case SYS_open:
      note_open(call.int_argument(1));
      break;
#endif
    default:
      break;
  }
  const PathCall* form = std::ranges::find(kPathCalls, call.number(), &PathCall::number);
  if (form != std::end(kPathCalls)) return handle_paths(call, *form);
  if (call.number() == SYS_setpriority || std::ranges::count(kCallsOnProcess, call.number()) > 0) {
    guard_target(call, tree);
  } else {
    call.skip(change_file(call, writable_folders_, stand_in_));
  }
  return false;
}

void Broker::finish(const StoppedCall& entry, StoppedCall exit) {
  if (entry.number() == SYS_mmap || entry.number() == SYS_mremap) {
    note_mapping(entry, exit.result());
  } else {
    exit.restore_arguments(entry);
  }
}

void Broker::note_mapping(const StoppedCall& entry, long result) {
  const uint64_t length = entry.argument(entry.number() == SYS_mmap ? 1 : 2);
  allocation_failed_ |=
      result == -ENOMEM && length >= static_cast<uint64_t>(job_.limits.memory_bytes);
  if (result > 0 && maps_unnamed_shared(entry)) {
    memory_.note_unnamed_shared(static_cast<int64_t>(length));
  }
}

void Broker::note_open(int flags) {
  constexpr int kCreatesAnew = O_CREAT | O_EXCL;
  opened_for_update_ |= (flags & O_ACCMODE) == O_RDWR && (flags & kCreatesAnew) != kCreatesAnew;
}

void Broker::note_lookup(const std::string& path) {
  for (const std::string& tool : job_.watched) {
    const bool is_path = tool.starts_with('/');
    if (is_path ? lies_within(path, tool) : path.ends_with("/bin/" + tool)) sought_.insert(tool);
  }
}

// A path that is redirected is written below the thread's stack.
bool Broker::handle_paths(StoppedCall& call, const PathCall& form) {
  uint64_t address = call.stack_pointer() - kRedZoneBytes;
  bool redirected = false;
  for (const int index : {form.first, form.second}) {
    const auto path = index < 0 ? std::nullopt : call.read_path(call.argument(index));
    if (!path) continue;
    note_lookup(*path);
    const auto replacement = stand_in_.replacement_for(*path);
    if (!replacement) continue;
    address = (address - replacement->size() - sizeof(long)) / sizeof(long) * sizeof(long);
    if (!call.write_path(address, *replacement)) continue;
    call.set_argument(index, address);
    redirected = true;
  }
  return redirected;
}

}  // namespace tcsexam
