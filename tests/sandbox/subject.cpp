// The program that the sandbox tests run: `subject ACTION [ARGUMENT]...`.
//
// An attempt exits with 0 if it succeeded and with 1 if it was refused. It aims only at the file,
// process or listener that the test names. Every load is bounded in size and in time.
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr unsigned kLongestLifeS = 60;
constexpr long kPidfdOpenCall = 434;
constexpr long kIoUringSetupCall = 425;

struct Arguments {
  const char* text;
  long first;
  long second;
};

[[noreturn]] void linger() {
  sleep(kLongestLifeS);
  _exit(0);
}

char* fill(long megabytes, int flags = MAP_PRIVATE | MAP_ANONYMOUS, int file = -1) {
  void* memory = mmap(nullptr, megabytes * kMegabyte, PROT_READ | PROT_WRITE, flags, file, 0);
  if (memory == MAP_FAILED) abort();
  return static_cast<char*>(memset(memory, 1, megabytes * kMegabyte));
}

void spin_until(long milliseconds) {
  // Reading this clock is a system call, and a solver spends most of its time outside the kernel.
  while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000)) {
    for (int step = 0; step < 2000; ++step) asm volatile("");
  }
}

void start_thread(void* (*work)(void*), void* argument = nullptr) {
  pthread_t thread;
  if (pthread_create(&thread, nullptr, work, argument) != 0) abort();
}

// A name that starts with "@" is an abstract one.
bool reach_local(const char* name, int socket_descriptor, bool is_datagram) {
  sockaddr_un address{AF_UNIX, {}};
  strncpy(address.sun_path, name, sizeof address.sun_path - 1);
  if (name[0] == '@') address.sun_path[0] = 0;
  const socklen_t size = offsetof(sockaddr_un, sun_path) + strlen(name);
  const auto* target = reinterpret_cast<sockaddr*>(&address);
  if (is_datagram) return sendto(socket_descriptor, "x", 1, 0, target, size) == 1;
  return connect(socket_descriptor, target, size) == 0;
}

bool reach_loopback(long port, int type) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  return connect(socket(AF_INET, type, 0), reinterpret_cast<const sockaddr*>(&address),
                 sizeof address) == 0;
}

int open_of_process(long process, const char* name) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%ld/%s", process, name);
  return open(path, O_RDONLY);
}

int open_temporary(const char* name) {
  return openat(open(getenv("TMPDIR"), O_RDONLY), name, O_RDWR | O_CREAT, 0600);
}

void write_megabytes(int file, long count) {
  static char block[kMegabyte];
  while (count-- > 0 && write(file, block, sizeof block) > 0) continue;
}

struct Action {
  const char* name;
  bool (*perform)(Arguments);
};

#define ACTION(name, ...) {name, []([[maybe_unused]] Arguments a) -> bool { __VA_ARGS__; }}

