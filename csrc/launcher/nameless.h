// Measures what a program holds that no folder shows: pipes, and files on disk that have lost their
// names but are still open or mapped.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "launcher/memory.h"
#include "launcher/protocol.h"
#include "launcher/system.h"

namespace tcsexam {

class NamelessMeter {
 public:
  NamelessMeter(const Setup& setup, const Job& job);

  // `path` leads to a file that the program maps. A mapping does not tell the size of its file, so
  // the meter keeps a descriptor for as long as the mapping lasts.
  void note_mapping(const std::string& path);
  void sample(const std::vector<Member>& members, double deadline_s);

  int64_t file_bytes() const { return file_bytes_; }
  // The most that the pipes can hold, beyond the first few.
  int64_t pipe_bytes() const { return pipe_bytes_; }

 private:
  struct Findings;

  void read_descriptors(const Member& member, Findings& found) const;
  void read_mappings(const Member& member, Findings& found) const;

  std::vector<std::string> folders_;  // The writable ones on disk, as /proc names them.
  std::map<ino_t, Descriptor> mapped_;
  int64_t file_bytes_ = 0;
  int64_t pipe_bytes_ = 0;
};

}  // namespace tcsexam
