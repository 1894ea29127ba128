// The root folder that a program sees when there are namespaces.
//
// A read-only template holds what is the same from run to run. Each run gets one new tmpfs, and in
// it a clone of the template with /app, /tmp and /dev/shm mounted on top. So one statfs measures
// all that a program has stored, and one unmount discards it. The program enters by chroot, which
// it cannot undo: it has no capability, no descriptor of a folder outside, and no way to a new
// user namespace.
//
// A fork server stays in its root. For each copy of it, a second tmpfs covers the three folders.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "launcher/protocol.h"
#include "launcher/system.h"

namespace tcsexam {

// The submission's folder has a file or link where a readable tree must appear.
struct AppInTheWay : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Root {
 public:
  // Makes the stage the launcher's working folder.
  explicit Root(const Setup& setup);

  void prepare(const Job& job);
  // Undoes the last `prepare` that has not been undone.
  void discard();

  // Opens a host file through a read-only mount, so that the program cannot change it by way of
  // the descriptor.
  Descriptor open_read_only(const std::string& path) const;

  // Called by the program's process; leaves it in /app.
  void enter() const;

  int64_t stored_bytes() const;

 private:
  void build_template(const std::vector<ViewStep>& view);
  // Where the run's tmpfs is mounted.
  std::string files() const { return is_copy_ ? "copy" : "run"; }

  const Setup& setup_;
  bool is_copy_ = false;
  bool has_template_ = false;
  std::vector<ViewStep> template_view_;
};

}  // namespace tcsexam
