#include "launcher/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <climits>
#include <ctime>
#include <system_error>

namespace tcsexam {

namespace {
constexpr size_t kBufferBytes = 8192;
constexpr mode_t kNewFileMode = 0644;
}  // namespace

void Descriptor::close() {
  if (number_ < 0) return;
  const int earlier_error = errno;
  ::close(std::exchange(number_, -1));
  errno = earlier_error;
}

Pipe::Pipe() {
  int ends[2];
  require(pipe2(ends, O_CLOEXEC), "create a pipe");
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
}

int require(long result, std::string_view action, std::string_view subject) {
  if (result >= 0) return static_cast<int>(result);
  const int error = errno;
  std::string message = "cannot ";
  message.append(action);
  if (!subject.empty()) message.append(" ").append(subject);
  throw std::system_error(error, std::generic_category(), message);
}

Descriptor open_required(const std::string& path, int flags) {
  return Descriptor(require(open(path.c_str(), flags | O_CLOEXEC, kNewFileMode), "open", path));
}

std::string read_text(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  char buffer[kBufferBytes];
  ssize_t count = 0;
  while (file.is_open() && (count = read(file.get(), buffer, sizeof buffer)) > 0) {
    text.append(buffer, count);
  }
  return text;
}

bool write_text(const std::string& path, std::string_view text) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  return file.is_open() && write(file.get(), text.data(), text.size()) == std::ssize(text);
}

std::vector<std::string> list_folder(const Descriptor& folder) {
  std::vector<std::string> names;
  alignas(dirent64) char buffer[kBufferBytes];
  long count = 0;
  while ((count = syscall(SYS_getdents64, folder.get(), buffer, sizeof buffer)) > 0) {
    for (long offset = 0; offset < count;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer + offset);
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
      offset += entry->d_reclen;
    }
  }
  return names;
}

int64_t number_after(std::string_view text, std::string_view label) {
  const size_t place = text.find(label);
  if (place == text.npos) return 0;
  const size_t digits = text.find_first_not_of(" \t", place + label.size());
  int64_t number = 0;
  if (digits != text.npos) std::from_chars(text.data() + digits, text.data() + text.size(), number);
  return number;
}

std::string process_path(int id, std::string_view file) {
  return std::string("/proc/").append(std::to_string(id)).append("/").append(file);
}

bool lies_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool lies_within_any(std::string_view path, const std::vector<std::string>& folders) {
  return std::ranges::any_of(folders, [&](auto& folder) { return lies_within(path, folder); });
}

std::string link_target(const std::string& path) {
  char buffer[PATH_MAX];
  return std::string(buffer, std::max<ssize_t>(readlink(path.c_str(), buffer, sizeof buffer), 0));
}

double monotonic_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double own_cpu_s() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

}  // namespace tcsexam
