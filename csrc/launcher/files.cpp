#include "launcher/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace tcsexam {
namespace {

constexpr int kDeepestNesting = 128;  // Anything deeper counts as too large.
constexpr int64_t kEndlessBytes = int64_t{1} << 60;
constexpr int64_t kEntryBytes = 4096;  // Charged for each name, so that empty files are not free,
constexpr int64_t kFreeEntries = 64;   // but not for the first few, so that the limit is exact.
constexpr double kPausePerCost = 100;  // Walks share a core with the program.
constexpr double kShortestPauseS = 0.05;
constexpr double kLongestPauseS = 2;

enum class Tidying { kNone, kModes, kModesAndSpecialFiles };

int64_t add_sizes(int64_t left, int64_t right) {
  return std::min(left + std::min(right, kEndlessBytes), kEndlessBytes);
}

int64_t free_bytes(const std::string& folder) {
  struct statvfs status;
  if (statvfs(folder.c_str(), &status) < 0 || status.f_blocks == 0) return kEndlessBytes;
  return static_cast<int64_t>(std::min<uint64_t>(status.f_bavail * status.f_frsize, kEndlessBytes));
}

class Walk {
 public:
  // The file `counted_elsewhere`, if given, is left out.
  Walk(Tidying tidying, double deadline_s, const struct stat* counted_elsewhere = nullptr)
      : tidying_(tidying), deadline_s_(deadline_s), counted_elsewhere_(counted_elsewhere) {}

  int64_t size_of(const std::string& folder) {
    visit(AT_FDCWD, folder, 0);
    return add_sizes(bytes_, std::max<int64_t>(entries_ - kFreeEntries, 0) * kEntryBytes);
  }

 private:
  void visit(int parent, const std::string& name, int depth) {
    if (monotonic_s() > deadline_s_) return;
    struct stat status;
    if (fstatat(parent, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) < 0) return;
    ++entries_;
    if (tidying_ != Tidying::kNone) tidy(parent, name, status.st_mode);
    if (S_ISDIR(status.st_mode)) {
      descend(parent, name, status.st_mode, depth);
    } else if (!counted_elsewhere_ || status.st_ino != counted_elsewhere_->st_ino ||
               status.st_dev != counted_elsewhere_->st_dev) {
      bytes_ = add_sizes(bytes_, status.st_size);
    }
  }

