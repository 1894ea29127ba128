#include "launcher/broker/stand_in.h"

#include <unistd.h>

#include <string_view>

#include "launcher/system.h"

namespace tcsexam {
namespace {

constexpr std::string_view kCommonFolders[] = {"/tmp", "/dev/shm"};

// The path up to the end of its first name below `folder`.
std::string entry_of(const std::string& path, std::string_view folder) {
  return path.substr(0, path.find('/', folder.size() + 1));
}

}  // namespace

StandIn::StandIn(const Setup& setup, const Job& job) {
  if (setup.mode != Mode::kLandlock) return;
  folder_ = setup.stand_in;
  keep(setup.stand_in);
  keep(job.app);
  for (const ViewStep& step : job.view) keep(step.path);
}

// The link is for programs that walk a path one name at a time, as `mkdir -p` does.
void StandIn::keep(const std::string& path) {
  for (const std::string_view common : kCommonFolders) {
    if (!lies_within(path, common)) continue;
    const auto [entry, is_new] = kept_.insert(entry_of(path, common));
    const std::string link = folder_ + entry->substr(common.size());
    if (is_new && symlink(entry->c_str(), link.c_str()) < 0 && errno != EEXIST) {
      require(-1, "create the link", link);
    }
  }
}

std::optional<std::string> StandIn::replacement_for(const std::string& path) const {
  if (folder_.empty()) return std::nullopt;
  for (const std::string_view common : kCommonFolders) {
    if (lies_within(path, common) && !kept_.contains(entry_of(path, common))) {
      return folder_ + path.substr(common.size());
    }
  }
  return std::nullopt;
}

}  // namespace tcsexam
