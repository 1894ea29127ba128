#include "launcher/memory.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "launcher/system.h"

namespace tcsexam {
namespace {

constexpr int64_t kKilobyte = 1024;
constexpr int64_t kPlentyBytes = int64_t{1} << 60;
constexpr int64_t kFreeSockets = 32;
constexpr int64_t kUsualSocketBufferBytes = 212992;

// Walks share a core with the program, so each is followed by a pause of so many times its cost.
constexpr double kRelaxedPause = 100;
constexpr double kWaryPause = 20;
// Below the limit, no walk is made to refine the peak by less than one part in so many.
constexpr int64_t kPeakPrecision = 50;

int64_t bytes_after(std::string_view text, std::string_view label) {
  return number_after(text, label) * kKilobyte;
}

int64_t host_sockets() {
  return number_after(read_text("/proc/net/sockstat"), "sockets: used");
}

// A buffer that is nearly full still takes a datagram of its own size.
int64_t socket_capacity_bytes() {
  static const int64_t setting = number_after(read_text("/proc/sys/net/core/wmem_default"), "");
  return 2 * std::max(setting, kUsualSocketBufferBytes);
}

// Shared mappings that belong to no file; those of temporary files are counted with the files.
int64_t unnamed_shared_bytes(int thread) {
  const std::string maps = read_text(process_path(thread, "smaps"));
  int64_t total = 0;
  for (const std::string_view name : {" /dev/zero (deleted)\n", " [anon_shmem:"}) {
    for (size_t place = maps.find(name); place != maps.npos; place = maps.find(name, place + 1)) {
      total += bytes_after(std::string_view(maps).substr(place), "\nPss:");
    }
  }
  return total;
}

// The process's share of its pages. One that forbids the walk is charged for all that it maps.
int64_t proportional_bytes(int thread) {
  const std::string sums = read_text(process_path(thread, "smaps_rollup"));
  if (sums.find("\nPss_Anon:") == sums.npos) {
    const std::string status = read_text(process_path(thread, "status"));
    return bytes_after(status, "\nRssAnon:") + bytes_after(status, "\nRssShmem:");
  }
  const bool shares = bytes_after(sums, "\nPss_Shmem:") > 0;
  return bytes_after(sums, "\nPss_Anon:") + bytes_after(sums, "\nSwapPss:") +
         (shares ? unnamed_shared_bytes(thread) : 0);
}

}  // namespace

MemoryMeter::Status MemoryMeter::read_status(const Member& member) {
  const std::string text = read_text(process_path(member.thread, "status"));
  const Status status{
      .anonymous_bytes = bytes_after(text, "\nRssAnon:") + bytes_after(text, "\nVmSwap:") +
                         bytes_after(text, "\nHugetlbPages:"),
      .shared_bytes = bytes_after(text, "\nRssShmem:"),
      .table_bytes = bytes_after(text, "\nVmPTE:"),
  };
  descriptor_slots_ = std::max(descriptor_slots_, number_after(text, "\nFDSize:"));
  int64_t& mapped_bytes = most_mapped_bytes_[member.process];
  mapped_bytes = std::max(mapped_bytes, bytes_after(text, "\nRssFile:") + status.shared_bytes);
  raise_peak(std::max(bytes_after(text, "\nVmHWM:") - mapped_bytes, status.anonymous_bytes));
  return status;
}

void MemoryMeter::sample(const std::vector<Member>& members, int64_t stored_bytes,
                         double deadline_s) {
  int64_t unshared_bytes = stored_bytes + socket_bytes_;
  int64_t bound_bytes = unshared_bytes;
  bool may_share = members.size() > 1;
  for (const Member& member : members) {
    if (monotonic_s() > deadline_s) return;
    const Status status = read_status(member);
    unshared_bytes += status.table_bytes;
    bound_bytes += status.table_bytes + status.anonymous_bytes + status.shared_bytes;
    may_share |= status.shared_bytes > 0;
  }
  raise_peak(may_share ? unshared_bytes : bound_bytes);
  if (!is_walk_due(bound_bytes)) return;

  // A process that exits during a walk leaves its share to those read later, and so a page can be
  // counted more than once. A second walk must agree before the limit counts as passed.
  const double start_cpu_s = own_cpu_s();
  const auto walk = [&] {
    int64_t total = unshared_bytes;
    for (const Member& member : members) {
      if (monotonic_s() <= deadline_s) total += proportional_bytes(member.thread);
    }
    return total;
  };
  walked_bytes_ = walk();
  if (walked_bytes_ > limit_bytes_) walked_bytes_ = std::min(walked_bytes_, walk());
  walked_bound_bytes_ = bound_bytes;
  walk_end_s_ = monotonic_s();
  walk_cost_s_ = own_cpu_s() - start_cpu_s;
  raise_peak(walked_bytes_);
}

void MemoryMeter::note_unnamed_shared(int64_t bytes) {
  if (unnamed_shared_bytes_ < kPlentyBytes) unnamed_shared_bytes_ += bytes;
}

void MemoryMeter::note_sockets(int count) {
  if (sockets_made_ == 0) least_host_sockets_ = host_sockets();
  sockets_made_ += count;
}

void MemoryMeter::sample_host() {
  if (sockets_made_ > kFreeSockets) {
    const int64_t count = host_sockets();
    least_host_sockets_ = std::min(least_host_sockets_, count);
    const int64_t live = std::min(sockets_made_, count - least_host_sockets_);
    socket_bytes_ = std::max<int64_t>(live - kFreeSockets, 0) * socket_capacity_bytes();
  }
  if (unnamed_shared_bytes_ == 0) return;
  const int64_t host_bytes = bytes_after(read_text("/proc/meminfo"), "\nShmem:");
  least_host_shared_bytes_ = std::min(least_host_shared_bytes_, host_bytes);
  const int64_t bytes = std::min(unnamed_shared_bytes_, host_bytes - least_host_shared_bytes_);
  if (bytes > limit_bytes_) raise_peak(bytes);
}

bool MemoryMeter::is_walk_due(int64_t bound_bytes) const {
  if (bound_bytes <= peak_bytes_) return false;
  const double pause_s = monotonic_s() - walk_end_s_;
  if (bound_bytes <= limit_bytes_) {
    const bool peak_is_close = bound_bytes - peak_bytes_ < peak_bytes_ / kPeakPrecision;
    return !peak_is_close && pause_s >= kRelaxedPause * walk_cost_s_;
  }
  // Growth that could have passed the limit is looked into at once. Writing to pages that were
  // shared does not show in the bound, and has to wait its turn.
  const int64_t growth_bytes = bound_bytes - walked_bound_bytes_;
  return walked_bytes_ + growth_bytes > limit_bytes_ || pause_s >= kWaryPause * walk_cost_s_;
}

void MemoryMeter::note_resident_peak(int64_t kilobytes) {
  raise_peak(kilobytes * kKilobyte);
}

void MemoryMeter::raise_peak(int64_t bytes) {
  peak_bytes_ = std::max(peak_bytes_, bytes);
}

}  // namespace tcsexam
