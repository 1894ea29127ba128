#include "launcher/fork_server.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cstring>
#include <stdexcept>

#include "forks/request.h"
#include "launcher/protocol.h"

namespace tcsexam {
namespace {

constexpr int kLongestWaitMs = 60'000;  // It may have been stopped by a signal.
constexpr int kMaxCores = 1 << 16;

void share_cores_with(int process) {
  std::vector<cpu_set_t> mask(kMaxCores / CPU_SETSIZE);
  const size_t size = mask.size() * sizeof(cpu_set_t);
  if (sched_getaffinity(0, size, mask.data()) == 0) sched_setaffinity(process, size, mask.data());
}

bool send_request(int socket, std::string& text, const int (&descriptors)[kForkDescriptors]) {
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof descriptors)]{};
  iovec content{text.data(), text.size()};
  msghdr message{};
  message.msg_iov = &content;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = sizeof control;
  cmsghdr* rights = CMSG_FIRSTHDR(&message);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  rights->cmsg_len = CMSG_LEN(sizeof descriptors);
  std::memcpy(CMSG_DATA(rights), descriptors, sizeof descriptors);
  return sendmsg(socket, &message, MSG_NOSIGNAL) >= 0;
}

}  // namespace

// A run may have buried it already. Then the launcher has no child of this id.
ForkServer::~ForkServer() {
  if (waitpid(id_, nullptr, WNOHANG) != 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::optional<int> ForkServer::copy(const Job& job, const std::string& folder,
                                    const Streams& streams, int release) const {
  std::string text = folder + '\0';
  for (const std::string& argument : job.arguments) text.append(argument).push_back('\0');
  if (text.size() > kForkRequestBytes || job.arguments.size() > kMaxForkArguments) {
    throw std::invalid_argument("the arguments for a fork server are too long");
  }
  if (waitpid(id_, nullptr, WNOHANG) != 0) return std::nullopt;
  share_cores_with(id_);
  if (!send_request(socket_.get(), text, {streams.input, streams.output, streams.error, release})) {
    return std::nullopt;
  }
  pollfd watched[] = {{socket_.get(), POLLIN, 0}, {kChannel, POLLIN, 0}};
  poll(watched, std::size(watched), kLongestWaitMs);
  int id = 0;
  if (recv(socket_.get(), &id, sizeof id, MSG_DONTWAIT) != sizeof id || id <= 0) {
    return std::nullopt;
  }
  return id;
}

}  // namespace tcsexam
