// A program that has loaded something costly, and gives each later job a fresh copy of itself.
//
// It is started like any other job, under the same confinement, and sees no job's data. Once it
// says that it is ready it must be a single thread, and the launcher stops tracing it. For each job
// it clones itself as a child of the launcher. The copy waits until the launcher traces it, and
// from then on is the first process of an ordinary run, with new temporary folders and its own
// session.
//
// A copy cannot change the server. It may signal only its own run, it sees /proc read-only or not
// at all, and the server holds no descriptor but its socket, which /proc cannot open again.
// csrc/forks/ is the program's side.
#pragma once

#include <optional>

#include "launcher/protocol.h"
#include "launcher/system.h"

namespace tcsexam {

struct Streams {
  int input;
  int output;
  int error;
};

class ForkServer {
 public:
  ForkServer(int id, Descriptor socket) : id_(id), socket_(std::move(socket)) {}
  ForkServer(const ForkServer&) = delete;
  ~ForkServer();

  int id() const { return id_; }

  // The id of a copy that starts in `folder` once a byte comes from `release`. Nothing if the
  // server has died.
  std::optional<int> copy(const Job& job, const std::string& folder, const Streams& streams,
                          int release) const;

 private:
  const int id_;
  Descriptor socket_;
};

}  // namespace tcsexam
