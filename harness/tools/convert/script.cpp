#include "harness/tools/convert/script.h"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <nlohmann/json.hpp>

#include "harness/base/input_error.h"
#include "harness/base/posix.h"
#include "harness/worker/library.h"

namespace slicecheck {

Script::Script(const std::string& name, const std::string& python) {
  const std::string program = !python.empty()                              ? python
                              : std::filesystem::exists(SLICECHECK_PYTHON) ? SLICECHECK_PYTHON
                                                                           : "python3";
  command_ = program + " " + name;
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "starting Python");
  socket_ = {fdopen(ends[0], "r"), [](std::FILE* stream) { return std::fclose(stream); }};
  const Descriptor theirs(ends[1]);

  // The script answers on its standard input, so what a library prints cannot get into a reply.
  try {
    process_ = spawn({program, "-B", own_file("convert/" + name)},
                     {{theirs.get(), STDIN_FILENO}, {STDERR_FILENO, STDOUT_FILENO}});
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}; --python names another interpreter", error.what()));
  }
}

Script::~Script() {
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Script::fail() const { throw InputError(command_ + " ended without an answer"); }

void Script::send(const void* data, size_t count) {
  for (size_t done = 0; done < count;) {
    const ssize_t sent =
        ::send(fileno(socket_.get()), static_cast<const char*>(data) + done, count - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) fail();
    done += std::max<ssize_t>(sent, 0);
  }
}

Json Script::ask(const Json& request, std::span<const uint8_t> bytes) {
  const std::string line = json_text(request) + "\n";
  send(line.data(), line.size());
  send(bytes.data(), bytes.size());
  std::string text;
  for (int letter = 0; (letter = std::getc(socket_.get())) != '\n'; text += static_cast<char>(letter)) {
    if (letter == EOF) fail();
  }
  Json reply = Json::parse(text);
  if (reply.contains("error")) throw InputError(reply["error"].get<std::string>());
  return reply;
}

Bytes Script::receive_bytes(size_t count) {
  Bytes bytes(count);
  if (count > 0 && std::fread(bytes.data(), 1, count, socket_.get()) != count) fail();
  return bytes;
}

}  // namespace slicecheck
