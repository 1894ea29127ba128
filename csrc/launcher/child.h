// Starts a program: forks, confines the child, and executes.
#pragma once

#include <optional>
#include <string>

#include "launcher/filter.h"
#include "launcher/protocol.h"
#include "launcher/root.h"
#include "launcher/system.h"

namespace tcsexam {

// What a launcher keeps from run to run.
struct Launcher {
  const Setup& setup;
  int niceness;           // The judge's, which programs get.
  Descriptor judge{};     // Readable once the judge has died; closed on kernels without pidfd.
  Descriptor children{};  // Readable when a task has stopped or died.
  std::optional<Root> root{};
  Filter filter{};
  std::optional<FilterOptions> filter_options{};
};

struct Streams {
  int input;
  int output;
  int error;
};

class Child {
 public:
  Child(Launcher& launcher, const Job& job, const Streams& streams);

  int id() const { return id_; }

  // Once the child is dead: why the program could not be executed, if so. Throws if the fault lay
  // with the confinement. The program itself can say nothing here, since execution closes the pipe.
  std::optional<std::string> execution_failure() const;

 private:
  int id_;
  Pipe failure_;
};

}  // namespace tcsexam
