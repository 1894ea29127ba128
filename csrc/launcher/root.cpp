#include "launcher/root.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <system_error>

namespace tcsexam {
namespace {

constexpr long kMountSetattrCall = 442;
constexpr unsigned kRecursive = 0x8000;
constexpr uint64_t kReadOnly = 0x1;
constexpr uint64_t kNoSetuid = 0x2;

constexpr mode_t kFolderMode = 0755;
constexpr int64_t kInodeBytes = 1024;  // About what the kernel spends on a tmpfs file.
constexpr int64_t kSlackBytes = 1 << 20;

// Files of /proc that tell of the whole host, and that its root user may read with no capability.
constexpr const char* kHostWideFiles[] = {"keys",        "key-users",  "timer_list",  "sched_debug",
                                          "kpagecount",  "kpageflags", "kpagecgroup", "slabinfo",
                                          "vmallocinfo", "cmdline"};

void make_folder(const std::string& path) {
  require(mkdir(path.c_str(), kFolderMode), "create", path);
}

void mount_tmpfs(const std::string& place, const std::string& options) {
  require(mount("tmpfs", place.c_str(), "tmpfs", MS_NOSUID | MS_NODEV, options.c_str()),
          "mount a tmpfs on", place);
}

void bind_tree(const std::string& source, const std::string& place) {
  require(mount(source.c_str(), place.c_str(), nullptr, MS_BIND | MS_REC, nullptr), "mount",
          source);
}

void make_read_only(const std::string& place) {
  // Private, or a later mount on the host would turn up inside, and writable.
  const struct {
    uint64_t set = kReadOnly | kNoSetuid, clear = 0, propagation = MS_PRIVATE, user_namespace = 0;
  } change;
  require(syscall(kMountSetattrCall, AT_FDCWD, place.c_str(), kRecursive, &change, sizeof change),
          "make a mount read-only (Linux 5.12 or later can)");
}

// Creates `path` and its parents under `root`. It follows no link, since a submission's links in
// /app would lead the launcher to the host's files.
void make_place(const std::string& root, const std::string& path, bool is_folder) {
  for (size_t end = 0; end != path.npos;) {
    end = path.find('/', end + 1);
    const std::string place = root + path.substr(0, end);
    const bool wants_folder = is_folder || end != path.npos;
    struct stat status;
    if (lstat(place.c_str(), &status) == 0) {
      errno = EEXIST;
      const bool fits = !S_ISLNK(status.st_mode) && S_ISDIR(status.st_mode) == wants_folder;
      require(fits ? 0 : -1, "make room for", path);
    } else if (wants_folder) {
      make_folder(place);
    } else {
      open_required(place, O_CREAT | O_EXCL | O_WRONLY);
    }
  }
}

void apply_step(const std::string& root, const ViewStep& step) {
  const std::string place = root + step.path;
  if (step.kind == ViewStep::Kind::kLink) {
    make_place(root, step.path.substr(0, step.path.rfind('/')), true);
    if (symlink(step.target.c_str(), place.c_str()) < 0 && errno != EEXIST) {
      require(-1, "create the link", step.path);
    }
    return;
  }
  const std::string& source = step.target.empty() ? step.path : step.target;
  const bool hides = step.kind == ViewStep::Kind::kHide;
  struct stat status;
  require(stat((hides ? place : source).c_str(), &status), "find", step.path);
  make_place(root, step.path, S_ISDIR(status.st_mode));
  if (hides && S_ISDIR(status.st_mode)) {
    mount_tmpfs(place, "mode=755");
  } else {
    bind_tree(hides ? "/dev/null" : source, place);
  }
}

// Steps that fall inside a run's own mounts cannot be part of the template.
bool is_per_run(const ViewStep& step) {
  return lies_within(step.path, "/tmp") || lies_within(step.path, "/app") ||
         lies_within(step.path, "/dev/shm");
}

void apply_per_run_steps(const std::vector<ViewStep>& view) {
  for (const ViewStep& step : view) {
    try {
      if (is_per_run(step)) apply_step("run/root", step);
    } catch (const std::system_error& error) {
      if (lies_within(step.path, "/app")) throw AppInTheWay(error.what());
      throw;
    }
  }
  for (const ViewStep& step : view) {
    if (is_per_run(step) && step.kind != ViewStep::Kind::kLink) {
      make_read_only("run/root" + step.path);
    }
  }
}

void add_devices() {
  for (const char* name : {"null", "zero", "full", "random", "urandom"}) {
    apply_step("template", {ViewStep::Kind::kShow, std::string("/dev/") + name, {}});
  }
  apply_step("template", {ViewStep::Kind::kLink, "/dev/fd", "/proc/self/fd"});
  apply_step("template", {ViewStep::Kind::kLink, "/dev/stdin", "fd/0"});
  apply_step("template", {ViewStep::Kind::kLink, "/dev/stdout", "fd/1"});
  apply_step("template", {ViewStep::Kind::kLink, "/dev/stderr", "fd/2"});
}

void add_processes() {
  bind_tree("/proc", "template/proc");
  for (const char* name : kHostWideFiles) {
    const std::string place = std::string("template/proc/") + name;
    if (access(place.c_str(), F_OK) == 0) bind_tree("/dev/null", place);
  }
}

void mount_overlay(const std::string& app, const std::string& files) {
  make_folder(files + "/upper");
  make_folder(files + "/work");
  // Named by descriptor, since commas and colons in a path would be read as options.
  const Descriptor lower = open_required(app, O_PATH | O_DIRECTORY);
  const std::string options =
      "userxattr,upperdir=" + files + "/upper,workdir=" + files + "/work,lowerdir=" + lower.path();
  require(mount("overlay", "run/root/app", "overlay", MS_NOSUID | MS_NODEV, options.c_str()),
          "mount an overlay of", app);
}

}  // namespace

Root::Root(const Setup& setup) : setup_(setup) {
  require(mount(nullptr, "/", nullptr, MS_SLAVE | MS_REC, nullptr),
          "detach from the host's mounts");
  require(mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, "hidepid=ptraceable"),
          "mount /proc");
  mount_tmpfs(setup.stage, "mode=700");
  require(chdir(setup.stage.c_str()), "enter", setup.stage);
  for (const char* name : {"template", "run", "copy"}) make_folder(name);
}

