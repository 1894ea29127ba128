// Gives a program a /tmp and a /dev/shm of its own where there are no namespaces.
//
// Both are common to the whole host, and programs count on them: scripts, tmpfile(3), the
// semaphores of Python's multiprocessing. So a path in either is swapped for one in a private
// folder. Nothing rests on that, since Landlock judges whatever the kernel finds there.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "launcher/protocol.h"

namespace tcsexam {

class StandIn {
 public:
  StandIn(const Setup& setup, const Job& job);

  // Nothing if the path stays as it is.
  std::optional<std::string> replacement_for(const std::string& path) const;

 private:
  void keep(const std::string& path);

  std::string folder_;          // Empty in other modes.
  std::set<std::string> kept_;  // Entries of the two that lead to the program's folders or view.
};

}  // namespace tcsexam
