#include "harness/tools/convert/script.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "harness/base/input_error.h"
#include "harness/worker/library.h"

namespace slicecheck {

// The script answers on its standard input, so what a library prints cannot get into a reply.
Script::Script(const std::string& name, const std::string& python) try : command_(find_python(python) + " " + name) {
  auto [channel, far_end] = make_channel();
  channel_ = std::move(channel);
  process_ = spawn({find_python(python), "-B", own_file("convert/" + name)},
                   {{far_end.get(), STDIN_FILENO}, {STDERR_FILENO, STDOUT_FILENO}});
} catch (const std::system_error& error) {
  throw InputError(std::string(error.what()) + "; --python names another interpreter");
}

Script::~Script() {
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

Json Script::ask(const Json& request, std::span<const uint8_t> bytes, Bytes* reply_bytes) {
  channel_.send(json_text(request), bytes);
  Json reply = Json::parse(channel_.receive(-1).value_or("{}"));
  if (reply_bytes != nullptr) *reply_bytes = channel_.receive_bytes(reply.value("bytes", size_t{0}));
  if (channel_.closed()) throw InputError(command_ + " ended without an answer");
  if (reply.contains("error")) throw InputError(reply["error"].get<std::string>());
  return reply;
}

}  // namespace slicecheck
