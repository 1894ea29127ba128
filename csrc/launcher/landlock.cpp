#include "launcher/landlock.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>

#include "launcher/system.h"

namespace tcsexam {
namespace {

constexpr long kCreateRulesetCall = 444;
constexpr long kAddRuleCall = 445;
constexpr long kRestrictSelfCall = 446;
constexpr int kAskVersion = 1;
constexpr int kPathBeneath = 1;

constexpr uint64_t kExecute = 1 << 0;
constexpr uint64_t kWriteFile = 1 << 1;
constexpr uint64_t kReadFile = 1 << 2;
constexpr uint64_t kReadFolder = 1 << 3;
constexpr uint64_t kMakeDevices = (1 << 6) | (1 << 11);
constexpr uint64_t kRightsOfFirstAbi = (1 << 13) - 1;
constexpr uint64_t kRefer = 1 << 13;
constexpr uint64_t kTruncate = 1 << 14;
constexpr uint64_t kReachLocalSocket = 1 << 16;
constexpr uint64_t kScopeSocketsAndSignals = 0b11;
constexpr int kAbiWithRefer = 2;
constexpr int kAbiWithTruncate = 3;
constexpr int kAbiWithScopes = 6;

constexpr uint64_t kUseFile = kExecute | kReadFile;
constexpr uint64_t kChangeFile = kWriteFile | kTruncate;
constexpr uint64_t kWrite = ~kMakeDevices;

constexpr const char* kReadableFiles[] = {"/dev/random",   "/dev/urandom", "/proc/cpuinfo",
                                          "/proc/meminfo", "/proc/stat",   "/proc/filesystems"};
constexpr const char* kWritableDevices[] = {"/dev/null", "/dev/zero", "/dev/full"};

class Ruleset {
 public:
  explicit Ruleset(int abi) {
    if (abi >= kAbiWithRefer) handled_ |= kRefer;
    if (abi >= kAbiWithTruncate) handled_ |= kTruncate;
    if (abi >= kAbiWithLocalSockets) handled_ |= kReachLocalSocket;
    const struct {
      uint64_t files, network, scopes;
    } handled{handled_, 0, abi >= kAbiWithScopes ? kScopeSocketsAndSignals : 0};
    rules_ = Descriptor(require(syscall(kCreateRulesetCall, &handled, sizeof handled, 0),
                                "create a Landlock ruleset"));
  }

  // A right that only folders have makes the rule void for a file. Pipes need no rule.
  void allow(int file, uint64_t rights) const {
    const struct __attribute__((packed)) {
      uint64_t rights;
      int32_t file;
    } rule{rights & handled_, file};
    const long result = syscall(kAddRuleCall, rules_.get(), kPathBeneath, &rule, 0);
    if (result < 0 && errno != EINVAL && errno != EBADFD) require(result, "add a Landlock rule");
  }

  void allow_if_present(const std::string& path, uint64_t rights) const {
    const Descriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (file.is_open()) allow(file.get(), rights);
  }

  void enforce() const { require(syscall(kRestrictSelfCall, rules_.get(), 0), "enforce Landlock"); }

 private:
  uint64_t handled_ = kRightsOfFirstAbi;
  Descriptor rules_;
};

}  // namespace

int landlock_abi() {
  return static_cast<int>(std::max(syscall(kCreateRulesetCall, nullptr, 0, kAskVersion), 0L));
}

void enforce_landlock(const Setup& setup, const Job& job) {
  const Ruleset rules(setup.landlock_abi);
  for (const ViewStep& step : job.view) {
    if (step.kind == ViewStep::Kind::kShow) rules.allow_if_present(step.path, kUseFile);
    if (step.kind == ViewStep::Kind::kList) rules.allow_if_present(step.path, kReadFolder);
  }
  for (const char* path : kReadableFiles) rules.allow_if_present(path, kReadFile);
  // This is the first process's folder: a rule cannot name those of later ones.
  rules.allow_if_present("/proc/self", kReadFile | kReadFolder);
  for (const char* path : kWritableDevices) rules.allow_if_present(path, kReadFile | kChangeFile);
  for (const auto& path : {job.app, setup.output, setup.temporary, setup.stand_in}) {
    rules.allow(open_required(path, O_PATH).get(), kWrite);
  }
  rules.allow(open_required(setup.input, O_PATH).get(), kUseFile | kReadFolder);
  // For programs that open /dev/stdin or /dev/stdout.
  rules.allow(STDIN_FILENO, kReadFile);
  rules.allow(STDOUT_FILENO, kChangeFile);
  rules.enforce();
}

}  // namespace tcsexam