  void descend(int parent, const std::string& name, mode_t mode, int depth) {
    if (depth > kDeepestNesting) {
      bytes_ = kEndlessBytes;
      return;
    }
    const Descriptor place(
        openat(parent, name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!place.is_open()) return;
    // A closed folder would hide its content, and the caller must be able to write at the top.
    const mode_t needed = depth == 0 && tidying_ != Tidying::kNone ? S_IRWXU : S_IRUSR | S_IXUSR;
    if ((mode & needed) != needed) chmod(place.path().c_str(), mode | needed);
    const Descriptor folder(openat(place.get(), ".", O_RDONLY | O_CLOEXEC));
    for (const std::string& entry : list_folder(folder)) visit(folder.get(), entry, depth + 1);
  }

  // Only with the program dead, so the name still means what it meant.
  void tidy(int parent, const std::string& name, mode_t mode) const {
    if (S_ISREG(mode)) {
      const mode_t safe_mode = (mode | S_IRUSR) & ~(S_ISUID | S_ISGID);
      if (safe_mode != mode) fchmodat(parent, name.c_str(), safe_mode, 0);
    } else if (!S_ISDIR(mode) && !S_ISLNK(mode) && tidying_ == Tidying::kModesAndSpecialFiles) {
      unlinkat(parent, name.c_str(), 0);
    }
  }

  const Tidying tidying_;
  const double deadline_s_;
  const struct stat* counted_elsewhere_;
  int64_t bytes_ = 0;
  int64_t entries_ = 0;
};

}  // namespace

FileMeter::FileMeter(const Setup& setup, const Job& job, const Descriptor& standard_output)
    : setup_(setup),
      job_(job),
      standard_output_(standard_output),
      nameless_(setup, job),
      last_free_bytes_(free_bytes(setup.output)) {
  // A fork server has tens of thousands of mappings, and reading them takes longer than most copies
  // live. The server itself runs nothing untrusted.
  if (job.start == Start::kFork) first_nameless_sample_s_ = monotonic_s() + kLongestPauseS;
  if (job.start == Start::kServe) first_nameless_sample_s_ = INFINITY;
  if (job.app_use == AppUse::kOverlay) return;
  const double start_cpu_s = own_cpu_s();
  const int64_t bytes = Walk(Tidying::kNone, INFINITY).size_of(job.app);
  app_bytes_before_ = bytes < kEndlessBytes ? bytes : 0;
  pause_after_work(start_cpu_s);
}

void FileMeter::sample(const std::vector<Member>& members, double deadline_s) {
  const bool disk_fills_fast = free_bytes(setup_.output) < last_free_bytes_ / 8 * 7;
  if (monotonic_s() < next_sample_s_ && !disk_fills_fast) return;
  const double start_cpu_s = own_cpu_s();
  measure(false, deadline_s);
  if (monotonic_s() >= first_nameless_sample_s_ || disk_fills_fast)
    nameless_.sample(members, deadline_s);
  temporary_bytes_ = add_sizes(temporary_bytes_, nameless_.file_bytes());
  check_room();
  pause_after_work(start_cpu_s);
}

void FileMeter::check_room() {
  last_free_bytes_ = free_bytes(setup_.output);
  crowds_disk_ |=
      output_bytes_ + temporary_bytes_ > std::max(job_.limits.disk_quota_bytes, last_free_bytes_);
}

void FileMeter::pause_after_work(double start_cpu_s) {
  const double pause_s = kPausePerCost * (own_cpu_s() - start_cpu_s);
  next_sample_s_ = monotonic_s() + std::clamp(pause_s, kShortestPauseS, kLongestPauseS);
}

void FileMeter::settle() {
  measure(true, INFINITY);
  check_room();
  if (!standard_output_.is_open()) return;
  struct stat status;
  if (fstat(standard_output_.get(), &status) < 0 || !S_ISREG(status.st_mode)) return;
  fchmod(standard_output_.get(), (status.st_mode | S_IRUSR | S_IWUSR) & ACCESSPERMS);
  if (status.st_size > job_.limits.output_bytes) {
    require(ftruncate(standard_output_.get(), job_.limits.output_bytes), "cut standard output");
  }
}

void FileMeter::measure(bool settling, double deadline_s) {
  struct stat stream{};
  if (standard_output_.is_open()) fstat(standard_output_.get(), &stream);
  const Tidying tidying = settling ? Tidying::kModes : Tidying::kNone;
  output_bytes_ =
      add_sizes(Walk(tidying, deadline_s, &stream).size_of(setup_.output), stream.st_size);
  const auto app_growth = [&](Tidying app_tidying) {
    return std::max<int64_t>(Walk(app_tidying, deadline_s).size_of(job_.app) - app_bytes_before_,
                             0);
  };
  if (job_.app_use == AppUse::kKeep) {
    output_bytes_ += app_growth(settling ? Tidying::kModesAndSpecialFiles : Tidying::kNone);
  }
  output_is_too_large_ |= output_bytes_ > job_.limits.output_bytes;

  temporary_bytes_ = job_.app_use == AppUse::kCopy ? app_growth(Tidying::kNone) : 0;
  if (setup_.mode != Mode::kNamespaces) {
    temporary_bytes_ += Walk(Tidying::kNone, deadline_s).size_of(setup_.temporary);
    temporary_bytes_ += Walk(Tidying::kNone, deadline_s).size_of(setup_.stand_in);
  }
}

}  // namespace tcsexam
