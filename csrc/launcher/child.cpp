#include "launcher/child.h"

#include <linux/capability.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <stdexcept>

#include "forks/request.h"
#include "launcher/landlock.h"
#include "launcher/resource_limits.h"
#include "launcher/tree.h"

namespace tcsexam {
namespace {

constexpr char kOurFault = 'F';
constexpr char kNotExecutable = 'X';
constexpr int kBusyRetries = 200;
constexpr useconds_t kBusyPauseUs = 5000;

// Zero names the caller.
void join_cgroup(const Job& job, int process) {
  if (job.cgroup.empty()) return;
  const bool joined = write_text(job.cgroup + "/cgroup.procs", std::to_string(process));
  require(joined ? 0 : -1, "join the cgroup", job.cgroup);
}

void limit_resources(const Launcher& launcher, const Job& job) {
  setpriority(PRIO_PROCESS, 0, launcher.niceness);
  write_text("/proc/self/oom_score_adj", "1000");  // If the host runs short, this goes first.
  join_cgroup(job, 0);
  set_program_limits(job.limits);
}

// With no new privileges, not even user 0 regains a capability by executing a file.
void drop_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3]{};
  require(syscall(SYS_capset, &header, none), "drop capabilities");
  require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up new privileges");
}

// Root without capabilities cannot pass through another user's private folder. That must not be
// taken for the program's failure.
void require_reach(const Job& job) {
  require(access(job.app.c_str(), F_OK), "reach, without capabilities,", job.app);
  for (const ViewStep& step : job.view) {
    if (step.kind != ViewStep::Kind::kList) continue;
    if (access(step.path.c_str(), F_OK) < 0 && errno == EACCES) {
      require(-1, "reach, without capabilities,", step.path);
    }
  }
}

void confine(const Launcher& launcher, const Job& job) {
  if (launcher.root) {
    launcher.root->enter();
  } else {
    require(chdir(job.app.c_str()), "enter", job.app);
  }
  if (launcher.setup.mode == Mode::kNone) return;
  drop_capabilities();
  if (launcher.setup.mode == Mode::kLandlock) {
    require_reach(job);
    enforce_landlock(launcher.setup, job);
  }
  install_filter(launcher.filter);
}

void start_afresh(const Streams& streams) {
  require(dup2(streams.input, STDIN_FILENO), "redirect standard input");
  require(dup2(streams.output, STDOUT_FILENO), "redirect standard output");
  require(dup2(streams.error, STDERR_FILENO), "redirect standard error");
  require(setsid(), "start a session");
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGXFSZ, SIG_DFL);
  sigset_t no_signals;
  sigemptyset(&no_signals);
  sigprocmask(SIG_SETMASK, &no_signals, nullptr);
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// The paths at which the program may lie, by the job's own PATH.
std::vector<std::string> candidates(const Job& job) {
  const std::string& name = job.arguments.at(0);
  if (name.find('/') != name.npos) return {name};
  std::vector<std::string> paths;
  constexpr std::string_view kPrefix = "PATH=";
  for (const std::string& variable : job.environment) {
    if (!variable.starts_with(kPrefix)) continue;
    for (size_t start = kPrefix.size(); start < variable.size();) {
      const size_t end = std::min(variable.find(':', start), variable.size());
      if (end > start) paths.push_back(variable.substr(start, end - start) + "/" + name);
      start = end + 1;
    }
  }
  return paths;
}

// Returns only on failure, with its reason.
std::string execute(const Job& job) {
  const auto arguments = pointers_to(job.arguments);
  const auto environment = pointers_to(job.environment);
  int error = ENOENT;
  for (const std::string& path : candidates(job)) {
    // A file that the judge has just written stays busy while a fork of the judge holds it.
    for (int attempt = 0; attempt < kBusyRetries; ++attempt) {
      execve(path.c_str(), arguments.data(), environment.data());
      if (errno != ETXTBSY) break;
      usleep(kBusyPauseUs);
      errno = ETXTBSY;
    }
    if (errno != ENOENT) error = errno;
  }
  std::string reason = "cannot execute " + job.arguments[0] + ": " + std::strerror(error);
  if (error == ENOENT && access(job.arguments[0].c_str(), F_OK) == 0) {
    reason += " (the file is there, but not the interpreter that it names)";
  }
  return reason;
}

[[noreturn]] void become_program(const Launcher& launcher, const Job& job, const Streams& streams,
                                 Pipe& traced, const Pipe& failure, const Descriptor& server_end) {
  std::string message;
  try {
    traced.writer.close();
    char byte = 0;
    if (read(traced.reader.get(), &byte, 1) != 1) _exit(1);
    start_afresh(streams);
    limit_resources(launcher, job);
    confine(launcher, job);
    // Until now that number is a descriptor of the launcher's own, which the program does not need.
    if (server_end.is_open()) require(dup2(server_end.get(), kForkSocket), "pass a socket on");
    message = kNotExecutable + execute(job);
  } catch (const std::exception& error) {
    message = kOurFault + std::string(error.what());
  }
  const size_t size = std::min<size_t>(message.size(), PIPE_BUF);
  _exit(write(failure.writer.get(), message.data(), size) < 0 ? 2 : 1);
}

}  // namespace

Child::Child(Launcher& launcher, const Job& job, const Streams& streams) {
  Pipe traced;
  if (job.start == Start::kFork) {
    const std::string folder = launcher.root ? "/app" : job.app;
    const auto copy = launcher.server->copy(job, folder, streams, traced.reader.get());
    if (!copy) throw ServerIsGone{};
    id_ = *copy;
    join_cgroup(job, id_);
  } else {
    id_ = execute_program(launcher, job, streams, traced);
  }
  failure_.writer.close();
  if (launcher.setup.mode != Mode::kNone) trace(id_);
  require(write(traced.writer.get(), "", 1), "release the program");
}

int Child::execute_program(Launcher& launcher, const Job& job, const Streams& streams,
                           Pipe& traced) {
  const FilterOptions wanted{job.limits.memory_bytes, !job.watched.empty()};
  if (launcher.setup.mode != Mode::kNone && launcher.filter_options != wanted) {
    launcher.filter = build_filter(launcher.setup, wanted);
    launcher.filter_options = wanted;
  }
  Descriptor server_end;
  if (job.start == Start::kServe) {
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), "make a socket");
    server_socket_ = Descriptor(ends[0]);
    server_end = Descriptor(ends[1]);
  }
  const int id = require(fork(), "start a process");
  if (id == 0) become_program(launcher, job, streams, traced, failure_, server_end);
  return id;
}

std::optional<std::string> Child::execution_failure() const {
  char message[PIPE_BUF];
  const ssize_t size = read(failure_.reader.get(), message, sizeof message);
  if (size <= 0) return std::nullopt;
  const std::string reason(message + 1, size - 1);
  if (message[0] == kOurFault) throw std::runtime_error(reason);
  return reason;
}

}  // namespace tcsexam
