#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/base/input_error.h"
#include "harness/base/json_field.h"
#include "harness/base/names.h"
#include "harness/casefile/case_json.h"
#include "harness/casefile/read_call.h"
#include "harness/model/sparse.h"

namespace slicecheck {
namespace {

Bytes read_elements(const Field& field, const Ints& shape, Dtype dtype) {
  Bytes bytes = field.hex(element_count(shape) * width_bytes(dtype));
  if (dtype == Dtype::kBool && std::ranges::any_of(bytes, [](uint8_t byte) { return byte > 1; }))
    field.fail("a bool is 00 or 01");
  return bytes;
}

Data read_data(const Field& field, const Call& call) {
  Keys keys{"seed", "hex", "values"};
  if (has_input(call.op) && has_value(call.op) && !call.value.index) keys.emplace_back("value_hex");
  field.allow_only(keys);
  const auto seed = field.find("seed"), hex = field.find("hex"), values = field.find("values");
  const auto value_hex = has_input(call.op) ? field.find("value_hex") : hex;
  if ((seed || values) && (hex || value_hex))
    field.fail(seed ? "give either seed or hex" : "give either values or hex");
  Data data;
  if (values) data.values = static_cast<Values>(values->name_in(kValuesNames, "kind of values"));
  if (seed) data.seed = seed->json().is_number_unsigned() ? seed->json().get<uint64_t>() : seed->integer();
  if (hex && has_input(call.op)) data.bytes = read_elements(*hex, call.shape, call.dtype);
  if (value_hex) data.value_bytes = read_elements(*value_hex, call.value.shape, call.dtype);
  return data;
}

Expect read_expect(const Field& field, const Call& call) {
  field.allow_only(has_scalar(call.op) ? Keys{"hex", "error"} : Keys{"shape", "take", "error"});
  Expect expect;
  if (const auto error = field.find("error")) {
    if (error->json() != true || field.json().size() > 1) error->fail("it must be true, and stand alone");
    expect.error = true;
  } else if (has_scalar(call.op)) {
    std::ranges::copy(field.at("hex").hex(width_bytes(call.dtype)), expect.element.begin());
  } else {
    expect.shape = read_shape(field.at("shape"), kMaxRank + kMaxEntries, call.dtype, is_in_place(call.op));
    if (const auto take = field.find("take")) {
      const Ints& numbers = expect.take.emplace(read_ints(*take, SIZE_MAX));
      const int64_t outputs = element_count(expect.shape), inputs = inputs_of(without_views(call)).elements;
      if (std::ssize(numbers) != outputs)
        take->fail(fmt::format("it has {} entries for a shape of {} elements", numbers.size(), outputs));
      for (const int64_t number : numbers) {
        if (number < reference::kZero || number >= inputs)
          take->fail(fmt::format("{} is outside the input's {} elements", number, inputs));
      }
    }
  }
  return expect;
}

// Kept as an unknown key, "expected" would let a case pass without its answer.
bool is_near_miss(const std::string& typed, const Json& value, std::string_view key) {
  const bool same_start = same_name(typed.substr(0, key.size()), key);
  // Another letter in so short a key makes another word, such as "date" or "node".
  if (key.size() <= 4 && typed.size() == key.size() && !value.is_structured()) return same_start;
  return is_near(typed, key) || (same_start && key == "expect" && value.is_object());
}

std::optional<Labels> read_labels(const Field& root) {
  static const Keys kKnown{"format", "id",   "note", "source", "op",     "dialect",      "dtype",
                           "shape",  "args", "view", "data",   "expect", "earlier_calls"};
  Json others = Json::object();
  for (const auto& member : root.json().items()) {
    if (std::ranges::find(kKnown, member.key()) != kKnown.end()) continue;
    for (const std::string_view key : kKnown) {
      if (is_near_miss(member.key(), member.value(), key) && (!root.find(key) || member.value().is_structured()))
        throw KeyError(member.key().substr(0, 64), fmt::format("unknown key; the nearest is {:?}", key));
    }
    others[member.key()] = member.value();
  }
  Labels labels{root.text_at("id"), root.text_at("note"), root.text_at("source"), others.empty() ? "" : others.dump()};
  if (labels == Labels{}) return std::nullopt;
  return labels;
}

std::vector<Case> read_earlier_calls(const Field& field) {
  if (!field.json().is_array()) field.fail_not("a list of cases");
  if (field.json().size() > kMaxEarlierCalls)
    field.fail(fmt::format("it has more than {} calls, the limit", kMaxEarlierCalls));
  std::vector<Case> calls;
  for (const Json& json : field.json()) {
    try {
      calls.push_back(case_from_json(json));
    } catch (const InputError& error) {
      field.fail(fmt::format("call {}: {}", calls.size() + 1, error.what()));
    }
    if (!calls.back().earlier.empty()) field.fail("an earlier call cannot have earlier calls of its own");
  }
  return calls;
}

}  // namespace

Case case_from_json(const Json& json) {
  const Field root(json, "");
  if (!json.is_object()) root.fail_not("a case, which is an object");
  if (const auto format = root.find("format"); format && format->integer() != 1) {
    format->fail(fmt::format("this version reads format 1, not {}", format->integer()));
  }

  Case c{read_call(root)};
  const Call& call = c.call;
  if (const auto data = root.find("data")) c.data = read_data(*data, call);
  if (const auto expect = root.find("expect")) c.expect = read_expect(*expect, call);
  if (!has_sizes_in_limits(c)) {
    root.at(call.view ? "view" : "shape")
        .fail(
            fmt::format("the buffer would take {} bytes; the limit is 2 GiB, unless the case has seeded data and uses "
                        "at most an eighth of it, in at most 8,192 pieces",
                        input_bytes(call)));
  }
  c.labels = read_labels(root);
  if (const auto earlier = root.find("earlier_calls")) c.earlier = read_earlier_calls(*earlier);
  return c;
}

void from_json(const Json& json, Case& c) { c = case_from_json(json); }

}  // namespace slicecheck