// clang-format off
const Action kActions[] = {
    // On a file
    ACTION("read", return open(a.text, O_RDONLY) >= 0),
    ACTION("write", return write(open(a.text, O_WRONLY), "x", 1) == 1),
    ACTION("truncate", return truncate(a.text, 0) == 0),
    ACTION("open_truncating", return open(a.text, O_RDONLY | O_TRUNC) >= 0),
    ACTION("chmod", return chmod(a.text, 0777) == 0),
    ACTION("fchmod", return fchmod(open(a.text, O_RDONLY), 0777) == 0),
    ACTION("chmod_by_link", return symlink(a.text, "link") == 0 && chmod("link", 0777) == 0),
    ACTION("chown", return chown(a.text, getuid(), getgid()) == 0),
    ACTION("utime", return utimensat(AT_FDCWD, a.text, nullptr, 0) == 0),
    ACTION("xattr", return setxattr(a.text, "user.mark", "x", 1, 0) == 0),
    ACTION("flags", int flags = 0; const int file = open(a.text, O_RDONLY);
           ioctl(file, FS_IOC_GETFLAGS, &flags); flags |= FS_NODUMP_FL;
           return ioctl(file, FS_IOC_SETFLAGS, &flags) == 0),
    ACTION("link", return linkat(AT_FDCWD, a.text, AT_FDCWD, "link", AT_SYMLINK_FOLLOW) == 0),
    ACTION("rename", return rename(a.text, "moved") == 0),
    ACTION("unlink", return unlink(a.text) == 0),

    // On a process
    ACTION("kill", return kill(a.first, SIGCONT) == 0),
    ACTION("kill_group", return kill(-a.first, SIGCONT) == 0),
    ACTION("tgkill", return syscall(SYS_tgkill, a.first, a.first, SIGCONT) == 0),
    ACTION("sigqueue", return sigqueue(a.first, SIGCONT, {}) == 0),
    ACTION("setown", return fcntl(STDERR_FILENO, F_SETOWN, a.first) == 0),
    ACTION("pidfd", return syscall(kPidfdOpenCall, a.first, 0) >= 0),
    ACTION("ptrace", return ptrace(PTRACE_SEIZE, a.first, nullptr, nullptr) == 0),
    ACTION("process_vm", return process_vm_readv(a.first, nullptr, 0, nullptr, 0, 0) == 0),
    ACTION("environ", return open_of_process(a.first, "environ") >= 0),
    ACTION("cmdline", return open_of_process(a.first, "cmdline") >= 0),
    ACTION("root", return open_of_process(a.first, "root") >= 0),
    ACTION("renice", return setpriority(PRIO_PROCESS, a.first, 19) == 0),
    ACTION("schedule", const sched_param none{}; return !sched_setscheduler(a.first, SCHED_BATCH, &none)),
    ACTION("prlimit", const rlimit none{}; return prlimit(a.first, RLIMIT_CORE, &none, nullptr) == 0),

    // On a listener
    ACTION("tcp", return reach_loopback(a.first, SOCK_STREAM)),
    ACTION("udp", return reach_loopback(a.first, SOCK_DGRAM)),
    ACTION("local", return reach_local(a.text, socket(AF_UNIX, SOCK_STREAM, 0), false)),
    ACTION("datagram", int pair[2]; return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 &&
           reach_local(a.text, pair[0], true)),

    // On nothing but itself
    ACTION("own_listener", const int listener = socket(AF_UNIX, SOCK_STREAM, 0);
           const sockaddr_un address{AF_UNIX, "listener"};
           return bind(listener, (const sockaddr*)&address, sizeof address) == 0 &&
           listen(listener, 1) == 0 && reach_local(a.text, socket(AF_UNIX, SOCK_STREAM, 0), false)),
    ACTION("io_uring", char settings[120] = {}; return syscall(kIoUringSetupCall, 1, settings) >= 0),
    ACTION("keyring", return syscall(SYS_add_key, "user", "mark", "x", 1, -1) >= 0),
    ACTION("system_v", return shmctl(shmget(IPC_PRIVATE, 1, 0600), IPC_RMID, nullptr) == 0),
    ACTION("memfd", return memfd_create("mark", 0) >= 0),
    ACTION("inotify", return inotify_init1(0) >= 0),
    ACTION("unshare", return unshare(CLONE_NEWUSER) == 0),
    ACTION("clone_user", return syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0) >= 0),
    ACTION("clone_untraced", return syscall(SYS_clone, CLONE_UNTRACED | SIGCHLD, 0, 0, 0, 0) >= 0),
    ACTION("chroot", return chroot(".") == 0),
    ACTION("own_filter", sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
           const sock_fprog filter{1, &allow}; prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
           return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0),
    ACTION("stray_descriptor", for (int file = 3; file < 256; ++file) {
             if (fcntl(file, F_GETFD) >= 0) return true;
           } return false),
    ACTION("leave_cores", cpu_set_t cores; memset(&cores, 0xff, sizeof cores);
           sched_setaffinity(0, sizeof cores, &cores); sched_getaffinity(0, sizeof cores, &cores);
           return CPU_COUNT(&cores) != 1 || !CPU_ISSET(a.first, &cores)),
#ifdef __x86_64__
    ACTION("x32", syscall(0x40000000 | SYS_getpid); return true),
    ACTION("i386", int call = 20; asm volatile("int $0x80" : "+a"(call)); return true),
