#include "launcher/nameless.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <string_view>

namespace tcsexam {
namespace {

constexpr size_t kMaxKeptDescriptors = 256;
constexpr int64_t kFreePipes = 64;
constexpr int64_t kPipePages = 16;
constexpr int64_t kPlentyBytes = int64_t{1} << 60;

}  // namespace

struct NamelessMeter::Findings {
  void add_file(ino_t inode, uint64_t bytes) {
    sizes[inode] = std::max<int64_t>(sizes[inode], std::min<uint64_t>(bytes, kPlentyBytes));
  }

  std::map<ino_t, int64_t> sizes;
  std::set<ino_t> pipes;
  std::set<ino_t> mapped;
};

NamelessMeter::NamelessMeter(const Setup& setup, const Job& job)
    : folders_{setup.output, setup.temporary, setup.stand_in, job.app} {
  if (setup.mode != Mode::kNamespaces) return;
  folders_ = {setup.output, setup.stage + "/run/root/sandbox/out"};
  if (job.app_use != AppUse::kOverlay) folders_.push_back(setup.stage + "/run/root/app");
}

void NamelessMeter::note_mapping(const std::string& path) {
  if (mapped_.size() >= kMaxKeptDescriptors || !lies_within_any(link_target(path), folders_))
    return;
  Descriptor file(open(path.c_str(), O_PATH | O_CLOEXEC));
  struct stat status;
  if (fstat(file.get(), &status) == 0) mapped_.try_emplace(status.st_ino, std::move(file));
}

void NamelessMeter::sample(const std::vector<Member>& members, double deadline_s) {
  Findings found;
  for (const Member& member : members) {
    if (monotonic_s() > deadline_s) return;
    read_descriptors(member, found);
    read_mappings(member, found);
  }
  std::erase_if(mapped_, [&](const auto& file) { return !found.mapped.contains(file.first); });
  for (const auto& [inode, file] : mapped_) {
    struct stat status;
    if (fstat(file.get(), &status) == 0 && status.st_nlink == 0) {
      found.sizes[inode] = std::min<int64_t>(status.st_size, kPlentyBytes);
    }
  }
  file_bytes_ = 0;
  for (const auto& [inode, bytes] : found.sizes) {
    file_bytes_ = std::min(file_bytes_ + bytes, kPlentyBytes);
  }
  const int64_t pipes = std::max<int64_t>(std::ssize(found.pipes) - kFreePipes, 0);
  pipe_bytes_ = pipes * kPipePages * getpagesize();
}

void NamelessMeter::read_descriptors(const Member& member, Findings& found) const {
  const std::string path = process_path(member.thread, "fd/");
  const Descriptor descriptors(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (const std::string& name : list_folder(descriptors)) {
    struct stat status;
    if (fstatat(descriptors.get(), name.c_str(), &status, 0) < 0) continue;
    if (S_ISFIFO(status.st_mode)) found.pipes.insert(status.st_ino);
    if (S_ISREG(status.st_mode) && status.st_nlink == 0 &&
        lies_within_any(link_target(path + name), folders_)) {
      found.add_file(status.st_ino, status.st_size);
    }
  }
}

// A file of which no descriptor is kept counts as far as it is mapped.
void NamelessMeter::read_mappings(const Member& member, Findings& found) const {
  const std::string maps = read_text(process_path(member.thread, "maps"));
  for (size_t start = 0, end; (end = maps.find('\n', start)) != maps.npos; start = end + 1) {
    const std::string_view line(maps.data() + start, end - start);
    const size_t path = line.find('/');
    if (path == line.npos || !lies_within_any(line.substr(path), folders_)) continue;
    unsigned long low, high, offset, inode;
    const std::string fields(line.substr(0, path));
    if (std::sscanf(fields.c_str(), "%lx-%lx %*s %lx %*s %lu", &low, &high, &offset, &inode) != 4) {
      continue;
    }
    found.mapped.insert(inode);
    if (line.ends_with(" (deleted)")) found.add_file(inode, offset + (high - low));
  }
}

}  // namespace tcsexam
