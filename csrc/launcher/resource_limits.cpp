#include "launcher/resource_limits.h"

#include <sys/resource.h>

#include <algorithm>

#include "launcher/system.h"

namespace tcsexam {
namespace {

constexpr rlim_t kUnlimited = RLIM_INFINITY;
constexpr rlim_t kKilobyte = 1024;
constexpr rlim_t kStackBytes = 8 << 20;  // As in a container; a program may raise it.
constexpr rlim_t kLockedBytes = 8 << 20;
constexpr rlim_t kMaxOpenFiles = 4096;
constexpr rlim_t kNoCoreDump = 1;  // Unlike 0, this also stops dumps that are piped to a service.
// The limit on processes counts all of the user's. Below this it may leave a run too few.
constexpr rlim_t kAmpleProcesses = 2048;

struct Setting {
  int resource;
  rlim_t soft;
  rlim_t hard = soft;
};

constexpr Setting kSettings[] = {
    {RLIMIT_CPU, kUnlimited},
    {RLIMIT_FSIZE, kUnlimited},
    {RLIMIT_DATA, kUnlimited},
    {RLIMIT_STACK, kStackBytes, kUnlimited},
    {RLIMIT_CORE, kNoCoreDump},
    {RLIMIT_RSS, kUnlimited},
    {RLIMIT_NPROC, kUnlimited},
    {RLIMIT_NOFILE, kMaxOpenFiles},
    {RLIMIT_MEMLOCK, kLockedBytes},
    {RLIMIT_AS, kUnlimited},
    {RLIMIT_LOCKS, kUnlimited},
    {RLIMIT_SIGPENDING, kUnlimited},
    {RLIMIT_MSGQUEUE, 0},
    {RLIMIT_NICE, 0},
    {RLIMIT_RTPRIO, 0},
    {RLIMIT_RTTIME, kUnlimited},
};

rlim_t hard_limit(int resource) {
  rlimit limit;
  require(getrlimit(resource, &limit), "read a resource limit");
  return limit.rlim_max;
}

void set_within_hard_limit(const Setting& setting) {
  const rlim_t hard = std::min(setting.hard, hard_limit(setting.resource));
  const rlimit limit{std::min(setting.soft, hard), hard};
  require(setrlimit(setting.resource, &limit), "set a resource limit");
}

// One byte more than any file may have, so that a program that is stopped there is seen as over.
rlim_t file_size_limit(const Limits& limits) {
  return std::max(limits.memory_bytes, limits.output_bytes) + 1;
}

}  // namespace

void raise_own_limits() {
  for (const Setting& setting : kSettings) {
    const rlim_t hard = hard_limit(setting.resource);
    const rlimit wanted{setting.soft, setting.hard};
    if (hard < setting.hard && setrlimit(setting.resource, &wanted) == 0) continue;
    set_within_hard_limit({setting.resource, setting.soft, kUnlimited});
  }
}

void set_program_limits(const Limits& limits) {
  for (const Setting& setting : kSettings) set_within_hard_limit(setting);
  set_within_hard_limit({RLIMIT_FSIZE, file_size_limit(limits)});
}

std::string hindering_limit(const Limits& limits, double cpu_s, int64_t descriptor_slots) {
  const struct {
    int resource;
    const char* flag;
    rlim_t unit;
    rlim_t harmless_from;
  } checks[] = {
      {RLIMIT_CPU, "-t", 1, static_cast<rlim_t>(cpu_s + 1.5)},
      {RLIMIT_FSIZE, "-f", kKilobyte, file_size_limit(limits)},
      {RLIMIT_DATA, "-d", kKilobyte, kUnlimited},
      {RLIMIT_AS, "-v", kKilobyte, kUnlimited},
      {RLIMIT_STACK, "-s", kKilobyte, std::max<rlim_t>(limits.memory_bytes, kStackBytes)},
      {RLIMIT_NPROC, "-u", 1, kAmpleProcesses},
      {RLIMIT_NOFILE, "-n", 1, std::min<rlim_t>(descriptor_slots + 1, kMaxOpenFiles)},
  };
  for (const auto& check : checks) {
    const rlim_t hard = hard_limit(check.resource);
    if (hard >= check.harmless_from) continue;
    return std::string("ulimit ").append(check.flag).append(" ") +
           std::to_string(hard / check.unit);
  }
  return {};
}

}  // namespace tcsexam
