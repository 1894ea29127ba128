// Every process and thread of a run.
//
// The launcher traces them all. A new task starts stopped, so it is counted before it runs; a dead
// process is seen by the launcher before its parent, so its CPU time is read even if nobody waits
// for it; and the kernel kills every task if the launcher dies. Tasks stop only to fork, execute,
// exit, take a signal or make a brokered call, and otherwise run at full speed.
//
// Without a sandbox nothing is traced, since the host may forbid it, and tasks are looked up in
// /proc at each sample instead.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "launcher/broker/broker.h"
#include "launcher/broker/stopped_call.h"
#include "launcher/contention.h"
#include "launcher/memory.h"

namespace tcsexam {

// Starts tracing a child that has not yet executed the program.
void trace(int child);

class ProcessTree {
 public:
  // `server` is the launcher's fork server, of which `first` is a copy, or else 0.
  ProcessTree(int first, int server, bool traced, int64_t most_tasks, Broker& broker,
              MemoryMeter& memory, ContentionMeter& contention);
  ProcessTree(const ProcessTree&) = delete;
  ~ProcessTree() { kill_all(); }

  struct Events {
    bool any_handled;
    bool any_task_left;
  };

  // Lets tasks that have stopped go on, and buries dead ones.
  Events handle_events();
  // Needed only where nothing is traced.
  void rediscover();
  // Returns when every task is dead and gone.
  void kill_all();
  // If the first process is the only task, lets it go on as the fork server, and returns true.
  bool release_first();

  // A task of the run sends SIGKILL to `target`, which is given as for kill(2).
  void note_own_kill(int sender, int target);
  // A process died of a SIGKILL that neither the launcher nor, to its knowledge, the run had sent.
  bool was_killed_unasked() const { return killed_unasked_; }

  bool has(int task) const { return tasks_.contains(task); }
  bool has_zombie(int process) const;
  bool has_group(int group) const;
  bool has_too_many_tasks() const { return too_many_tasks_; }

  // One live thread of each address space.
  std::vector<Member> address_spaces() const;

  // Time counts from the moment at which the program was executed. Until then that moment is put
  // in the future, so that setting up has a time limit of its own.
  double start_s() const { return start_s_; }
  // Of the processes that are gone.
  double cpu_s() const { return std::max(buried_cpu_s_, 0.0); }
  // The first process's wait status, once it has ended.
  std::optional<int> first_status() const { return first_status_; }

 private:
  struct Task {
    int process = 0;
    int vfork_child = 0;       // It borrows this task's memory.
    double counts_from_s = 0;  // Its memory is left out until its maker has said what it is.
    bool exiting = false;
    std::optional<StoppedCall> call;  // The broker waits for it to return.
  };
  struct Stop {
    int task;
    int status;
  };

  std::vector<int> own_children() const;
  bool has_children() const;
  Task& admit(int task);
  void check_task_count();
  // Returns whether the task was a process that died of a SIGKILL from outside the run.
  bool bury(int task);
  void resume(const Stop& stop);
  void note_event(int id, Task& task, int event);
  void note_execution(int process, int former_thread);

  const int first_;
  int server_;  // A child of the launcher that is no part of the run.
  const bool traced_;
  const int64_t most_tasks_;
  Broker& broker_;
  MemoryMeter& memory_;
  ContentionMeter& contention_;
  std::map<int, Task> tasks_;
  std::set<int> zombies_;  // Dead, and perhaps not yet waited for by their parents.
  std::set<int> killed_by_run_;
  bool killed_unasked_ = false;
  bool too_many_tasks_ = false;
  bool executed_ = false;
  double start_s_;
  double buried_cpu_s_ = 0;
  std::optional<int> first_status_;
};

}  // namespace tcsexam
