// File descriptors, lines of text over a socket, and processes that must not outlive this one.
#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace slicecheck {

// Returns the result of a system call, or throws std::system_error if it is negative.
int checked(int result, const char* doing);

// Starts a program from PATH, in which each pair's first descriptor takes the place of its second, in that order. A
// process group of its own keeps the terminal's Ctrl-C from it. Throws std::system_error.
pid_t spawn(std::vector<std::string> command, const std::vector<std::pair<int, int>>& descriptors = {},
            bool own_group = false);

// The same, and waits. Returns whether it exited with 0.
bool succeeds(std::vector<std::string> command);

// The same, and returns all that it prints, whatever its status. Nothing if it does not start.
std::string output_of(std::vector<std::string> command);

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }

 private:
  int fd_;
};

// Has the kernel kill a process group when this object or this process ends, even by SIGKILL. Unlike a parent-death
// signal, that needs no help from the group, and reaches whatever its members start.
class Lifeline {
 public:
  Lifeline();

  // In place of the group before.
  void tie(pid_t group) const;

 private:
  std::array<Descriptor, 2> ends_;
};

class Channel {
 public:
  explicit Channel(Descriptor socket = Descriptor()) : socket_(std::move(socket)) {}

  // A closed peer is no error here: receive() finds that out.
  void send(const std::string& line, std::span<const uint8_t> bytes = {});
  // Nothing if no whole line comes in time (-1 waits for ever), or if the peer has closed.
  std::optional<std::string> receive(int milliseconds);
  // Fewer if the peer has closed.
  std::vector<uint8_t> receive_bytes(size_t count);
  int descriptor() const { return socket_.get(); }
  bool closed() const { return closed_; }

 private:
  bool read_more(int milliseconds);

  Descriptor socket_;
  std::string pending_;
  bool closed_ = false;
};

// With the socket at its far end.
std::pair<Channel, Descriptor> make_channel();

}  // namespace slicecheck
