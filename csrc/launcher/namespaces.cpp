#include "launcher/namespaces.h"

#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>

#include "launcher/protocol.h"
#include "launcher/system.h"

namespace tcsexam {
namespace {

constexpr int kNamespaces =
    CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
constexpr std::string_view kHostName = "sandbox";

// The caller appears as 65534, the user whom solvers written for TCSExam expect. Root maps all
// other users too if it may, so that the launcher can still reach folders that are theirs.
void map_identity(int child, std::string_view file, unsigned own_id) {
  const std::string path = process_path(child, file);
  const char* swapped = "65534 0 1\n0 65534 1\n1 1 65533\n65535 65535 4294901760\n";
  if (own_id == 0 && write_text(path, swapped)) return;
  const std::string single = "65534 " + std::to_string(own_id) + " 1\n";
  require(write_text(path, single) ? 0 : -1, "write the user namespace's", file);
}

[[noreturn]] void keep(int child, const Pipe& mapped) {
  write_text(process_path(child, "setgroups"), "deny");
  map_identity(child, "uid_map", geteuid());
  map_identity(child, "gid_map", getegid());
  require(write(mapped.writer.get(), "", 1), "release the launcher");
  close(kChannel);
  waitpid(child, nullptr, 0);
  _exit(0);
}

}  // namespace

void enter_namespaces() {
  Pipe mapped;
  const int child = require(syscall(SYS_clone, kNamespaces | SIGCHLD, 0, 0, 0, 0),
                            "create user, PID, mount and network namespaces");
  if (child != 0) keep(child, mapped);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  mapped.writer.close();
  char byte = 0;
  if (read(mapped.reader.get(), &byte, 1) != 1) _exit(1);  // The parent reports why.
  require(sethostname(kHostName.data(), kHostName.size()), "use the new namespaces");
}

}  // namespace tcsexam
