#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "harness/base/input_error.h"
#include "harness/base/json_field.h"
#include "harness/base/names.h"
#include "harness/casefile/case_json.h"
#include "harness/casefile/index_text.h"
#include "harness/model/dialects.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

using Keys = std::vector<std::string_view>;
using reference::Real;

constexpr size_t kMaxOutputRank = kMaxRank + kMaxEntries;

void check_bytes(const Field& field, std::string_view what, Real elements, Dtype dtype) {
  const Real bytes = elements * static_cast<Real>(width_bytes(dtype));
  if (bytes > kMaxTensorBytes) field.fail(fmt::format("{} would take {:.0f} bytes; the limit is 2 GiB", what, bytes));
}

Ints read_shape(const Field& field, size_t max_rank, Dtype dtype) {
  Ints shape = field.integers(max_rank);
  Real elements = 1, extent = 1;
  for (const int64_t size : shape) {
    if (size < 0) field.fail(fmt::format("the size {} is negative", size));
    elements *= static_cast<Real>(size);
    extent *= static_cast<Real>(std::max<int64_t>(size, 1));
  }
  check_bytes(field, "the tensor", elements, dtype);
  if (extent > 0x1p56L || std::ranges::any_of(shape, [](int64_t size) { return size > kMaxTensorBytes; })) {
    field.fail("the limits on an empty tensor are 2^31 a dimension, and 2^56 for the product of those that are not 0");
  }
  return shape;
}

void read_view(const Field& field, Call& call) {
  field.allow_only(Keys{"offset", "strides"});
  const Field strides = field.at("strides");
  reference::View& view = call.view.emplace();
  view.strides = strides.integers(kMaxRank);
  if (const auto offset = field.find("offset")) view.offset = offset->integer();
  if (view.strides.size() != call.shape.size()) {
    strides.fail(fmt::format("it has {} entries for a shape of rank {}", view.strides.size(), call.shape.size()));
  }
  if (std::ranges::any_of(view.strides,
                          [](int64_t stride) { return stride < -kMaxViewStride || stride > kMaxViewStride; })) {
    strides.fail("the limit on a stride is 2^30 elements either way");
  }
  const int64_t least = element_count(call.shape) == 0 ? 0 : least_offset(call.shape, view.strides);
  if (view.offset < least) {
    throw KeyError("view.offset",
                   fmt::format("the view starts before its buffer; the offset must be at least {}", least));
  }
  check_bytes(field, "the buffer", static_cast<Real>(view.offset), call.dtype);
  check_bytes(field, "the buffer", static_cast<Real>(reference::buffer_elements(reference::input_layout(call))),
              call.dtype);
}

void read_padding(const Field& field, Call& call) {
  field.allow_only(Keys{"lower", "upper", "fill"});
  const auto read_sizes = [&](std::string_view key) {
    const auto list = field.find(key);
    Ints sizes = list ? list->integers(kMaxRank) : Ints(call.shape.size());
    if (std::ranges::any_of(sizes, [](int64_t size) { return size < -kMaxViewStride || size > kMaxViewStride; })) {
      field.at(key).fail("the limit on a padding is 2^30");
    }
    return sizes;
  };
  reference::Padding& padding =
      call.slice.padding.emplace(reference::Padding{read_sizes("lower"), read_sizes("upper")});
  if (const auto fill = field.find("fill")) {
    if (!fill->json().is_number()) fill->fail_not("a number");
    padding.fill = fill->json().get<double>();
  }
  const Ruling ruling = reference::resolve(call);
  Real elements = 1;
  for (const int64_t size : padded_shape(output_shape(ruling.selection), ruling.padding)) {
    elements *= static_cast<Real>(std::max<int64_t>(size, 1));
  }
  check_bytes(field, "the padded output", elements, call.dtype);
}

void read_index(const Field& field, SliceArgs& args) {
  field.allow_only(Keys{"index"});
  const Field index = field.at("index");
  const std::string text = index.text();
  try {
    args.index = parse_index(text);
  } catch (const InputError& error) {
    index.fail(error.what());
  }
}

Keys keys_of(const Syntax& syntax) {
  Keys keys{syntax.begin, syntax.end, syntax.strides};
  if (!syntax.sizes.empty()) keys.push_back(syntax.sizes);
  if (syntax.axes) keys.emplace_back("axes");
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    if (syntax.has_mask[mask]) keys.push_back(kMaskKeys[mask]);
  }
  if (syntax.index_dtype) keys.emplace_back("index_dtype");
  if (syntax.padding) keys.emplace_back("output_padding");
  return keys;
}

void read_slice_args(const Field& field, Call& call) {
  const Syntax& syntax = syntax_of(call.dialect);
  SliceArgs& args = call.slice;
  if (syntax.takes_index()) return read_index(field, args);

  field.allow_only(keys_of(syntax));
  args.begin = field.at(syntax.begin).integers(kMaxEntries);
  args.end_is_size = !syntax.sizes.empty() && field.find(syntax.sizes);
  if (args.end_is_size && (field.find(syntax.end) || field.find(syntax.strides)))
    field.at(syntax.sizes).fail(fmt::format("it stands in place of {} and {}", syntax.end, syntax.strides));
  args.end = field.at(args.end_is_size ? syntax.sizes : syntax.end).integers(kMaxEntries);
  if (syntax.strides_required || field.find(syntax.strides))
    args.strides = field.at(syntax.strides).integers(kMaxEntries);
  if (const auto axes = field.find("axes")) args.axes = axes->integers(kMaxEntries);
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    const auto given = field.find(kMaskKeys[mask]);
    if (given && syntax.masks == Syntax::Masks::kBits) args.mask_bits[mask] = given->integer();
    if (given && syntax.masks == Syntax::Masks::kLists) args.mask_lists[mask] = given->integers(kMaxEntries);
  }
  if (const auto dtype = field.find("index_dtype"))
    args.int32_indices = dtype->name_in(Keys{"int32", "int64"}, "index dtype") == 0;
  if (const auto padding = field.find("output_padding")) read_padding(*padding, call);
}

