#include "harness/run/posix.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace slicecheck {

int checked(int result, const char* doing) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), doing);
  return result;
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

// Closing one end of a pipe signals the owner of the other. Both ends are armed, since either may close first.
Lifeline::Lifeline() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "starting a worker");
  ends_ = {Descriptor(ends[0]), Descriptor(ends[1])};
  for (const int end : ends) {
    fcntl(end, F_SETSIG, SIGKILL);
    fcntl(end, F_SETFL, O_ASYNC);
  }
}

void Lifeline::tie(pid_t group) const {
  for (const Descriptor& end : ends_) fcntl(end.get(), F_SETOWN, -group);
}

void Channel::send(std::string line) {
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) return;
    rest.remove_prefix(sent);
  }
}

std::optional<std::string> Channel::receive(int milliseconds) {
  size_t end = pending_.find('\n');
  while (end == std::string::npos) {
    pollfd wanted{socket_.get(), POLLIN, 0};
    if (TEMP_FAILURE_RETRY(poll(&wanted, 1, milliseconds)) <= 0) return std::nullopt;
    std::array<char, 65536> chunk;
    const ssize_t got = TEMP_FAILURE_RETRY(read(socket_.get(), chunk.data(), chunk.size()));
    closed_ = got <= 0;
    if (closed_) return std::nullopt;
    pending_.append(chunk.data(), got);
    end = pending_.find('\n', pending_.size() - got);
  }
  std::string line = pending_.substr(0, end);
  pending_.erase(0, end + 1);
  return line;
}

}  // namespace slicecheck
