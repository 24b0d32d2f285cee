// One of this folder's Python scripts, running. They read other people's formats with those people's libraries.
#pragma once

#include "harness/base/posix.h"
#include "harness/casefile/case_json.h"

namespace slicecheck {

// Each request gets one reply. Either is a line of JSON, after which may come bytes.
class Script {
 public:
  // `python` is as find_python() takes it. Throws InputError.
  Script(const std::string& name, const std::string& python);
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script();

  // Throws InputError with the reply's "error", if it has one, or if the script has ended.
  Json ask(const Json& request, std::span<const uint8_t> bytes = {}, Bytes* reply_bytes = nullptr);

 private:
  std::string command_;
  Channel channel_;
  pid_t process_ = 0;
};

}  // namespace slicecheck
