// A JSON value that knows its key, and reads itself strictly: 1.5 and 2^63 are not int64s.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/base/json.h"

namespace slicecheck {

// Every member throws KeyError where the value is not what it asks for.
class Field {
 public:
  Field(const Json& json, std::string key) : json_(&json), key_(std::move(key)) {}

  const Json& json() const { return *json_; }
  const std::string& key() const { return key_; }
  [[noreturn]] void fail(const std::string& problem) const;
  [[noreturn]] void fail_not(std::string_view expected) const;

  // Of an object. A null counts as absent.
  std::optional<Field> find(std::string_view key) const;
  Field at(std::string_view key) const;
  void allow_only(std::span<const std::string_view> keys) const;

  // Of a list; and of the list or the text at a key, which are empty if it is absent.
  std::vector<Field> entries() const;
  std::vector<Field> entries_at(std::string_view key) const {
    return find(key) ? at(key).entries() : std::vector<Field>();
  }
  std::string text_at(std::string_view key) const { return find(key) ? at(key).text() : ""; }

  std::string text() const;
  size_t name_in(std::span<const std::string_view> names, std::string_view what) const;
  int64_t integer() const;
  std::vector<int64_t> integers(size_t limit) const;
  std::vector<uint8_t> hex(int64_t bytes) const;

 private:
  std::string child_key(std::string_view key) const;

  const Json* json_;
  std::string key_;
};

}  // namespace slicecheck
