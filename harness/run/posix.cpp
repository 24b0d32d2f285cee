#include "harness/run/posix.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace slicecheck {

int checked(int result, const char* doing) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), doing);
  return result;
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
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
