#include "broker.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "calls.h"
#include "tree.h"

namespace tcsexam {
namespace {

constexpr std::string_view kSharedMemory = "/dev/shm";
constexpr std::string_view kOwnProcess = "/proc/self";
constexpr uint64_t kRedZoneBytes = 128;  // Below the stack pointer, but still the program's.
constexpr mode_t kPermissionBits = 01777;
constexpr int kNone = -1;
constexpr int64_t kPlentyBytes = int64_t{1} << 60;

// Which arguments of a call hold what.
struct FileCall {
  enum class Change { kMode, kLength, kTimespecs, kTimevals, kSeconds };
  long number;
  Change change;
  int descriptor;
  int path;
  int value;
  int flags = kNone;
};

constexpr FileCall kFileCalls[] = {
    {SYS_fchmod, FileCall::Change::kMode, 0, kNone, 1},
    {SYS_fchmodat, FileCall::Change::kMode, 0, 1, 2},
    {SYS_truncate, FileCall::Change::kLength, kNone, 0, 1},
    {SYS_utimensat, FileCall::Change::kTimespecs, 0, 1, 2, 3},
#ifdef __x86_64__
    {SYS_chmod, FileCall::Change::kMode, kNone, 0, 1},
    {SYS_utime, FileCall::Change::kSeconds, kNone, 0, 1},
    {SYS_utimes, FileCall::Change::kTimevals, kNone, 0, 1},
    {SYS_futimesat, FileCall::Change::kTimevals, 0, 1, 2},
#endif
};

// Opens the file that the thread means; on failure errno says why.
Descriptor open_target(const StoppedCall& call, const FileCall& form) {
  const int base = form.descriptor == kNone ? AT_FDCWD : call.int_argument(form.descriptor);
  std::string place =
      process_path(call.thread(), base == AT_FDCWD ? "cwd" : "fd/" + std::to_string(base));
  int flags = O_PATH | O_CLOEXEC;
  if (form.path != kNone && call.argument(form.path) != 0) {
    const auto path = call.read_path(call.argument(form.path));
    if (!path || path->empty()) {
      errno = path ? ENOENT : EFAULT;
      return Descriptor();
    }
    if (lies_within(*path, kOwnProcess)) {
      place = process_path(call.thread(), path->substr(kOwnProcess.size()));
    } else {
      place = path->starts_with('/') ? *path : place.append("/").append(*path);
    }
    if (form.flags != kNone && (call.argument(form.flags) & AT_SYMLINK_NOFOLLOW)) {
      flags |= O_NOFOLLOW;
    }
  }
  return Descriptor(open(place.c_str(), flags));
}

int apply_change(const StoppedCall& call, const FileCall& form, const char* path) {
  const uint64_t value = call.argument(form.value);
  if (form.change == FileCall::Change::kMode) return chmod(path, value & kPermissionBits);
  if (form.change == FileCall::Change::kLength) return truncate(path, static_cast<off_t>(value));
  if (value == 0) return utimensat(AT_FDCWD, path, nullptr, 0);
  if (form.change == FileCall::Change::kTimespecs) {
    timespec times[2];
    return call.read(value, times, sizeof times) ? utimensat(AT_FDCWD, path, times, 0) : -1;
  }
  if (form.change == FileCall::Change::kTimevals) {
    timeval times[2];
    return call.read(value, times, sizeof times) ? utimes(path, times) : -1;
  }
  utimbuf times;
  return call.read(value, &times, sizeof times) ? utime(path, &times) : -1;
}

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

// An anonymous shared mapping, or one of /dev/zero, which is the same.
bool maps_unnamed_shared(const StoppedCall& call) {
  const int flags = call.int_argument(3);
  if (call.number() != SYS_mmap || !(flags & MAP_SHARED)) return false;
  if (flags & MAP_ANONYMOUS) return true;
  const std::string file =
      process_path(call.thread(), "fd/" + std::to_string(call.int_argument(4)));
  struct stat status;
  return stat(file.c_str(), &status) == 0 && S_ISCHR(status.st_mode);
}

}  // namespace

Broker::Broker(const Setup& setup, const Job& job)
    : shared_memory_(setup.shared_memory), memory_limit_bytes_(job.limits.memory_bytes) {
  if (setup.mode != Mode::kLandlock) return;
  writable_folders_ = {job.app, setup.output, setup.temporary, setup.shared_memory};
}

bool Broker::begin(StoppedCall call, ProcessTree& tree) {
  switch (call.number()) {
    case SYS_mmap:
    case SYS_mremap:
      return true;
    case SYS_openat:
      return redirect_open(call, 1);
    case SYS_linkat:
      return redirect(call, {1, 3});
    case SYS_unlinkat:
      return redirect(call, {1});
#ifdef __x86_64__
    case SYS_open:
      return redirect_open(call, 0);
    case SYS_link:
      return redirect(call, {0, 1});
    case SYS_unlink:
      return redirect(call, {0});
#endif
    default:
      break;
  }
  if (call.number() == SYS_setpriority || std::ranges::count(kCallsOnProcess, call.number()) > 0) {
    guard_target(call, tree);
  } else {
    call.skip(change_file(call));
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
  allocation_failed_ |= result == -ENOMEM && length >= static_cast<uint64_t>(memory_limit_bytes_);
  if (result > 0 && maps_unnamed_shared(entry) && unnamed_shared_bytes_ < kPlentyBytes) {
    unnamed_shared_bytes_ += static_cast<int64_t>(length);
  }
}

bool Broker::redirect_open(StoppedCall& call, int path_argument) {
  constexpr int kCreatesAnew = O_CREAT | O_EXCL;
  opened_for_update_ |= (call.int_argument(path_argument + 1) & kCreatesAnew) != kCreatesAnew;
  return redirect(call, {path_argument});
}

// Named semaphores and shared memory, which Python's multiprocessing needs, live in /dev/shm. That
// is common to the whole host, so such paths are swapped for ones written below the thread's stack.
bool Broker::redirect(StoppedCall& call, std::initializer_list<int> path_arguments) const {
  uint64_t address = call.stack_pointer() - kRedZoneBytes;
  bool redirected = false;
  for (const int index : path_arguments) {
    const auto path = call.read_path(call.argument(index));
    if (!path || !lies_within(*path, kSharedMemory)) continue;
    const std::string replacement = shared_memory_ + path->substr(kSharedMemory.size());
    address = (address - replacement.size() - sizeof(long)) / sizeof(long) * sizeof(long);
    if (!call.write_path(address, replacement)) continue;
    call.set_argument(index, address);
    redirected = true;
  }
  return redirected;
}

long Broker::change_file(const StoppedCall& call) const {
  const FileCall* form = std::ranges::find(kFileCalls, call.number(), &FileCall::number);
  if (form == std::end(kFileCalls)) return -ENOSYS;
  const Descriptor file = open_target(call, *form);
  if (!file.is_open()) return -errno;
  if (!is_writable(file)) return -EPERM;
  return apply_change(call, *form, file.path().c_str()) < 0 ? -errno : 0;
}

// Landlock lets no file from elsewhere be linked or moved into these folders.
bool Broker::is_writable(const Descriptor& file) const {
  char buffer[PATH_MAX];
  const ssize_t length = readlink(file.path().c_str(), buffer, sizeof buffer);
  if (length <= 0) return false;
  const std::string_view path(buffer, length);
  return std::ranges::any_of(writable_folders_,
                             [&](const std::string& folder) { return lies_within(path, folder); });
}

}  // namespace tcsexam
