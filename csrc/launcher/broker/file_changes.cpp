#include "launcher/broker/file_changes.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

#include <algorithm>
#include <cerrno>

#include "launcher/system.h"

namespace tcsexam {
namespace {

constexpr std::string_view kOwnProcess = "/proc/self";
constexpr mode_t kPermissionBits = 01777;
constexpr int kNone = -1;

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
Descriptor open_target(const StoppedCall& call, const FileCall& form, const StandIn& stand_in) {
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
      place = path->starts_with('/') ? stand_in.replacement_for(*path).value_or(*path)
                                     : place.append("/").append(*path);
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

}  // namespace

long change_file(const StoppedCall& call, const std::vector<std::string>& folders,
                 const StandIn& stand_in) {
  const FileCall* form = std::ranges::find(kFileCalls, call.number(), &FileCall::number);
  if (form == std::end(kFileCalls)) return -ENOSYS;
  const Descriptor file = open_target(call, *form, stand_in);
  if (!file.is_open()) return -errno;
  if (!lies_within_any(link_target(file.path()), folders)) return -EPERM;
  return apply_change(call, *form, file.path().c_str()) < 0 ? -errno : 0;
}

}  // namespace tcsexam
