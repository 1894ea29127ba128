// What the launcher and tcsexam_fast._host.sandbox say to each other over one stream socket.
//
// A message is a 32-bit length in native byte order, then fields "key=value", each ended by a zero
// byte; a key may repeat. The first message is a Setup and each later one a Job. Each is answered
// by one message, which has the field "fault" if the launcher or the host failed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tcsexam {

enum class Mode { kNamespaces, kLandlock, kNone };

// What stays the same from run to run. All paths are absolute and free of links.
struct Setup {
  Mode mode = Mode::kNone;
  int landlock_abi = 0;
  std::vector<int> cores;
  std::vector<std::string> throttle_files;  // The cpu.stat files of the cgroups above the launcher.
  std::string input;
  std::string output;
  std::string stage;      // With namespaces: an empty folder to mount on.
  std::string temporary;  // Without namespaces: the program's TMPDIR,
  std::string stand_in;   // and its stand-in for /tmp and /dev/shm.
};

// One step in laying out what the program sees of the host's files. Parents come first.
struct ViewStep {
  enum class Kind {
    kShow,  // The tree at `path` can be read. Namespaces: it is the host's `target`, if set.
    kHide,  // Namespaces: it is covered by an empty folder or file.
    kLink,  // `path` is a link to `target`.
    kList,  // Landlock: its folders can be listed.
  };
  Kind kind;
  std::string path;
  std::string target;
  bool operator==(const ViewStep&) const = default;
};

enum class AppUse {
  kOverlay,  // The folder stays as it is, and changes go to memory.
  kCopy,     // The folder is a copy that the caller restores.
  kKeep,     // Changes to the folder are the program's output.
};

enum class Start {
  kExecute,
  kServe,  // The program becomes the launcher's fork server (fork_server.h).
  kFork,   // It is a copy of that server, and has the server's environment, view and limits on
           // single processes.
};

struct Limits {
  double wall_s = 0;
  double term_s = 0;  // Infinite if there is none.
  int64_t memory_bytes = 0;
  int64_t output_bytes = 0;
  int64_t disk_quota_bytes = 0;  // So much may lie on disk, however little is free.
  int64_t processes = 0;
};

struct Job {
  Start start = Start::kExecute;
  std::vector<int> cores;  // If there are any, the launcher moves to these first.
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::vector<ViewStep> view;
  std::vector<std::string> watched;  // Absolute paths, and names of programs.
  std::string app;
  AppUse app_use = AppUse::kCopy;
  std::string standard_input;  // Empty for none, as are the next two.
  std::string standard_output;
  std::string error_copy;  // A file that gets all of standard error, up to the limit on output.
  std::string cgroup;
  Limits limits;
};

// The ending of a job that could not become a fork server, or that found none.
inline constexpr const char* kNoServer = "no_server";

struct Report {
  std::string ending;
  int wait_status = 0;
  bool terminated = false;
  bool copy_is_suspect = false;  // The app's files may have changed with no new time stamp.
  bool crowds_disk = false;      // Whatever the ending, its files must go at once.
  bool killed_unasked = false;   // A process died of a SIGKILL whose sender is not known.
  double wall_s = 0;
  double cpu_s = 0;
  double lost_s = 0;
  int64_t peak_bytes = 0;
  std::string error_tail{};
  std::string hindering_limit{};  // See resource_limits.h.
  std::string sought{};           // The watched tools that it looked for, one a line.
};

// The launcher's end of the socket.
inline constexpr int kChannel = 0;

// These return nothing once the caller has closed its end.
std::optional<Setup> receive_setup();
std::optional<Job> receive_job();

void send_ready();
void send_report(const Report& report);
void send_fault(const std::string& reason);

}  // namespace tcsexam
