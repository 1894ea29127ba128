#include "launcher/contention.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace tcsexam {
namespace {

// A process is taken to have at most so many times its user time as kernel time, and to cause at
// most so many times its kernel time as work for the kernel's threads.
constexpr double kMaxKernelRatio = 8;
// So much user time of others proves nothing, since it can be rounding or an idle host's daemons.
constexpr double kRoundingS = 0.02;
constexpr double kNoiseShare = 0.01;
constexpr double kMaxStealPerWakeS = 50e-6;
constexpr double kMinFreezeS = 0.1;

// The kernel's clocks for a process, which the C library does not name.
enum class TickClock { kUserAndKernel = 0, kUser = 1 };

double tick_clock_s(int process, TickClock kind) {
  const auto clock = static_cast<clockid_t>(~process * 8 + static_cast<int>(kind));
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

// A schedstat file holds a task's time on a core, its time waiting for one, and its turns.
Waits parse_waits(const char* statistics) {
  Waits waits;
  std::sscanf(statistics, "%*f %lf %lf", &waits.total_s, &waits.count);
  waits.total_s *= 1e-9;
  return waits;
}

void add(Waits& sum, const Waits& part) {
  sum.total_s += part.total_s;
  sum.count += part.count;
}

// The two versions of cgroups use different names and units.
double read_throttled_s(const std::string& path) {
  const std::string text = read_text(path);
  return static_cast<double>(number_after(text, "throttled_usec")) * 1e-6 +
         static_cast<double>(number_after(text, "throttled_time")) * 1e-9;
}

double excess(double value, double threshold) {
  return std::max(value - threshold, 0.0);
}

}  // namespace

TickTime tick_time_of(int process) {
  const double user_s = tick_clock_s(process, TickClock::kUser);
  return {user_s, tick_clock_s(process, TickClock::kUserAndKernel) - user_s};
}

void ContentionMeter::begin() {
  if (start_) return;
  start_ = read_host();
  own_statistics_ = Descriptor(open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC));
  own_wait_s_ = own_wait_s();
}

ContentionMeter::Reading ContentionMeter::read_host() const {
  Reading reading;
  const std::string text = read_text("/proc/stat");
  const double unit_s = 1.0 / static_cast<double>(sysconf(_SC_CLK_TCK));
  for (const int core : setup_.cores) {
    const size_t line = text.find("\ncpu" + std::to_string(core) + " ");
    double user = 0, nice = 0, system = 0, hard = 0, soft = 0, stolen = 0;
    if (line == text.npos) continue;
    std::sscanf(text.c_str() + line, "%*s %lf %lf %lf %*f %*f %lf %lf %lf", &user, &nice, &system,
                &hard, &soft, &stolen);
    reading.cores.user_s += (user + nice) * unit_s;
    reading.cores.kernel_s += (system + hard + soft) * unit_s;
    reading.stolen_s += stolen * unit_s;
  }
  reading.launcher = tick_time_of(0);
  for (const std::string& path : setup_.throttle_files) {
    reading.throttled_s.push_back(read_throttled_s(path));
  }
  return reading;
}

double ContentionMeter::own_wait_s() const {
  char text[128] = {};
  return pread(own_statistics_.get(), text, sizeof text - 1, 0) > 0 ? parse_waits(text).total_s : 0;
}

Waits ContentionMeter::all_waits() const {
  Waits waits = past_waits_;
  for (const auto& [task, part] : live_waits_) add(waits, part);
  if (!own_statistics_.is_open()) waits.total_s = INFINITY;
  return waits;
}

void ContentionMeter::note_wake(double late_s, bool had_events) {
  if (!own_statistics_.is_open()) return;
  const double before_s = std::exchange(own_wait_s_, own_wait_s());
  const double wait_s = own_wait_s_ - before_s;
  if (had_events) past_waits_.total_s += wait_s;
  if (late_s - wait_s > kMinFreezeS) frozen_s_ += late_s - wait_s;
}

void ContentionMeter::note_wait(int task) {
  if (!start_ || killed_asleep_.contains(task)) return;
  const Waits waits = parse_waits(read_text(process_path(task, "schedstat")).c_str());
  if (waits.count > 0) live_waits_[task] = waits;
}

// A wait is counted only when it ends, so a runnable task must be read after its death.
void ContentionMeter::note_kill(int task) {
  if (!start_ || read_text(process_path(task, "status")).find("\nState:\tR") != std::string::npos) {
    return;
  }
  note_wait(task);
  killed_asleep_.insert(task);
}

void ContentionMeter::note_death(int task) {
  note_wait(task);
  if (const auto entry = live_waits_.extract(task)) add(past_waits_, entry.mapped());
}

void ContentionMeter::charge(const TickTime& time) {
  charged_.user_s += time.user_s;
  charged_.kernel_s += time.kernel_s;
}

double ContentionMeter::lost_s(double wall_s, double cpu_s) const {
  if (!start_ || wall_s <= 0) return 0;
  const Reading end = read_host();
  const double own_user_s = charged_.user_s + end.launcher.user_s - start_->launcher.user_s;
  const double own_kernel_s = charged_.kernel_s + end.launcher.kernel_s - start_->launcher.kernel_s;
  double throttled_s = 0;
  for (size_t index = 0; index < end.throttled_s.size(); ++index) {
    throttled_s = std::max(throttled_s, end.throttled_s[index] - start_->throttled_s[index]);
  }
  const double user_s = excess(end.cores.user_s - start_->cores.user_s, own_user_s);
  const double kernel_s = excess(end.cores.kernel_s - start_->cores.kernel_s, own_kernel_s);
  const double explained_s = kMaxKernelRatio * excess(user_s, kRoundingS + kNoiseShare * wall_s);
  const double others_s =
      user_s + throttled_s +
      std::max(std::min(kernel_s, explained_s), excess(kernel_s, kMaxKernelRatio * own_kernel_s));
  const Waits waits = all_waits();

  // Stolen time is no wait, since the task seems to run. It counts for the share of the time in
  // which the program ran, less what the program may have caused by waking its core often.
  const double stolen_s = end.stolen_s - start_->stolen_s;
  const double present_s = wall_s - stolen_s / static_cast<double>(setup_.cores.size());
  const double busy_share = cpu_s < present_s ? cpu_s / present_s : 1;
  const double core_s = std::min(waits.total_s, others_s) +
                        busy_share * excess(stolen_s, waits.count * kMaxStealPerWakeS);

  // Threads that wait side by side lose the same wall time.
  const double parallelism = std::max((core_s + cpu_s) / wall_s, 1.0);
  return std::min(core_s / parallelism + frozen_s_, wall_s);
}

}  // namespace tcsexam