Real read_real(const Field& field) {
  const Json& json = field.json();
  if (json.is_boolean()) return json.get<bool>() ? 1 : 0;
  if (json.is_number()) return json.get<Real>();
  if (!json.is_string()) field.fail_not(R"(a number, true, false, "nan", "inf", "-inf", "-0.0" or [re, im])");
  constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
  constexpr std::array<Real, 4> kValues{std::numeric_limits<Real>::quiet_NaN(), kInfinity, -kInfinity, -0.0L};
  return kValues[field.name_in(Keys{"nan", "inf", "-inf", "-0.0"}, "special value")];
}

void read_fill_args(const Field& field, reference::FillArgs& args) {
  field.allow_only(Keys{"value", "value_dtype", "value_shape"});
  const Field given = field.at("value");
  const Json& json = given.json();
  reference::Number value;
  if (json.is_array() && json.size() == 2) {
    value = {read_real(Field(json[0], "args.value")), read_real(Field(json[1], "args.value"))};
    args.value_dtype = Dtype::kComplex128;
  } else {
    value.re = read_real(given);
    const Dtype integer = value.re > greatest(Dtype::kInt64) ? Dtype::kUint64 : Dtype::kInt64;
    args.value_dtype = json.is_boolean() ? Dtype::kBool : json.is_number_integer() ? integer : Dtype::kFloat64;
  }
  if (const auto dtype = field.find("value_dtype"))
    args.value_dtype = static_cast<Dtype>(dtype->name_in(reference::kDtypeNames, "dtype"));
  if (const auto shape = field.find("value_shape")) args.value_shape = read_shape(*shape, kMaxRank, args.value_dtype);
  const std::optional<Element> held = hold(args.value_dtype, value);
  if (!held) given.fail(fmt::format("value_dtype {} cannot hold {}", name(args.value_dtype), json.dump()));
  args.value = *held;
}

Data read_data(const Field& field, const Call& call) {
  field.allow_only(Keys{"seed", "hex", "values"});
  const auto seed = field.find("seed"), hex = field.find("hex"), values = field.find("values");
  if ((seed || values) && hex) field.fail(seed ? "give either seed or hex" : "give either values or hex");
  Data data;
  if (values) data.values = static_cast<Values>(values->name_in(kValuesNames, "kind of values"));
  if (seed) data.seed = seed->json().is_number_unsigned() ? seed->json().get<uint64_t>() : seed->integer();
  if (hex) {
    data.bytes = hex->hex(element_count(call.shape) * width_bytes(call.dtype));
    if (call.dtype == Dtype::kBool && std::ranges::any_of(*data.bytes, [](uint8_t byte) { return byte > 1; }))
      hex->fail("a bool is 00 or 01");
  }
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
    expect.shape = read_shape(field.at("shape"), kMaxOutputRank, call.dtype);
    if (const auto take = field.find("take")) {
      const Ints& numbers = expect.take.emplace(take->integers(SIZE_MAX));
      const int64_t outputs = element_count(expect.shape), inputs = element_count(call.shape);
      if (std::ssize(numbers) != outputs)
        take->fail(fmt::format("it has {} entries for a shape of {} elements", numbers.size(), outputs));
      for (const int64_t number : numbers) {
        if (number < 0 || number >= inputs)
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

  Case c;
  Call& call = c.call;
  call.op = static_cast<Op>(root.at("op").name_in(reference::kOpNames, "op"));
  call.dialect = static_cast<Dialect>(root.at("dialect").name_in(reference::kDialectNames, "dialect"));
  if (!has_op(call.dialect, call.op))
    root.at("dialect").fail(
        fmt::format("{} has the dialects {}", name(call.op), names_text(dialects_in(dialects_with(call.op)), " and ")));
  call.dtype = static_cast<Dtype>(root.at("dtype").name_in(reference::kDtypeNames, "dtype"));
  call.shape = read_shape(root.at("shape"), kMaxRank, call.dtype);
  if (const auto view = root.find("view")) read_view(*view, call);
  if (has_slice(call.op)) read_slice_args(root.at("args"), call);
  if (has_scalar(call.op)) read_fill_args(root.at("args"), call.fill);
  if (const auto data = root.find("data")) c.data = read_data(*data, call);
  if (const auto expect = root.find("expect")) c.expect = read_expect(*expect, call);
  c.labels = read_labels(root);
  if (const auto earlier = root.find("earlier_calls")) c.earlier = read_earlier_calls(*earlier);
  return c;
}

void from_json(const Json& json, Case& c) { c = case_from_json(json); }

}  // namespace slicecheck