void Root::build_template(const std::vector<ViewStep>& view) {
  if (has_template_) require(umount2("template", MNT_DETACH), "unmount the template");
  mount_tmpfs("template", "mode=755");
  for (const char* path : {"/app", "/tmp", "/dev/shm", "/proc", "/sandbox/in", "/sandbox/out"}) {
    make_place("template", path, true);
  }
  add_devices();
  add_processes();
  for (const ViewStep& step : view) {
    if (!is_per_run(step)) apply_step("template", step);
  }
  bind_tree(setup_.input, "template/sandbox/in");
  make_read_only("template");
  bind_tree(setup_.output, "template/sandbox/out");
  has_template_ = true;
  template_view_ = view;
}

void Root::prepare(const Job& job) {
  is_copy_ = job.start == Start::kFork;
  if (!is_copy_ && (!has_template_ || job.view != template_view_)) build_template(job.view);
  // A little above the limit, so that a full tmpfs reads as having passed it.
  const int64_t size = job.limits.memory_bytes + kSlackBytes;
  mount_tmpfs(files(), "mode=700,size=" + std::to_string(size) +
                           ",nr_inodes=" + std::to_string(size / kInodeBytes));
  for (const char* name : {"/root", "/tmp", "/shm"}) make_folder(files() + name);
  if (!is_copy_) bind_tree("template", "run/root");
  bind_tree(files() + "/tmp", "run/root/tmp");
  bind_tree(files() + "/shm", "run/root/dev/shm");
  if (job.app_use == AppUse::kOverlay) {
    mount_overlay(job.app, files());
  } else {
    bind_tree(job.app, "run/root/app");
  }
  apply_per_run_steps(job.view);
}

void Root::discard() {
  if (is_copy_) {
    for (const char* place : {"run/root/tmp", "run/root/dev/shm", "run/root/app"}) {
      require(umount2(place, MNT_DETACH), "unmount", place);
    }
  }
  require(umount2(files().c_str(), MNT_DETACH), "unmount the run's files");
  is_copy_ = false;
}

Descriptor Root::open_read_only(const std::string& path) const {
  make_place(files(), "/stdin", false);
  const std::string place = files() + "/stdin";
  bind_tree(path, place);
  make_read_only(place);
  return open_required(place, O_RDONLY);
}

void Root::enter() const {
  require(chroot("run/root"), "enter the new root");
  require(chdir("/app"), "enter /app");
}

int64_t Root::stored_bytes() const {
  struct statfs status;
  require(statfs(files().c_str(), &status), "measure the run's files");
  const auto data_bytes = (status.f_blocks - status.f_bfree) * status.f_bsize;
  return static_cast<int64_t>(data_bytes + (status.f_files - status.f_ffree) * kInodeBytes);
}

}  // namespace tcsexam
