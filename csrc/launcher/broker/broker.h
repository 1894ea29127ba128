// Decides the system calls that the filter cannot judge from their registers, and tells the meters
// of those that take memory where sampling would miss it.
//
// Another thread can rewrite a path after the broker has read it, so no decision that matters rests
// on the program's memory.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "launcher/broker/stand_in.h"
#include "launcher/broker/stopped_call.h"
#include "launcher/calls.h"
#include "launcher/files.h"
#include "launcher/memory.h"
#include "launcher/protocol.h"

namespace tcsexam {

class ProcessTree;

class Broker {
 public:
  Broker(const Setup& setup, const Job& job, FileMeter& files, MemoryMeter& memory);

  // Returns whether `finish` must be called when the call returns.
  bool begin(StoppedCall call, ProcessTree& tree);
  void finish(const StoppedCall& entry, StoppedCall exit);

  // The host refused a mapping as large as the memory limit.
  bool allocation_failed() const { return allocation_failed_; }
  // The program opened, for reading and writing, what may be a file that was there before.
  bool opened_for_update() const { return opened_for_update_; }
  // Those of the job's watched tools that the program has looked for.
  const std::set<std::string>& sought() const { return sought_; }

 private:
  void note_mapping(const StoppedCall& entry, long result);
  void note_open(int flags);
  void note_lookup(const std::string& path);
  bool handle_paths(StoppedCall& call, const PathCall& form);

  const Job& job_;
  FileMeter& files_;
  MemoryMeter& memory_;
  StandIn stand_in_;
  std::vector<std::string> writable_folders_;
  std::set<std::string> sought_;
  bool allocation_failed_ = false;
  bool opened_for_update_ = false;
};

}  // namespace tcsexam
