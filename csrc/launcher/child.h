// Starts a program: forks, confines the child, and executes. Or has the fork server copy itself.
#pragma once

#include <optional>
#include <string>

#include "launcher/filter.h"
#include "launcher/fork_server.h"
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
  std::optional<ForkServer> server{};
};

struct ServerIsGone {};

class Child {
 public:
  // Throws ServerIsGone if the job is for a fork server that has died.
  Child(Launcher& launcher, const Job& job, const Streams& streams);

  int id() const { return id_; }
  // Open if the program is to become a fork server.
  Descriptor& server_socket() { return server_socket_; }

  // Once the child is dead: why the program could not be executed, if so. Throws if the fault lay
  // with the confinement. The program itself can say nothing here, since execution closes the pipe.
  std::optional<std::string> execution_failure() const;

 private:
  int execute_program(Launcher& launcher, const Job& job, const Streams& streams, Pipe& traced);

  Descriptor server_socket_;
  int id_;
  Pipe failure_;
};

}  // namespace tcsexam
