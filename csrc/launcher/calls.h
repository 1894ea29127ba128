// System call numbers, sorted by what becomes of them in the sandbox. A call that is in no list,
// and has no rule of its own in filter.cpp, fails with ENOSYS as on a kernel that lacks it. That
// covers io_uring, ptrace, process_vm_*, pidfd_*, keyrings, System V and POSIX queues and shared
// memory, memfd_*, userfaultfd, bpf, perf, inotify, mounts, namespaces, clone3, openat2, seccomp,
// and whatever later kernels add.
#pragma once

#include <sys/syscall.h>

namespace tcsexam {

// Newer than some systems' headers, and the same on every architecture.
inline constexpr int kCloseRangeCall = 436;
inline constexpr int kFaccessat2Call = 439;
inline constexpr int kEpollPwait2Call = 441;
inline constexpr int kFutexWaitvCall = 449;

// clang-format off

// Calls that touch only the caller, or files that it has open.
inline constexpr int kHarmlessCalls[] = {
    // Descriptors
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, kCloseRangeCall, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_sendfile, SYS_copy_file_range, SYS_splice, SYS_tee, SYS_fsync, SYS_fdatasync, SYS_flock,
    SYS_ftruncate, SYS_fadvise64, SYS_readahead, SYS_eventfd2, SYS_signalfd4, SYS_ppoll,
    SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, kEpollPwait2Call,
    // Files
    SYS_fstat, SYS_fstatfs, SYS_getdents64, SYS_getcwd, SYS_fchdir, SYS_umask,
    // Memory
    SYS_brk, SYS_munmap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_mlock, SYS_munlock,
    SYS_mlockall, SYS_munlockall, SYS_membarrier, SYS_get_mempolicy, SYS_set_mempolicy, SYS_mbind,
    // Processes and threads
    SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    kFutexWaitvCall, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_personality,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_setpgid, SYS_getsid, SYS_setsid,
    SYS_getrlimit, SYS_setrlimit, SYS_getrusage, SYS_getpriority, SYS_getcpu, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_getattr,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_sched_rr_get_interval,
    // Identity, which cannot change without a capability
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid, SYS_capget,
    // Signals
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    // Time and the host
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime, SYS_uname, SYS_sysinfo, SYS_getrandom,
    // Sockets that it already has
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_sendmmsg, SYS_recvmmsg, SYS_shutdown,
    SYS_getsockname, SYS_getpeername, SYS_getsockopt,
#ifdef __x86_64__
    SYS_getdents, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create,
    SYS_epoll_wait, SYS_eventfd, SYS_signalfd, SYS_fork, SYS_vfork, SYS_getpgrp, SYS_pause,
    SYS_alarm, SYS_time, SYS_arch_prctl,
#endif
};

// Calls whose first argument is the process or thread that they act on.
inline constexpr int kCallsOnProcess[] = {
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_prlimit64,
    SYS_sched_setparam, SYS_sched_setscheduler, SYS_sched_setattr,
};

// A call that takes paths, and the arguments that hold them. The root or Landlock decides what it
// may touch. The broker only redirects it, or notes what it asks for.
struct PathCall {
  int number;
  int first;
  int second = -1;
};

inline constexpr PathCall kPathCalls[] = {
    {SYS_openat, 1}, {SYS_newfstatat, 1}, {SYS_statx, 1}, {SYS_statfs, 0}, {SYS_faccessat, 1},
    {kFaccessat2Call, 1}, {SYS_chdir, 0}, {SYS_readlinkat, 1}, {SYS_mkdirat, 1}, {SYS_mknodat, 1},
    {SYS_symlinkat, 0, 2}, {SYS_renameat, 1, 3}, {SYS_renameat2, 1, 3}, {SYS_linkat, 1, 3},
    {SYS_unlinkat, 1}, {SYS_execve, 0}, {SYS_execveat, 1},
#ifdef __x86_64__
    {SYS_open, 0}, {SYS_creat, 0}, {SYS_stat, 0}, {SYS_lstat, 0}, {SYS_access, 0},
    {SYS_readlink, 0}, {SYS_mkdir, 0}, {SYS_rmdir, 0}, {SYS_mknod, 0}, {SYS_symlink, 0, 1},
    {SYS_rename, 0, 1}, {SYS_link, 0, 1}, {SYS_unlink, 0},
#endif
};

// Harmless with namespaces; without, the broker carries them out.
inline constexpr int kFileChangeCalls[] = {
    SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_truncate,
#ifdef __x86_64__
    SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat,
#endif
};

// Harmless where local sockets cannot reach outside; refused elsewhere.
inline constexpr int kSocketAddressCalls[] = {
    SYS_bind, SYS_connect, SYS_listen, SYS_accept, SYS_accept4,
};

// Calls that report success and do nothing, since a failure would stop honest programs.
inline constexpr int kIgnoredCalls[] = {
    SYS_sched_setaffinity, SYS_sync, SYS_syncfs, SYS_fchown, SYS_fchownat,
#ifdef __x86_64__
    SYS_chown, SYS_lchown,
#endif
};

// Calls that fail as on a file system without the feature. fallocate could fill a disk between two
// samples; the C library falls back on writing.
inline constexpr int kUnsupportedCalls[] = {
    SYS_fallocate, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_getxattr, SYS_lgetxattr,
    SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr, SYS_removexattr, SYS_lremovexattr,
    SYS_fremovexattr,
};

// clang-format on

}  // namespace tcsexam
