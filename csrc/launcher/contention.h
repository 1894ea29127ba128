// Measures the wall time that a run lost because its cores went to others.
//
// Two things must both be true of lost time: a task of the run was waiting for a core, and the core
// was given to somebody else. The scheduler counts the first for each task, but also when the tasks
// wait for one another. The second is what /proc/stat counts for the cores, less what the same
// clock ticks charged to the run and to the launcher. So the loss is the smaller of the two sums: a
// program that sleeps has no wait, and one that starves itself has no others.
//
// A program can make kernel threads work for it, and those have no user time. So kernel time
// outside the run counts only as far as the user time of others explains it, or the run's own
// kernel time cannot. Time that the hypervisor stole, that a cgroup's quota withheld, or for which
// the launcher was frozen is lost too.
//
// Nothing is read until `begin`, so a very short run pays nothing.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "launcher/protocol.h"
#include "launcher/system.h"

namespace tcsexam {

// CPU time, as the kernel's clock ticks have charged it.
struct TickTime {
  double user_s = 0;
  double kernel_s = 0;
};

// Of a process with all its threads. Zero names the launcher.
TickTime tick_time_of(int process);

// How long and how often a task has waited for a core.
struct Waits {
  double total_s = 0;
  double count = 0;
};

class ContentionMeter {
 public:
  explicit ContentionMeter(const Setup& setup) : setup_(setup) {}

  // Starts measuring, unless that has been done.
  void begin();
  bool has_begun() const { return start_.has_value(); }

  // The launcher woke `late_s` after the time that it had asked for. If it had events to handle,
  // then the program waited for as long as the launcher did.
  void note_wake(double late_s, bool had_events);
  // Reads how long a live task has waited so far.
  void note_wait(int task);
  // The launcher is about to kill the task. If it is asleep, its wait to die is no loss.
  void note_kill(int task);
  void note_death(int task);
  void charge(const TickTime& time);

  // Once every task is dead.
  double lost_s(double wall_s, double cpu_s) const;

 private:
  struct Reading {
    TickTime cores;
    TickTime launcher;
    double stolen_s = 0;
    std::vector<double> throttled_s;
  };

  Reading read_host() const;
  double own_wait_s() const;
  Waits all_waits() const;

  const Setup& setup_;
  std::optional<Reading> start_;
  Descriptor own_statistics_;  // Closed on a kernel that does not count waits.
  double own_wait_s_ = 0;
  std::map<int, Waits> live_waits_;
  std::set<int> killed_asleep_;
  Waits past_waits_;
  double frozen_s_ = 0;
  TickTime charged_;
};

}  // namespace tcsexam
