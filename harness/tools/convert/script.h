// One of this folder's Python scripts, running. They read other people's formats with those people's libraries.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <span>
#include <string>

#include "harness/casefile/case_json.h"

namespace slicecheck {

// Each request gets one reply. Either is a line of JSON, after which may come bytes.
class Script {
 public:
  // With no `python`, the interpreter is our own. Throws InputError.
  Script(const std::string& name, const std::string& python);
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script();

  // Throws InputError with the reply's "error", if it has one, or if the script has ended.
  Json ask(const Json& request, std::span<const uint8_t> bytes = {});
  Bytes receive_bytes(size_t count);

 private:
  void send(const void* data, size_t count);
  [[noreturn]] void fail() const;

  std::string command_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> socket_{nullptr, nullptr};
  pid_t process_ = 0;
};

}  // namespace slicecheck
