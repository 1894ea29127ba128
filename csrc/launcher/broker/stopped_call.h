// A traced thread that has stopped in a system call: its registers and its memory. This is the only
// part of the launcher that knows the layout of registers.
#pragma once

#include <sys/user.h>

#include <cstdint>
#include <optional>
#include <string>

namespace tcsexam {

class StoppedCall {
 public:
  // Nothing if the thread has been killed meanwhile.
  static std::optional<StoppedCall> of(int thread);

  int thread() const { return thread_; }
  long number() const;
  uint64_t argument(int index) const;
  int int_argument(int index) const { return static_cast<int>(argument(index)); }
  uint64_t stack_pointer() const;

  // At the call's entry.
  void set_argument(int index, uint64_t value);
  void skip(long result);

  // At the call's exit.
  long result() const;
  void restore_arguments(const StoppedCall& entry);

  bool read(uint64_t address, void* buffer, size_t size) const;
  std::optional<std::string> read_path(uint64_t address) const;
  // `address` is aligned to a word, and up to a word of zeros follows the path.
  bool write_path(uint64_t address, const std::string& path) const;

 private:
  void store_registers();

  int thread_ = 0;
  user_regs_struct registers_{};
};

}  // namespace tcsexam
