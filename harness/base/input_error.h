// A mistake in what the user gave: exit status 2.
#pragma once

#include <stdexcept>
#include <string>

namespace slicecheck {

class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A mistake under one key of a case, such as "args.begin". The reader adds the file and the line.
class KeyError : public InputError {
 public:
  KeyError(const std::string& key, const std::string& problem)
      : InputError("key \"" + key + "\": " + problem), key_(key), problem_(problem) {}
  std::string key() const { return key_.what(); }
  std::string problem() const { return problem_.what(); }

 private:
  std::runtime_error key_, problem_;  // strings whose copy cannot throw
};

}  // namespace slicecheck
