// Decides the system calls that the filter cannot judge from their registers.
//
// Another thread can rewrite a path after the broker has read it, so no decision that matters rests
// on the program's memory. A change of mode, times or length is made by the broker itself, on a
// file that it has opened and found to lie in one of the program's folders. A path in /dev/shm is
// only redirected, and Landlock then judges whatever the kernel finds there.
#pragma once

#include <string>
#include <vector>

#include "protocol.h"
#include "stopped_call.h"
#include "system.h"

namespace tcsexam {

class ProcessTree;

class Broker {
 public:
  Broker(const Setup& setup, const Job& job);

  // Returns whether `finish` must be called when the call returns.
  bool begin(StoppedCall call, ProcessTree& tree);
  void finish(const StoppedCall& entry, StoppedCall exit);

  // The host refused a mapping as large as the memory limit.
  bool allocation_failed() const { return allocation_failed_; }
  // The length of all shared mappings that the program has made of no file.
  int64_t unnamed_shared_bytes() const { return unnamed_shared_bytes_; }
  // The program opened, for reading and writing, what may be a file that was there before.
  bool opened_for_update() const { return opened_for_update_; }

 private:
  void note_mapping(const StoppedCall& entry, long result);
  bool redirect_open(StoppedCall& call, int path_argument);
  bool redirect(StoppedCall& call, std::initializer_list<int> path_arguments) const;
  long change_file(const StoppedCall& call) const;
  bool is_writable(const Descriptor& file) const;

  std::vector<std::string> writable_folders_;
  std::string shared_memory_;
  int64_t memory_limit_bytes_;
  int64_t unnamed_shared_bytes_ = 0;
  bool allocation_failed_ = false;
  bool opened_for_update_ = false;
};

}  // namespace tcsexam
