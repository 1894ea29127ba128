// The launcher: a small, persistent process that runs one program at a time for the judge.
//
//   judge (Python) --socket-- launcher --fork, ptrace-- program and its descendants
//
// It is small so that a fork is cheap whatever the judge holds in memory, and persistent so that
// namespaces are paid for once. Three layers confine a program:
//
//   files      a root of its own (root.h) or, without namespaces, Landlock (landlock.h)
//   calls      a seccomp list of allowed system calls (filter.h); the few that depend on whom or
//              what they aim at stop for the launcher to decide (broker/broker.h)
//   resources  the launcher traces every task (tree.h), and samples memory and files (run.h)
//
// Nothing outlives its parent: the launcher ends the run and exits when the judge dies or closes
// the socket, and the kernel kills every traced task when the launcher dies.
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string_view>

#include "launcher/landlock.h"
#include "launcher/namespaces.h"
#include "launcher/protocol.h"
#include "launcher/resource_limits.h"
#include "launcher/root.h"
#include "launcher/run.h"
#include "launcher/system.h"

namespace tcsexam {
namespace {

constexpr int kLowestNiceness = -20;
constexpr mode_t kCreationMask = 022;

void pin_to(const std::vector<int>& cores) {
  const int count = cores.empty() ? 1 : *std::ranges::max_element(cores) + 1;
  std::vector<cpu_set_t> mask(count / CPU_SETSIZE + 1);
  const size_t size = mask.size() * sizeof(cpu_set_t);
  for (const int core : cores) CPU_SET_S(core, size, mask.data());
  require(sched_setaffinity(0, size, mask.data()), "move to the given cores");
}

// Ignored and blocked signals are inherited, and must not pass from the judge to the programs.
void reset_signals() {
  for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
  signal(SIGXFSZ, SIG_IGN);
}

Descriptor watch_children() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  require(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopt orphans");
  return Descriptor(require(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC), "watch children"));
}

// Returns false if the judge has gone.
bool do_job(Launcher& launcher, const Job& job) {
  const auto end_server = [&] {
    if (launcher.server && launcher.root) launcher.root->discard();
    launcher.server.reset();
  };
  const bool is_copy = job.start == Start::kFork;
  if (is_copy && !launcher.server) {
    send_report({.ending = kNoServer});
    return true;
  }
  if (!is_copy) end_server();
  const auto report = run(launcher, job);
  if (!report) return false;
  send_report(*report);
  if (launcher.root && (is_copy || !launcher.server)) launcher.root->discard();
  if (report->ending == kNoServer) end_server();
  return true;
}

void serve(Setup& setup) {
  Launcher launcher{.setup = setup, .niceness = getpriority(PRIO_PROCESS, 0)};
  // A fork of the judge may hold the socket open after the judge has died.
  launcher.judge = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, getppid(), 0)));
  pin_to(setup.cores);
  reset_signals();
  umask(kCreationMask);
  // Where it is permitted, this keeps the limits punctual beside hundreds of busy threads.
  setpriority(PRIO_PROCESS, 0, kLowestNiceness);
  raise_own_limits();
  if (setup.mode == Mode::kNamespaces) {
    enter_namespaces();
    launcher.root.emplace(setup);
  }
  launcher.children = watch_children();
  send_ready();
  while (await_message(launcher)) {
    const auto job = receive_job();
    if (!job) return;
    if (!job->cores.empty() && job->cores != setup.cores) pin_to(setup.cores = job->cores);
    if (!do_job(launcher, *job)) return;
  }
}

}  // namespace
}  // namespace tcsexam

int main(int count, char** arguments) {
  if (count == 2 && std::string_view(arguments[1]) == "--landlock-abi") {
    std::printf("%d\n", tcsexam::landlock_abi());
    return 0;
  }
  try {
    if (auto setup = tcsexam::receive_setup()) tcsexam::serve(*setup);
  } catch (const std::exception& error) {
    tcsexam::send_fault(error.what());
    return 1;
  }
  return 0;
}
