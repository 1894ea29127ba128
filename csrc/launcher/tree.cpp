#include "launcher/tree.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "launcher/system.h"

namespace tcsexam {
namespace {

constexpr long kTraceOptions = PTRACE_O_EXITKILL | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                               PTRACE_O_TRACEVFORKDONE | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
                               PTRACE_O_TRACEEXIT | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD;
constexpr int kCallReturnSignal = SIGTRAP | 0x80;
constexpr double kSetupTimeoutS = 30;
constexpr double kAnnouncementTimeoutS = 0.5;  // The maker may be killed before it reports.
constexpr int kEventShift = 8;
constexpr int kSignalMask = 0xff;
constexpr size_t kMaxEventsAtOnce = 256;  // Then the limits get their turn.

double process_cpu_s(int process) {
  clockid_t clock;
  timespec time;
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

int event_message(int task) {
  unsigned long message = 0;
  ptrace(PTRACE_GETEVENTMSG, task, nullptr, &message);
  return static_cast<int>(message);
}

// Looks at an event and leaves it waiting. Nothing if there is no such task, and a process id of
// zero if it has nothing to report.
std::optional<siginfo_t> peek_event(idtype_t kind, int id, int flags) {
  siginfo_t event{};
  if (waitid(kind, id, &event, WEXITED | WNOWAIT | __WALL | flags) < 0) return std::nullopt;
  return event;
}

std::vector<int> ids_in(const std::string& path) {
  std::vector<int> ids;
  const Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (const std::string& name : list_folder(folder)) {
    if (const int id = std::atoi(name.c_str()); id > 0) ids.push_back(id);
  }
  return ids;
}

std::vector<int> children_of(int process) {
  std::vector<int> children;
  if (access("/proc/thread-self/children", R_OK) != 0) {  // Not every kernel has these files.
    for (const int id : ids_in("/proc")) {
      const std::string status = read_text(process_path(id, "status"));
      if (number_after(status, "\nPPid:") == process) children.push_back(id);
    }
    return children;
  }
  for (const int thread : ids_in(process_path(process, "task"))) {
    std::string list =
        read_text(process_path(process, "task/" + std::to_string(thread) + "/children"));
    char* place = list.data();
    while (const long child = std::strtol(place, &place, 10)) children.push_back(child);
  }
  return children;
}

}  // namespace

void trace(int child) {
  require(ptrace(PTRACE_SEIZE, child, nullptr, kTraceOptions), "trace a child with ptrace");
}

ProcessTree::ProcessTree(int first, int server, bool traced, int64_t most_tasks, Broker& broker,
                         MemoryMeter& memory, ContentionMeter& contention)
    : first_(first),
      server_(server),
      traced_(traced),
      most_tasks_(most_tasks),
      broker_(broker),
      memory_(memory),
      contention_(contention),
      executed_(server != 0),
      start_s_(monotonic_s() + (traced && !executed_ ? kSetupTimeoutS : 0)) {
  tasks_[first].process = first;
}

std::vector<int> ProcessTree::own_children() const {
  std::vector<int> children = children_of(getpid());
  std::erase(children, server_);
  return children;
}

// The launcher adopts orphans, so every task of the run descends from one of its children.
bool ProcessTree::has_children() const {
  return server_ ? !own_children().empty() : peek_event(P_ALL, 0, WNOHANG).has_value();
}

bool ProcessTree::release_first() {
  rediscover();
  if (tasks_.size() != 1 || !has(first_)) return false;
  if (traced_) {
    ptrace(PTRACE_INTERRUPT, first_, nullptr, nullptr);
    peek_event(P_PID, first_, WSTOPPED);
    if (ptrace(PTRACE_DETACH, first_, nullptr, nullptr) < 0) return false;
  }
  tasks_.clear();
  server_ = first_;
  return true;
}

ProcessTree::Events ProcessTree::handle_events() {
  // Stops are gathered before any is resumed, or one busy task could keep the others waiting.
  std::vector<Stop> stops;
  std::optional<siginfo_t> event;
  size_t count = 0;
  for (; (event = peek_event(P_ALL, 0, WNOHANG)) && event->si_pid != 0; ++count) {
    if (count == kMaxEventsAtOnce) {
      kill(getpid(), SIGCHLD);
      break;
    }
    const int task = event->si_pid;
    if (event->si_code != CLD_TRAPPED) {
      killed_unasked_ |= bury(task);
    } else if (waitid(P_PID, task, &*event, WSTOPPED | WNOHANG | __WALL) == 0 && event->si_pid) {
      admit(task);
      stops.push_back({task, event->si_status});
    }
  }
  for (const Stop& stop : stops) resume(stop);
  const bool any_left = event && (!server_ || !first_status_ || has_children());
  return {.any_handled = count > 0, .any_task_left = any_left};
}

ProcessTree::Task& ProcessTree::admit(int id) {
  const auto [place, is_new] = tasks_.try_emplace(id);
  if (is_new) {
    const bool leads = syscall(SYS_tgkill, id, id, 0) == 0;
    place->second.process =
        leads ? id
              : static_cast<int>(number_after(read_text(process_path(id, "status")), "\nTgid:"));
    place->second.counts_from_s = monotonic_s() + kAnnouncementTimeoutS;
    zombies_.erase(id);
    check_task_count();
  }
  return place->second;
}

// A zombie holds a process id, so it counts. A thread that has been joined does not, although the
// launcher may not have buried it yet.
void ProcessTree::check_task_count() {
  if (std::ssize(tasks_) + std::ssize(zombies_) <= most_tasks_) return;
  std::erase_if(zombies_, [](int id) { return kill(id, 0) != 0; });
  const auto alive = std::ranges::count_if(tasks_, [](auto& task) { return !task.second.exiting; });
  too_many_tasks_ |= alive + std::ssize(zombies_) > most_tasks_;
}

// An orphaned zombie comes a second time, when it is no longer among the tasks.
bool ProcessTree::bury(int id) {
  if (id == server_) {
    waitpid(std::exchange(server_, 0), nullptr, 0);
    return false;
  }
  const auto task = tasks_.find(id);
  const bool is_process = task != tasks_.end() && task->second.process == id;
  if (traced_ && is_process) {
    buried_cpu_s_ += process_cpu_s(id);
    if (contention_.has_begun()) contention_.charge(tick_time_of(id));
  }
  if (!zombies_.contains(id)) contention_.note_death(id);
  int status = 0;
  rusage usage{};
  if (wait4(id, &status, __WALL | WNOHANG, &usage) <= 0) return false;
  if (!traced_) {
    buried_cpu_s_ += seconds(usage.ru_utime) + seconds(usage.ru_stime);
    contention_.charge({seconds(usage.ru_utime), seconds(usage.ru_stime)});
    memory_.note_resident_peak(usage.ru_maxrss);
  }
  if (id == first_ && !first_status_) first_status_ = status;
  tasks_.erase(id);
  zombies_.erase(id);
  memory_.forget(id);
  if (!is_process) return false;
  // A thread that executed a program, and was killed before it reported that, has no death of its
  // own.
  std::erase_if(tasks_, [&](const auto& other) { return other.second.process == id; });
  if (kill(id, 0) == 0) zombies_.insert(id);
  return !killed_by_run_.erase(id) && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

void ProcessTree::note_own_kill(int sender, int target) {
  const int group = target == 0 ? getpgid(sender) : -target;
  for (const auto& [id, task] : tasks_) {
    if (target > 0 ? id == target : getpgid(id) == group) killed_by_run_.insert(task.process);
  }
}

void ProcessTree::resume(const Stop& stop) {
  const auto place = tasks_.find(stop.task);
  if (place == tasks_.end() || too_many_tasks_) {
    // The run is over, or the task is dead already; only an exit must not be held up.
    if (stop.status >> kEventShift == PTRACE_EVENT_EXIT) ptrace(PTRACE_CONT, stop.task, 0, 0);
    return;
  }
  Task& task = place->second;
  const int event = stop.status >> kEventShift;
  long signal = stop.status & kSignalMask;
  if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    ptrace(PTRACE_LISTEN, stop.task, nullptr, nullptr);  // Stopped by a signal, until SIGCONT.
    return;
  }
  if (event != 0) {
    note_event(stop.task, task, event);
    signal = 0;
  } else if (signal == kCallReturnSignal) {
    const auto exit = StoppedCall::of(stop.task);
    if (task.call && exit) broker_.finish(*task.call, *exit);
    task.call.reset();
    signal = 0;
  }
  ptrace(task.call ? PTRACE_SYSCALL : PTRACE_CONT, stop.task, nullptr, signal);
}

void ProcessTree::note_event(int id, Task& task, int event) {
  if (event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK || event == PTRACE_EVENT_CLONE) {
    const int child = event_message(id);
    if (event == PTRACE_EVENT_VFORK) task.vfork_child = child;
    const bool is_gone = !peek_event(P_PID, child, WNOHANG);
    if (!is_gone) admit(child).counts_from_s = 0;
  } else if (event == PTRACE_EVENT_VFORK_DONE) {
    task.vfork_child = 0;
  } else if (event == PTRACE_EVENT_EXEC) {
    task = Task{.process = id, .call = std::nullopt};
    note_execution(id, event_message(id));
  } else if (event == PTRACE_EVENT_EXIT) {
    task.exiting = true;
    task.vfork_child = 0;
    if (executed_) memory_.note_exit({task.process, id});
  } else if (event == PTRACE_EVENT_SECCOMP) {
    task.call = StoppedCall::of(id);
    if (task.call && !broker_.begin(*task.call, *this)) task.call.reset();
  }
}

void ProcessTree::note_execution(int process, int former_thread) {
  if (former_thread != process) tasks_.erase(former_thread);  // It took over the leader's id.
  memory_.forget(process);
  if (executed_) return;
  executed_ = true;
  start_s_ = monotonic_s();
  buried_cpu_s_ -= process_cpu_s(process);
}

void ProcessTree::rediscover() {
  if (traced_) return;
  tasks_.clear();
  std::vector<int> pending = own_children();
  while (!pending.empty() && std::ssize(tasks_) <= most_tasks_) {
    const int process = pending.back();
    pending.pop_back();
    for (const int thread : ids_in(process_path(process, "task"))) {
      tasks_[thread].process = process;
      contention_.note_wait(thread);
    }
    for (const int child : children_of(process)) pending.push_back(child);
  }
  too_many_tasks_ |= std::ssize(tasks_) > most_tasks_;
}

// A task that is born meanwhile starts stopped, and is killed when it reports that.
void ProcessTree::kill_all() {
  for (const auto& [id, task] : tasks_) contention_.note_kill(id);
  if (!traced_) tasks_.clear();  // Their ids may have gone to others.
  for (const auto& [id, task] : tasks_) {
    kill(id, SIGKILL);
    ptrace(PTRACE_CONT, id, nullptr, nullptr);
  }
  while (has_children()) {
    if (!traced_) {
      if (!first_status_) kill(-first_, SIGKILL);
      for (const int child : own_children()) kill(child, SIGKILL);
    }
    const auto event = peek_event(P_ALL, 0, 0);
    if (!event) break;
    if (event->si_code == CLD_TRAPPED) {
      kill(event->si_pid, SIGKILL);
      ptrace(PTRACE_CONT, event->si_pid, nullptr, nullptr);
    } else {
      bury(event->si_pid);
    }
  }
  tasks_.clear();
}

bool ProcessTree::has_zombie(int process) const {
  return zombies_.contains(process) && kill(process, 0) == 0;
}

// The program has a session of its own, so none of its groups has an outsider in it.
bool ProcessTree::has_group(int group) const {
  return std::ranges::any_of(tasks_, [&](auto& task) { return getpgid(task.first) == group; });
}

std::vector<Member> ProcessTree::address_spaces() const {
  std::set<int> seen;
  for (const auto& [id, task] : tasks_) seen.insert(task.vfork_child);
  std::vector<Member> members;
  const double now_s = monotonic_s();
  for (const auto& [id, task] : tasks_) {
    if (task.exiting || now_s < task.counts_from_s) continue;
    if (seen.insert(task.process).second) members.push_back({task.process, id});
  }
  return members;
}

}  // namespace tcsexam
