// One run: starts the program, holds it to its limits, and reports when all of it is dead.
//
// The run ends with its first process, and whatever that leaves behind is killed. Only after
// SIGTERM do the others keep their time of grace, since a wrapper script dies of it at once.
#pragma once

#include <optional>

#include "launcher/child.h"
#include "launcher/protocol.h"

namespace tcsexam {

// Waits for the judge to speak or hang up; false if it has died.
bool await_message(const Launcher& launcher);

// Returns nothing if the judge hung up or died during the run.
std::optional<Report> run(Launcher& launcher, const Job& job);

}  // namespace tcsexam
