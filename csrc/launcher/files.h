// Measures what a program has written to the host's disk, while it runs and afterwards.
//
// The folders are the program's, and may change under the walk: every step goes from an open folder
// and follows no link.
#pragma once

#include <cstdint>
#include <vector>

#include "launcher/memory.h"
#include "launcher/nameless.h"
#include "launcher/protocol.h"
#include "launcher/system.h"

namespace tcsexam {

class FileMeter {
 public:
  // `standard_output` is the file that the program writes as such, or is closed.
  FileMeter(const Setup& setup, const Job& job, const Descriptor& standard_output);

  // Gives up at `deadline_s` on the monotonic clock, when the run has other business.
  void sample(const std::vector<Member>& members, double deadline_s);

  void note_mapping(const std::string& path) { nameless_.note_mapping(path); }

  // The last measurement, when the program is dead. It also makes what remains safe to handle:
  // readable by its owner, with no set-id bit, and in a kept app with no pipe, socket or device.
  void settle();

  // The output folder, standard output and the growth of a kept app.
  bool output_is_too_large() const { return output_is_too_large_; }
  // The program has held more than its quota, and more than was still free. Stopping it then
  // leaves room for its neighbours.
  bool crowds_disk() const { return crowds_disk_; }
  // Files on disk that are thrown away after the run; they count as memory.
  int64_t temporary_bytes() const { return temporary_bytes_; }
  int64_t pipe_bytes() const { return nameless_.pipe_bytes(); }

 private:
  void measure(bool settling, double deadline_s);
  void check_room();
  void pause_after_work(double start_cpu_s);

  const Setup& setup_;
  const Job& job_;
  const Descriptor& standard_output_;
  NamelessMeter nameless_;
  int64_t app_bytes_before_ = 0;
  int64_t output_bytes_ = 0;
  int64_t temporary_bytes_ = 0;
  int64_t last_free_bytes_;
  bool output_is_too_large_ = false;
  bool crowds_disk_ = false;
  double next_sample_s_ = 0;
  double first_nameless_sample_s_ = 0;
};

}  // namespace tcsexam