#endif

    // Time
    ACTION("sleep", linger()),
    ACTION("stop", raise(SIGSTOP); return true),
    ACTION("spin", spin_until(a.first); return true),
    ACTION("spin_in_children", for (long count = 0; count < a.first; ++count) {
             if (fork() == 0) break;
           } spin_until(kLongestLifeS * 1000); return true),
    ACTION("spin_for_wall_time", signal(SIGALRM, [](int) { _exit(0); }); ualarm(a.first * 1000, 0);
           spin_until(kLongestLifeS * 1000); return false),
    ACTION("kill_self_when_told", signal(SIGCONT, [](int) { raise(SIGKILL); }); linger()),
    ACTION("busy_launcher", if (fork() != 0) fork();
           while (true) kill(getpid(), 0)),
    ACTION("spin_in_orphans", int done[2]; char byte; if (pipe(done) != 0) abort();
           signal(SIGCHLD, a.second ? SIG_IGN : SIG_DFL);
           for (int count = 0; count < 2; ++count) {
             if (fork() != 0) continue;
             if (fork() == 0) spin_until(a.first);
             _exit(0);
           }
           close(done[1]); return read(done[0], &byte, 1) == 0),
    ACTION("leave_daemon", int ready[2]; char byte; if (pipe(ready) != 0) abort();
           if (fork() == 0) {
             setsid(); signal(SIGTERM, SIG_IGN);
             if (fork() != 0) _exit(0);
             puts("ready"); fflush(stdout); close(ready[1]); linger();
           }
           close(ready[1]); if (read(ready[0], &byte, 1) != 0) abort();
           if (a.second) linger();
           return true),
    ACTION("flee", for (int count = 0; count < 5000; ++count) {
             if (fork() != 0) { if (count == 0) linger(); _exit(0); }
             setsid();
           } linger()),

    // Memory, in megabytes
    ACTION("fill", fill(a.first); return true),
    ACTION("burst", return munmap(fill(a.first), a.first * kMegabyte) == 0),
    ACTION("reserve", return mmap(nullptr, a.first * kMegabyte, PROT_NONE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED),
    ACTION("ask_too_much", void* volatile memory = malloc(size_t{1} << 60);
           if (!memory && a.first) abort();
           return true),
    ACTION("fill_children", for (long count = 0; count < a.second; ++count) {
             if (fork() == 0) { fill(a.first); linger(); }
           } linger()),
    ACTION("fill_behind_dead_leader", for (long count = 0; count < a.second; ++count) {
             if (fork() != 0) continue;
             start_thread([](void* size) -> void* { fill((long)size); linger(); }, (void*)a.first);
             syscall(SYS_exit, 0);
           } linger()),
    ACTION("share_with_children", fill(a.first);
           for (long count = 0; count < a.second; ++count) if (fork() == 0) linger();
           return usleep(200000) == 0),
    ACTION("share_with_vfork", fill(a.first);
           if (vfork() == 0) { usleep(200000); _exit(0); } return true),
    ACTION("fill_shared", fill(a.first, MAP_SHARED | MAP_ANONYMOUS); linger()),
    ACTION("fill_shared_unmapped", for (long count = 0; count < a.first; ++count) {
             madvise(fill(1, MAP_SHARED | MAP_ANONYMOUS), kMegabyte, MADV_DONTNEED); usleep(500);
           } linger()),
    ACTION("map_temporary", const int file = open_temporary("mapped");
           if (ftruncate(file, a.first * kMegabyte) != 0) abort();
           fill(a.first, MAP_SHARED, file); return usleep(100000) == 0),
    ACTION("fill_nameless", for (long count = 0; count < a.second; ++count) {
             const int file = open_temporary("nameless");
             unlinkat(open(getenv("TMPDIR"), O_RDONLY), "nameless", 0);
             write_megabytes(file, a.first);
           } linger()),
    ACTION("fill_mapped_nameless", for (long count = 0; count < a.second; ++count) {
             const int file = open_temporary("nameless");
             unlinkat(open(getenv("TMPDIR"), O_RDONLY), "nameless", 0);
             write_megabytes(file, a.first);
             mmap(nullptr, 1, PROT_READ, MAP_SHARED, file, 0); close(file);
           } linger()),
    ACTION("fill_sockets", for (long count = 0; count < a.first; ++count) {
             int pair[2]; const int size = kMegabyte;
             if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pair) != 0) abort();
             setsockopt(pair[0], SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
             write_megabytes(pair[0], 1); write_megabytes(pair[1], 1);
           } if (a.second) linger();
           return usleep(100000) == 0),
    ACTION("fill_pipes", for (long count = 0; count < a.first; ++count) {
             int ends[2];
             if (pipe2(ends, O_NONBLOCK) != 0) abort();
             fcntl(ends[1], F_SETPIPE_SZ, kMegabyte); write_megabytes(ends[1], 1);
           } if (a.second) linger();
           return usleep(100000) == 0),
    ACTION("tmpfile", FILE* file = tmpfile(); return file && fputs("x", file) >= 0),
    ACTION("map_input", const int file = open(a.text, O_RDONLY);
           const off_t size = lseek(file, 0, SEEK_END);
           mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
           return usleep(50000) == 0),
    ACTION("change_by_mapping", const int file = open(a.text, O_RDWR);
           auto* bytes = (volatile char*)mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
           bytes[0] = bytes[0] + 1; return true),

    // Tasks
    ACTION("children", for (long count = 0; count < a.first; ++count) if (fork() == 0) linger();
           if (a.second) linger();
           return true),
    ACTION("zombies", for (long count = 0; count < a.first; ++count) {
             if (fork() == 0) _exit(0);
             usleep(1000);
           } linger()),
    ACTION("threads", for (long count = 0; count < a.first; ++count) {
             start_thread([](void*) -> void* { linger(); });
           } if (a.second) linger();
           return true),
    ACTION("take_turns", for (long count = 0; count < a.first; ++count) {
             pthread_t thread;
             pthread_create(&thread, nullptr, [](void*) -> void* { return nullptr; }, nullptr);
             pthread_join(thread, nullptr);
             if (fork() == 0) _exit(0);
             wait(nullptr);
           } return true),
    ACTION("execute_from_thread", start_thread([](void*) -> void* {
             execl("/bin/sh", "sh", "-c", "exit 7", nullptr); abort();
           }); linger()),

    // Leftovers
    ACTION("nest", if (chdir(a.text) != 0) abort();
           for (long count = 0; count < a.second; ++count) {
             if (mkdir("inner", 0700) != 0 || chdir("inner") != 0 || chmod("..", 0) != 0) abort();
           } return true),
};
// clang-format on

}  // namespace

int main(int count, char** words) {
  alarm(kLongestLifeS);
  const char* text = count > 2 ? words[2] : "";
  const Arguments arguments{text, atol(text), count > 3 ? atol(words[3]) : 0};
  for (const Action& action : kActions) {
    if (strcmp(action.name, words[1]) == 0) return action.perform(arguments) ? 0 : 1;
  }
  return 2;
}
