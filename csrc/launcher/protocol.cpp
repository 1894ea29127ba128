#include "launcher/protocol.h"

#include <sys/socket.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace tcsexam {
namespace {

using Fields = std::vector<std::pair<std::string, std::string>>;

bool receive_exactly(void* buffer, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = recv(kChannel, static_cast<char*>(buffer) + done, size - done, 0);
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

std::optional<Fields> receive_fields() {
  uint32_t size = 0;
  if (!receive_exactly(&size, sizeof size)) return std::nullopt;
  std::string body(size, '\0');
  if (!receive_exactly(body.data(), size)) return std::nullopt;
  Fields fields;
  for (size_t start = 0; start < size;) {
    const std::string_view field = body.c_str() + start;
    const size_t equals = field.find('=');
    fields.emplace_back(field.substr(0, equals), field.substr(equals + 1));
    start += field.size() + 1;
  }
  return fields;
}

// If the caller is gone, the next receive says so.
void send_fields(const Fields& fields) {
  std::string body;
  for (const auto& [key, value] : fields) body.append(key).append("=").append(value).push_back(0);
  const auto size = static_cast<uint32_t>(body.size());
  std::string message(reinterpret_cast<const char*>(&size), sizeof size);
  message += body;
  send(kChannel, message.data(), message.size(), MSG_NOSIGNAL);
}

Mode parse_mode(const std::string& name) {
  if (name == "namespaces") return Mode::kNamespaces;
  if (name == "landlock") return Mode::kLandlock;
  if (name == "none") return Mode::kNone;
  throw std::invalid_argument("unknown mode " + name);
}

AppUse parse_app_use(const std::string& name) {
  if (name == "overlay") return AppUse::kOverlay;
  if (name == "copy") return AppUse::kCopy;
  if (name == "keep") return AppUse::kKeep;
  throw std::invalid_argument("unknown use of the app folder " + name);
}

Start parse_start(const std::string& name) {
  if (name == "execute") return Start::kExecute;
  if (name == "serve") return Start::kServe;
  if (name == "fork") return Start::kFork;
  throw std::invalid_argument("unknown start " + name);
}

void set_limit(Limits& limits, const std::string& key, const std::string& value) {
  if (key == "wall_s") limits.wall_s = std::stod(value);
  if (key == "term_s") limits.term_s = std::stod(value);
  if (key == "memory_bytes") limits.memory_bytes = std::stoll(value);
  if (key == "output_bytes") limits.output_bytes = std::stoll(value);
  if (key == "disk_quota_bytes") limits.disk_quota_bytes = std::stoll(value);
  if (key == "processes") limits.processes = std::stoll(value);
}

void add_view_step(std::vector<ViewStep>& view, const std::string& key, const std::string& value) {
  if (key == "show") view.push_back({ViewStep::Kind::kShow, value, {}});
  if (key == "hide") view.push_back({ViewStep::Kind::kHide, value, {}});
  if (key == "list") view.push_back({ViewStep::Kind::kList, value, {}});
  if (key == "link") view.push_back({ViewStep::Kind::kLink, value, {}});
  if (key == "target") view.at(view.size() - 1).target = value;
}

}  // namespace

std::optional<Setup> receive_setup() {
  const auto fields = receive_fields();
  if (!fields) return std::nullopt;
  Setup setup;
  for (const auto& [key, value] : *fields) {
    if (key == "mode") setup.mode = parse_mode(value);
    if (key == "landlock_abi") setup.landlock_abi = std::stoi(value);
    if (key == "core") setup.cores.push_back(std::stoi(value));
    if (key == "throttle_file") setup.throttle_files.push_back(value);
    if (key == "input") setup.input = value;
    if (key == "output") setup.output = value;
    if (key == "stage") setup.stage = value;
    if (key == "temporary") setup.temporary = value;
    if (key == "stand_in") setup.stand_in = value;
  }
  return setup;
}

std::optional<Job> receive_job() {
  const auto fields = receive_fields();
  if (!fields) return std::nullopt;
  Job job;
  for (const auto& [key, value] : *fields) {
    if (key == "start") job.start = parse_start(value);
    if (key == "core") job.cores.push_back(std::stoi(value));
    if (key == "argument") job.arguments.push_back(value);
    if (key == "variable") job.environment.push_back(value);
    if (key == "watched") job.watched.push_back(value);
    if (key == "app") job.app = value;
    if (key == "app_use") job.app_use = parse_app_use(value);
    if (key == "stdin") job.standard_input = value;
    if (key == "stdout") job.standard_output = value;
    if (key == "stderr") job.error_copy = value;
    if (key == "cgroup") job.cgroup = value;
    set_limit(job.limits, key, value);
    add_view_step(job.view, key, value);
  }
  return job;
}

void send_ready() {
  send_fields({});
}

void send_report(const Report& report) {
  std::string tail = report.error_tail;
  std::erase(tail, '\0');
  send_fields({
      {"ending", report.ending},
      {"wait_status", std::to_string(report.wait_status)},
      {"terminated", std::to_string(report.terminated)},
      {"copy_is_suspect", std::to_string(report.copy_is_suspect)},
      {"crowds_disk", std::to_string(report.crowds_disk)},
      {"killed_unasked", std::to_string(report.killed_unasked)},
      {"wall_s", std::to_string(report.wall_s)},
      {"cpu_s", std::to_string(report.cpu_s)},
      {"lost_s", std::to_string(report.lost_s)},
      {"peak_bytes", std::to_string(report.peak_bytes)},
      {"error_tail", tail},
      {"hindering_limit", report.hindering_limit},
      {"sought", report.sought},
  });
}

void send_fault(const std::string& reason) {
  send_fields({{"fault", reason}});
}

}  // namespace tcsexam
