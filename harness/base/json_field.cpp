#include "harness/base/json_field.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "harness/base/input_error.h"
#include "harness/base/names.h"

namespace slicecheck {
namespace {

bool is_int64(const Json& json) {
  return json.is_number_unsigned() ? json.get<uint64_t>() <= INT64_MAX : json.is_number_integer();
}

std::string excerpt(const Json& json) {
  const std::string text = json.dump(-1, ' ', true);
  return text.size() > 60 ? text.substr(0, 57) + "..." : text;
}

}  // namespace

void Field::fail(const std::string& problem) const {
  if (key_.empty()) throw InputError(problem);
  throw KeyError(key_, problem);
}

void Field::fail_not(std::string_view expected) const {
  fail(fmt::format("expected {}, found {}", expected, excerpt(*json_)));
}

std::string Field::child_key(std::string_view key) const { return (key_.empty() ? "" : key_ + ".") + std::string(key); }

std::optional<Field> Field::find(std::string_view key) const {
  if (!json_->is_object()) fail_not("an object");
  const auto found = json_->find(key);
  if (found == json_->end() || found->is_null()) return std::nullopt;
  return Field(*found, child_key(key));
}

Field Field::at(std::string_view key) const {
  if (std::optional<Field> field = find(key)) return *std::move(field);
  for (const auto& member : json_->items()) {
    if (member.key() != key && is_near(member.key(), key))
      throw KeyError(child_key(key), fmt::format("it is missing; the nearest is {:?}", member.key()));
  }
  throw KeyError(child_key(key), "it is missing");
}

std::vector<Field> Field::entries() const {
  if (!json_->is_array()) fail_not("a list");
  std::vector<Field> entries;
  for (const Json& entry : *json_) entries.emplace_back(entry, fmt::format("{}[{}]", key_, entries.size()));
  return entries;
}

void Field::allow_only(std::span<const std::string_view> keys) const {
  if (!json_->is_object()) fail_not("an object");
  for (const auto& member : json_->items()) {
    if (std::ranges::find(keys, member.key()) == keys.end()) {
      throw KeyError(child_key(member.key().substr(0, 64)), "unknown key; " + suggest(member.key(), keys));
    }
  }
}

std::string Field::text() const {
  if (!json_->is_string()) fail_not("text");
  return json_->get<std::string>();
}

size_t Field::name_in(std::span<const std::string_view> names, std::string_view what) const {
  const std::string typed = text();
  try {
    return look_up(typed, names, what);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

int64_t Field::integer() const {
  if (!is_int64(*json_)) fail_not("an integer in the int64 range");
  return json_->get<int64_t>();
}

std::vector<int64_t> Field::integers(size_t limit) const {
  if (!json_->is_array()) fail_not("a list of integers");
  if (json_->size() > limit) fail(fmt::format("it has {} entries; the limit is {}", json_->size(), limit));
  std::vector<int64_t> list;
  list.reserve(json_->size());
  for (const Json& entry : *json_) {
    if (!is_int64(entry))
      fail(fmt::format("entry {} is {}, not an integer in the int64 range", list.size(), excerpt(entry)));
    list.push_back(entry.get<int64_t>());
  }
  return list;
}

std::vector<uint8_t> Field::hex(int64_t bytes) const {
  const std::string digits = text();
  if (std::ssize(digits) != 2 * bytes) fail(fmt::format("expected {} hex digits, found {}", 2 * bytes, digits.size()));
  std::vector<uint8_t> result(bytes);
  for (size_t i = 0; i < result.size(); ++i) {
    const char* pair = &digits[2 * i];
    if (std::from_chars(pair, pair + 2, result[i], 16).ptr != pair + 2) fail_not("hex digits");
  }
  return result;
}

}  // namespace slicecheck
