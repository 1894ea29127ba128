// Measures a run's memory without a cgroup.
//
// Memory is what the kernel could not reclaim without swap: anonymous pages, page tables and the
// run's temporary files, but no mapped library or input. Each process's status file gives a cheap
// upper bound. Where pages may be shared, that bound never convicts: a walk of the page tables,
// which splits each page among its users, decides. A process's high-water mark, read at every
// sample and at its exit, catches a burst between samples.
//
// Pages of a shared mapping live on when no page table holds them, and then only the host's total
// shows them. That total includes the neighbours, so it convicts only a program whose own shared
// mappings, too, add up to more than the limit. Sockets are counted alike, since they too can hold
// data with no descriptor open: as many as the program has made and the network namespace has
// gained, each at the most that its buffer can hold.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace tcsexam {

// A process, and a live thread through which to read it: its leader may have exited.
struct Member {
  int process;
  int thread;
};

class MemoryMeter {
 public:
  explicit MemoryMeter(int64_t limit_bytes) : limit_bytes_(limit_bytes) {}

  // Gives up at `deadline_s` on the monotonic clock, when the run has other business.
  void sample(const std::vector<Member>& members, int64_t stored_bytes, double deadline_s);
  // Reads the totals of the host, if the program has made anything that only they show.
  void sample_host();
  void note_unnamed_shared(int64_t bytes);
  void note_sockets(int count);
  void note_exit(const Member& member) { read_status(member); }
  void note_resident_peak(int64_t kilobytes);
  void forget(int process) { most_mapped_bytes_.erase(process); }

  int64_t peak_bytes() const { return peak_bytes_; }
  // The size of the largest table of open files, which lies above the highest descriptor.
  int64_t descriptor_slots() const { return descriptor_slots_; }

 private:
  struct Status {
    int64_t anonymous_bytes;
    int64_t shared_bytes;
    int64_t table_bytes;
  };

  Status read_status(const Member& member);
  bool is_walk_due(int64_t bound_bytes) const;
  void raise_peak(int64_t bytes);

  const int64_t limit_bytes_;
  int64_t peak_bytes_ = 0;
  int64_t descriptor_slots_ = 0;
  int64_t unnamed_shared_bytes_ = 0;
  int64_t least_host_shared_bytes_ = INT64_MAX;
  int64_t sockets_made_ = 0;
  int64_t least_host_sockets_ = INT64_MAX;
  int64_t socket_bytes_ = 0;
  std::map<int, int64_t> most_mapped_bytes_;  // Pages of files, which a high-water mark includes.
  int64_t walked_bytes_ = 0;                  // What the last walk found,
  int64_t walked_bound_bytes_ = 0;            // and the bound at that time.
  double walk_end_s_ = 0;
  double walk_cost_s_ = 0;
};

}  // namespace tcsexam
