#include "launcher/filter.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <span>

#include "launcher/calls.h"
#include "launcher/landlock.h"
#include "launcher/system.h"

namespace tcsexam {
namespace {

#if defined(__x86_64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
#error "The launcher supports x86-64 and little-endian aarch64."
#endif

constexpr uint32_t kFirstX32Call = 0x40000000;
constexpr uint32_t kSocketTypeMask = 0xf;
constexpr uint32_t kTermios2Request = 0x802c542a;  // TCGETS2

constexpr uint32_t kAllow = SECCOMP_RET_ALLOW;
constexpr uint32_t kBroker = SECCOMP_RET_TRACE;

constexpr uint32_t fail_with(int error) {
  return SECCOMP_RET_ERRNO | error;
}

sock_filter load(size_t offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<uint32_t>(offset));
}

sock_filter load_low_half(int argument) {
  return load(offsetof(seccomp_data, args) + argument * sizeof(uint64_t));
}

sock_filter load_high_half(int argument) {
  return load(offsetof(seccomp_data, args) + argument * sizeof(uint64_t) + sizeof(uint32_t));
}

sock_filter give(uint32_t action) {
  return BPF_STMT(BPF_RET | BPF_K, action);
}

sock_filter jump(uint16_t test, uint32_t value, uint8_t skip_if_true, uint8_t skip_if_false) {
  return BPF_JUMP(static_cast<uint16_t>(BPF_JMP | test | BPF_K), value, skip_if_true,
                  skip_if_false);
}

struct Case {
  uint32_t mask;
  uint32_t value;
  uint32_t action;
};
constexpr uint32_t kAllBits = ~0U;

// The action of the first case that the argument, a 32-bit one, matches under the case's mask.
Filter match(int argument, std::initializer_list<Case> cases, uint32_t otherwise) {
  Filter code;
  for (const Case& one : cases) {
    code.push_back(load_low_half(argument));
    if (one.mask != kAllBits) code.push_back(BPF_STMT(BPF_ALU | BPF_AND | BPF_K, one.mask));
    code.push_back(jump(BPF_JEQ, one.value, 0, 1));
    code.push_back(give(one.action));
  }
  code.push_back(give(otherwise));
  return code;
}

Filter one_of(int argument, std::initializer_list<uint32_t> values, uint32_t action,
              uint32_t otherwise) {
  Filter code{load_low_half(argument)};
  auto remaining = static_cast<uint8_t>(values.size());
  for (const uint32_t value : values) code.push_back(jump(BPF_JEQ, value, remaining--, 0));
  code.push_back(give(otherwise));
  code.push_back(give(action));
  return code;
}

Filter broker_if_large(int argument, int64_t bytes) {
  const auto threshold = static_cast<uint32_t>(std::min<int64_t>(bytes, kAllBits));
  return {load_high_half(argument),       jump(BPF_JEQ, 0, 0, 3), load_low_half(argument),
          jump(BPF_JGE, threshold, 1, 0), give(kAllow),           give(kBroker)};
}

// The broker also notes shared mappings, and those of files. The loader marks its own with
// MAP_DENYWRITE, which spares each launch a few stops for each library.
Filter mmap_rule(int64_t memory_bytes) {
  Filter code{load_low_half(3), jump(BPF_JSET, MAP_SHARED, 1, 0),
              jump(BPF_JSET, MAP_ANONYMOUS | MAP_DENYWRITE, 1, 0), give(kBroker)};
  for (const sock_filter& instruction : broker_if_large(1, memory_bytes))
    code.push_back(instruction);
  return code;
}

// No task may escape the tracer or enter a namespace. Memory is counted on the understanding that
// a vfork child shares its parent's.
Filter clone_rule() {
  constexpr uint32_t kForbidden = CLONE_UNTRACED | CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID |
                                  CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
  return match(0,
               {{CLONE_VFORK | CLONE_VM, CLONE_VFORK, fail_with(EPERM)}, {kForbidden, 0, kAllow}},
               fail_with(EPERM));
}

// Early Landlock lets a file be truncated by an open that does not ask to write, and none checks
// the access mode 3.
Filter open_rule(int flags_argument) {
  return match(flags_argument,
               {{O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, fail_with(EACCES)},
                {O_ACCMODE, O_ACCMODE, fail_with(EACCES)}},
               kBroker);
}

// For each call, code that ends in an action.
using Rules = std::map<uint32_t, Filter>;

void add(Rules& rules, std::span<const int> calls, const Filter& code) {
  for (const int call : calls) rules[call] = code;
}

void add_common_rules(Rules& rules, int64_t memory_bytes) {
  add(rules, kHarmlessCalls, {give(kAllow)});
  add(rules, kIgnoredCalls, {give(fail_with(0))});
  add(rules, kUnsupportedCalls, {give(fail_with(EOPNOTSUPP))});
  add(rules, kCallsOnProcess, {give(kBroker)});
  rules[SYS_prlimit64] = one_of(0, {0}, kAllow, kBroker);  // Every program starts with this one.
  rules[SYS_setpriority] = {give(kBroker)};
  rules[SYS_clone] = clone_rule();
  rules[SYS_mmap] = mmap_rule(memory_bytes);
  rules[SYS_mremap] = broker_if_large(2, memory_bytes);
  // A filter of the program's own could send any call to the broker, and a process that cannot be
  // dumped cannot be measured.
  rules[SYS_prctl] = match(
      0, {{kAllBits, PR_SET_SECCOMP, fail_with(EINVAL)}, {kAllBits, PR_SET_DUMPABLE, fail_with(0)}},
      kAllow);
  // These would have the kernel send signals, or make others wait to open a file. Pipes and sockets
  // are counted as memory on the understanding that their buffers keep their size.
  rules[SYS_fcntl] = one_of(1, {F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY, F_SETPIPE_SZ},
                            fail_with(EPERM), kAllow);
  rules[SYS_setsockopt] = one_of(2, {SO_SNDBUF}, fail_with(0), kAllow);
  rules[SYS_ioctl] =
      one_of(1, {TCGETS, kTermios2Request, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX},
             kAllow, fail_with(ENOTTY));
}

void add_path_rules(Rules& rules, uint32_t action) {
  for (const PathCall& call : kPathCalls) rules[call.number] = {give(action)};
}

// Only a connected pair of local sockets, and not of datagrams, which can be sent to any address.
Filter socket_pair_rule() {
  Filter code{load_low_half(0), jump(BPF_JEQ, AF_UNIX, 1, 0), give(fail_with(EACCES))};
  const Filter types = match(
      1, {{kSocketTypeMask, SOCK_STREAM, kBroker}, {kSocketTypeMask, SOCK_SEQPACKET, kBroker}},
      fail_with(EACCES));
  for (const sock_filter& instruction : types) code.push_back(instruction);
  return code;
}

void add_socket_rules(Rules& rules, bool local_sockets_are_confined) {
  if (local_sockets_are_confined) {
    add(rules, kSocketAddressCalls, {give(kAllow)});
    rules[SYS_socket] = rules[SYS_socketpair] = one_of(0, {AF_UNIX}, kBroker, fail_with(EACCES));
    rules[SYS_connect] = {give(kBroker)};
  } else {
    add(rules, kSocketAddressCalls, {give(fail_with(EACCES))});
    rules[SYS_socket] = {give(fail_with(EACCES))};
    rules[SYS_socketpair] = socket_pair_rule();
  }
}

void add_landlock_rules(Rules& rules) {
  add(rules, kFileChangeCalls, {give(kBroker)});
  add_path_rules(rules, kBroker);
  rules[SYS_openat] = open_rule(2);
#ifdef __x86_64__
  rules[SYS_open] = open_rule(1);
#endif
}

// The calls from `first` up to the next range's first.
struct Range {
  uint32_t first;
  Filter code;
};

std::vector<Range> merge_into_ranges(const Rules& rules) {
  const Filter unknown{give(fail_with(ENOSYS))};
  const auto same_action = [](const Filter& left, const Filter& right) {
    return left.size() == 1 && right.size() == 1 && left[0].k == right[0].k;
  };
  std::vector<Range> ranges;
  for (uint32_t call = 0; call <= rules.rbegin()->first + 1; ++call) {
    const auto rule = rules.find(call);
    const Filter& code = rule == rules.end() ? unknown : rule->second;
    if (ranges.empty() || !same_action(ranges.back().code, code)) ranges.push_back({call, code});
  }
  ranges.push_back({kFirstX32Call, {give(SECCOMP_RET_KILL_PROCESS)}});
  return ranges;
}

// A binary search on the call's number, which the kernel also installs faster than a chain.
void emit_search(std::span<const Range> ranges, Filter& code) {
  if (ranges.size() == 1) {
    code.insert(code.end(), ranges[0].code.begin(), ranges[0].code.end());
    return;
  }
  const size_t middle = ranges.size() / 2;
  Filter lower;
  emit_search(ranges.first(middle), lower);
  if (lower.size() <= UINT8_MAX) {
    code.push_back(jump(BPF_JGE, ranges[middle].first, static_cast<uint8_t>(lower.size()), 0));
  } else {
    code.push_back(jump(BPF_JGE, ranges[middle].first, 0, 1));
    code.push_back(BPF_STMT(BPF_JMP | BPF_JA, static_cast<uint32_t>(lower.size())));
  }
  code.insert(code.end(), lower.begin(), lower.end());
  emit_search(ranges.subspan(middle), code);
}

}  // namespace

Filter build_filter(const Setup& setup, const FilterOptions& options) {
  Rules rules;
  add_common_rules(rules, options.memory_bytes);
  const bool has_namespaces = setup.mode == Mode::kNamespaces;
  add_socket_rules(rules, has_namespaces || setup.landlock_abi >= kAbiWithLocalSockets);
  if (has_namespaces) {
    add(rules, kFileChangeCalls, {give(kAllow)});
    add_path_rules(rules, options.watches_paths ? kBroker : kAllow);
  } else {
    add_landlock_rules(rules);
  }
  Filter code{load(offsetof(seccomp_data, arch)), jump(BPF_JEQ, kArchitecture, 1, 0),
              give(SECCOMP_RET_KILL_PROCESS), load(offsetof(seccomp_data, nr))};
  emit_search(merge_into_ranges(rules), code);
  return code;
}

void install_filter(const Filter& filter) {
  const sock_fprog program{static_cast<uint16_t>(filter.size()),
                           const_cast<sock_filter*>(filter.data())};
  // Without the flag, kernels before 5.16 slow the program down with speculation barriers.
  require(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program),
          "install the seccomp filter");
}

}  // namespace tcsexam
