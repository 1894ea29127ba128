#include "launcher/run.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/statfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "launcher/broker/broker.h"
#include "launcher/contention.h"
#include "launcher/files.h"
#include "launcher/memory.h"
#include "launcher/resource_limits.h"
#include "launcher/tree.h"

namespace tcsexam {
namespace {

constexpr double kSampleIntervalS = 0.02;
constexpr double kPausePerSampleCost = 100;  // Samples share a core with the program.
constexpr double kLongestSampleIntervalS = 0.1;
constexpr double kSettlingS = 2;  // For the threads that a fork server has joined to be gone.
constexpr size_t kTailBytes = 4096;
constexpr size_t kPipeBytes = 65536;

Descriptor open_input(const Launcher& launcher, const Job& job) {
  if (job.standard_input.empty()) {
    return open_required(launcher.root ? "run/root/dev/null" : "/dev/null", O_RDONLY);
  }
  if (launcher.root) return launcher.root->open_read_only(job.standard_input);
  return open_required(job.standard_input, O_RDONLY);
}

// Closed if the output goes to the same pipe as errors.
Descriptor open_output(const Launcher& launcher, const Job& job) {
  if (job.standard_output.empty() && job.app_use == AppUse::kKeep) return Descriptor();
  if (job.standard_output.empty() || job.standard_output == "/dev/null") {
    return open_required(launcher.root ? "run/root/dev/null" : "/dev/null", O_WRONLY);
  }
  return open_required(job.standard_output, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
}

Descriptor open_error_copy(const Job& job) {
  if (job.error_copy.empty()) return Descriptor();
  return open_required(job.error_copy, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
}

bool is_in_memory(const std::string& folder) {
  struct statfs status;
  return statfs(folder.c_str(), &status) == 0 && status.f_type == TMPFS_MAGIC;
}

class Run {
 public:
  Run(Launcher& launcher, const Job& job)
      : launcher_(launcher),
        job_(job),
        input_(open_input(launcher, job)),
        output_(open_output(launcher, job)),
        error_copy_(open_error_copy(job)),
        files_(launcher.setup, job, output_),
        memory_(job.limits.memory_bytes),
        contention_(launcher.setup),
        broker_(launcher.setup, job, files_, memory_),
        child_(launcher, job,
               {input_.get(), output_.is_open() ? output_.get() : errors_.writer.get(),
                errors_.writer.get()}),
        tree_(child_.id(), launcher.server ? launcher.server->id() : 0,
              launcher.setup.mode != Mode::kNone, job.limits.processes, broker_, memory_,
              contention_) {
    errors_.writer.close();
    fcntl(errors_.reader.get(), F_SETFL, O_NONBLOCK);
  }

  // False if the judge has gone.
  bool supervise() {
    double next_sample_s = monotonic_s() + kSampleIntervalS;
    while (true) {
      const double wake_s = std::max(std::min(next_sample_s, next_deadline_s()), monotonic_s());
      if (!wait_until(wake_s)) return false;
      const double late_s = monotonic_s() - wake_s;
      const auto [any_handled, any_task_left] = tree_.handle_events();
      contention_.note_wake(late_s, any_handled);
      report_.wall_s = std::max(monotonic_s() - tree_.start_s(), 0.0);
      if (!any_task_left || (tree_.first_status() && !report_.terminated)) return true;
      if (report_.wall_s >= job_.limits.wall_s) return true;
      if (ready_s_ && (take_as_server() || monotonic_s() > *ready_s_ + kSettlingS)) return true;
      if (report_.wall_s >= job_.limits.term_s && !report_.terminated) {
        kill(-child_.id(), SIGTERM);
        report_.terminated = true;
      }
      if (monotonic_s() >= next_sample_s) next_sample_s = sample();
      if (passed_limit()) return true;
    }
  }

  Report conclude() {
    const bool ended_by_itself = tree_.first_status().has_value();
    tree_.kill_all();
    report_.lost_s = contention_.lost_s(report_.wall_s, tree_.cpu_s());
    report_.killed_unasked = tree_.was_killed_unasked();
    while (read_errors()) continue;
    files_.settle();
    memory_.sample({}, stored_bytes(), INFINITY);
    report_.cpu_s = tree_.cpu_s();
    report_.peak_bytes = memory_.peak_bytes();
    report_.wait_status = tree_.first_status().value_or(SIGKILL);
    report_.ending = ending(ended_by_itself);
    report_.crowds_disk = files_.crowds_disk();
    report_.hindering_limit =
        hindering_limit(job_.limits, report_.cpu_s, memory_.descriptor_slots());
    for (const std::string& tool : broker_.sought()) report_.sought.append(tool).push_back('\n');
    // On a tmpfs, writing through a mapping leaves no time stamp.
    const bool watched = launcher_.setup.mode == Mode::kLandlock && !broker_.opened_for_update();
    report_.copy_is_suspect = job_.app_use == AppUse::kCopy && !watched && is_in_memory(job_.app);
    if (const auto reason = child_.execution_failure()) {
      report_.ending = "not_executable";
      report_.error_tail = *reason;
    }
    return report_;
  }

 private:
  bool take_as_server() {
    sample();
    if (!tree_.release_first()) return false;
    launcher_.server.emplace(child_.id(), std::move(child_.server_socket()));
    return true;
  }

  void hear_from_server() {
    char byte = 0;
    if (read(child_.server_socket().get(), &byte, 1) == 1) {
      ready_s_ = monotonic_s();
    } else {
      child_.server_socket().close();
    }
  }

  double next_deadline_s() const {
    const Limits& limits = job_.limits;
    return tree_.start_s() +
           (report_.terminated ? limits.wall_s : std::min(limits.wall_s, limits.term_s));
  }

  bool wait_until(double time_s) {
    pollfd watched[] = {{kChannel, POLLIN, 0},
                        {launcher_.judge.get(), POLLIN, 0},
                        {launcher_.children.get(), POLLIN, 0},
                        {errors_.reader.get(), POLLIN, 0},
                        {child_.server_socket().get(), POLLIN, 0}};
    const auto& [channel, judge, children, errors, server] = watched;
    const double pause_s = std::clamp(time_s - monotonic_s(), 0.0, kLongestSampleIntervalS);
    const timespec pause{0, static_cast<long>(pause_s * 1e9)};
    ppoll(watched, std::size(watched), &pause, nullptr);
    signalfd_siginfo signal;
    if (children.revents) require(read(children.fd, &signal, sizeof signal), "hear of a child");
    if (errors.revents) read_errors();
    if (server.revents) hear_from_server();
    return !channel.revents && !judge.revents;
  }

  // Returns whether there was anything to read.
  bool read_errors() {
    char buffer[kPipeBytes];
    const ssize_t count = read(errors_.reader.get(), buffer, sizeof buffer);
    if (count == 0) errors_.reader.close();
    if (count <= 0) return false;
    if (error_copy_.is_open()) {
      copied_bytes_ += count;
      const bool has_room = copied_bytes_ <= job_.limits.output_bytes;
      if (!has_room || write(error_copy_.get(), buffer, count) != count) error_copy_.close();
    }
    std::string& tail = report_.error_tail;
    const size_t kept = std::min<size_t>(count, kTailBytes);
    tail.append(buffer + count - kept, kept);
    if (tail.size() > kTailBytes) tail.erase(0, tail.size() - kTailBytes);
    return true;
  }

  // Returns the time of the next one.
  double sample() {
    const double start_cpu_s = own_cpu_s();
    if (report_.wall_s > 0) contention_.begin();
    tree_.rediscover();
    const std::vector<Member> members = tree_.address_spaces();
    files_.sample(members, next_deadline_s());
    memory_.sample_host();
    memory_.sample(members, stored_bytes(), next_deadline_s());
    const double pause_s = kPausePerSampleCost * (own_cpu_s() - start_cpu_s);
    return monotonic_s() + std::clamp(pause_s, kSampleIntervalS, kLongestSampleIntervalS);
  }

  int64_t stored_bytes() const {
    return files_.temporary_bytes() + files_.pipe_bytes() +
           (launcher_.root ? launcher_.root->stored_bytes() : 0);
  }

  // The ending that a limit other than wall time calls for, if any.
  const char* passed_limit() const {
    if (tree_.has_too_many_tasks()) return "process_limit";
    if (files_.output_is_too_large()) return "output_limit";
    // A cgroup holds memory itself, but not files on disk.
    const int64_t bytes = job_.cgroup.empty() ? memory_.peak_bytes() : files_.temporary_bytes();
    if (bytes > job_.limits.memory_bytes) return "memory_limit";
    if (files_.crowds_disk()) return "disk_limit";
    return nullptr;
  }

  const char* ending(bool ended_by_itself) const {
    if (job_.start == Start::kServe && ready_s_) return launcher_.server ? "serving" : kNoServer;
    if (const char* limit = passed_limit()) return limit;
    const bool lingered_in_grace = ended_by_itself && report_.terminated;
    if (report_.wall_s >= job_.limits.wall_s && !lingered_in_grace) return "timeout";
    if (report_.wait_status != 0 && broker_.allocation_failed()) return "memory_limit";
    return WIFEXITED(report_.wait_status) ? "exited" : "signalled";
  }

  Launcher& launcher_;
  const Job& job_;
  std::optional<double> ready_s_;  // When the program said that it could serve.
  Report report_;
  Descriptor input_;
  Descriptor output_;
  Descriptor error_copy_;
  int64_t copied_bytes_ = 0;
  Pipe errors_;
  FileMeter files_;
  MemoryMeter memory_;
  ContentionMeter contention_;
  Broker broker_;
  Child child_;
  ProcessTree tree_;
};

}  // namespace

bool await_message(const Launcher& launcher) {
  pollfd watched[] = {{kChannel, POLLIN, 0}, {launcher.judge.get(), POLLIN, 0}};
  while (poll(watched, std::size(watched), -1) < 0 && errno == EINTR) continue;
  return watched[1].revents == 0;
}

std::optional<Report> run(Launcher& launcher, const Job& job) {
  try {
    if (launcher.root) launcher.root->prepare(job);
    Run current(launcher, job);
    if (!current.supervise()) return std::nullopt;
    return current.conclude();
  } catch (const AppInTheWay& error) {
    return Report{.ending = "not_executable", .error_tail = error.what()};
  } catch (const ServerIsGone&) {
    return Report{.ending = kNoServer};
  }
}

}  // namespace tcsexam
