// Changes a file's mode, times or length for a program, since Landlock does not guard all of those.
//
// Another thread can rewrite a path after it has been read. So the launcher makes the change
// itself, on a file that it has opened and found to lie in one of the program's folders.
#pragma once

#include <string>
#include <vector>

#include "launcher/broker/stand_in.h"
#include "launcher/broker/stopped_call.h"

namespace tcsexam {

// Returns the call's result. Landlock lets no file from elsewhere be linked or moved into
// `folders`.
long change_file(const StoppedCall& call, const std::vector<std::string>& folders,
                 const StandIn& stand_in);

}  // namespace tcsexam
