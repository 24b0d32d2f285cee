#include "harness/base/posix.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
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

pid_t spawn(std::vector<std::string> command, const std::vector<std::pair<int, int>>& descriptors, bool own_group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [from, to] : descriptors) posix_spawn_file_actions_adddup2(&actions, from, to);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (own_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  pid_t process = 0;
  const int error = posix_spawnp(&process, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
  return process;
}

bool succeeds(std::vector<std::string> command) {
  const pid_t child = spawn(std::move(command));
  int status = 0;
  return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

std::string output_of(std::vector<std::string> command) try {
  const Descriptor file(checked(memfd_create("output", MFD_CLOEXEC), "running a program"));
  const pid_t child = spawn(std::move(command), {{file.get(), STDOUT_FILENO}, {file.get(), STDERR_FILENO}});
  TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  std::string text(lseek(file.get(), 0, SEEK_END), '\0');
  text.resize(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), 0), 0));
  return text;
} catch (const std::system_error&) {
  return {};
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

void Channel::send(const std::string& line, std::span<const uint8_t> bytes) {
  const std::string text = line + '\n';
  for (auto rest : {std::as_bytes(std::span(text)), std::as_bytes(bytes)}) {
    for (ssize_t sent = 0; !rest.empty(); rest = rest.subspan(sent)) {
      sent = TEMP_FAILURE_RETRY(::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
      if (sent < 0) return;
    }
  }
}

bool Channel::read_more(int milliseconds) {
  pollfd wanted{socket_.get(), POLLIN, 0};
  if (TEMP_FAILURE_RETRY(poll(&wanted, 1, milliseconds)) <= 0) return false;
  std::array<char, 65536> chunk;
  const ssize_t got = TEMP_FAILURE_RETRY(read(socket_.get(), chunk.data(), chunk.size()));
  closed_ = got <= 0;
  if (!closed_) pending_.append(chunk.data(), got);
  return !closed_;
}

std::optional<std::string> Channel::receive(int milliseconds) {
  size_t end = 0;
  for (size_t searched = 0; (end = pending_.find('\n', searched)) == std::string::npos;) {
    searched = pending_.size();
    if (!read_more(milliseconds)) return std::nullopt;
  }
  std::string line = pending_.substr(0, end);
  pending_.erase(0, end + 1);
  return line;
}

std::vector<uint8_t> Channel::receive_bytes(size_t count) {
  while (pending_.size() < count && read_more(-1)) {
  }
  std::vector<uint8_t> bytes(pending_.data(), pending_.data() + std::min(count, pending_.size()));
  pending_.erase(0, count);
  return bytes;
}

std::pair<Channel, Descriptor> make_channel() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "starting a process");
  return {Channel(Descriptor(ends[0])), Descriptor(ends[1])};
}

}  // namespace slicecheck
