// Small wrappers around system calls. A failure that the launcher cannot work around is thrown, and
// reaches the caller as a fault of the host, never as a result of the program.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tcsexam {

// Owns a file descriptor; -1 stands for none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  void close();

  // A path that leads to the open file itself, whatever has become of its name.
  std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }

 private:
  int number_;
};

struct Pipe {
  Pipe();
  Descriptor reader;
  Descriptor writer;
};

// Returns `result`, or throws "cannot ACTION SUBJECT: reason" if it is negative.
int require(long result, std::string_view action, std::string_view subject = {});

Descriptor open_required(const std::string& path, int flags);

// The whole content, or nothing if the file cannot be read, as when its process has just ended.
std::string read_text(const std::string& path);
bool write_text(const std::string& path, std::string_view text);

// The names in an open folder, without "." and "..".
std::vector<std::string> list_folder(const Descriptor& folder);

// The number after the first `label` in a /proc file, or 0 if there is none.
int64_t number_after(std::string_view text, std::string_view label);

std::string process_path(int id, std::string_view file);
bool lies_within(std::string_view path, std::string_view folder);
bool lies_within_any(std::string_view path, const std::vector<std::string>& folders);
// Empty if it cannot be read.
std::string link_target(const std::string& path);

double monotonic_s();

// The launcher's own CPU time, by which it rations its measurements: unlike the wall time that they
// take, it does not depend on how busy the program keeps the core.
double own_cpu_s();

}  // namespace tcsexam
