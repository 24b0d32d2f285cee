#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "harness/base/text.h"
#include "harness/casefile/case_json.h"
#include "harness/casefile/index_text.h"
#include "harness/model/dialects.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

Json slice_args(const Call& call, const SliceArgs& args) {
  const Syntax& syntax = syntax_of(call.dialect);
  if (syntax.takes_index()) return {{"index", index_text(args.index)}};

  Json json;
  json[syntax.begin] = args.begin;
  if (has_value(call.op) && !syntax.sizes.empty()) return json;
  json[args.end_is_size ? syntax.sizes : syntax.end] = args.end;
  if (args.strides) json[syntax.strides] = *args.strides;
  if (args.axes) json["axes"] = *args.axes;
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    if (args.mask_bits[mask] != 0) json[kMaskKeys[mask]] = args.mask_bits[mask];
    if (!args.mask_lists[mask].empty()) json[kMaskKeys[mask]] = args.mask_lists[mask];
  }
  if (args.int32_indices) json["index_dtype"] = "int32";
  if (args.padding)
    json["output_padding"] = {
        {"lower", args.padding->lower}, {"upper", args.padding->upper}, {"fill", args.padding->fill}};
  return json;
}

Json view_json(const reference::View& view) { return {{"offset", view.offset}, {"strides", view.strides}}; }

Json value_args(const reference::ValueTensor& value) {
  if (value.index) return {{"value_index", index_text(*value.index)}};
  Json json{{"value_shape", value.shape}};
  if (value.view) json["value_view"] = view_json(*value.view);
  return json;
}

Json step_args(const Call& call, const Step& step) {
  if (step.kind == Step::Kind::kSlice) return slice_args(call, step.slices.front());
  if (step.kind == Step::Kind::kPad) return {{"lower", step.lower}, {"upper", step.upper}};
  if (step.kind != Step::Kind::kConcat) return step.numbers;
  Json json{{"axis", step.axis}, {"slices", Json::array()}};
  for (const SliceArgs& args : step.slices) json["slices"].push_back(slice_args(call, args));
  return json;
}

Json real_to_json(reference::Real value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  if (value == 0 && std::signbit(value)) return "-0.0";
  return static_cast<double>(value);
}

Json fill_args(const reference::FillArgs& args) {
  const Dtype dtype = args.value_dtype;
  const reference::Number value = decode(dtype, args.value);
  Json json;
  if (dtype == Dtype::kBool) {
    json["value"] = value.re != 0;
  } else if (is_integer(dtype)) {
    json["value"] = value.re < 0 ? Json(static_cast<int64_t>(value.re)) : Json(static_cast<uint64_t>(value.re));
  } else {
    json["value"] =
        is_complex(dtype) ? Json::array({real_to_json(value.re), real_to_json(value.im)}) : real_to_json(value.re);
  }
  const bool implied =
      dtype == Dtype::kBool || dtype == Dtype::kInt64 || dtype == Dtype::kFloat64 || dtype == Dtype::kComplex128;
  if (!implied) json["value_dtype"] = name(dtype);
  if (args.value_shape) json["value_shape"] = *args.value_shape;
  return json;
}

Json expect_to_json(const Expect& expect, const Call& call) {
  if (expect.error) return {{"error", true}};
  if (has_scalar(call.op)) return {{"hex", hex(std::span(expect.element).first(width_bytes(call.dtype)))}};
  Json json{{"shape", expect.shape}};
  if (expect.take) json["take"] = *expect.take;
  return json;
}

}  // namespace

Json case_to_json(const Case& c) {
  const Call& call = c.call;
  const Labels labels = c.labels.value_or(Labels{});
  Json json{{"format", 1}};
  if (!labels.id.empty()) json["id"] = labels.id;
  json["op"] = name(call.op);
  json["dialect"] = name(call.dialect);
  json["dtype"] = name(call.dtype);
  json["shape"] = call.shape;
  if (has_slice(call.op)) json["args"] = slice_args(call, call.slice);
  if (has_scalar(call.op)) json["args"].update(fill_args(call.fill));
  if (has_value(call.op)) json["args"].update(value_args(call.value));
  if (has_steps(call.op)) json["args"]["steps"] = Json::array();
  for (const Step& step : call.steps) json["args"]["steps"].emplace_back()[name(step.kind)] = step_args(call, step);
  if (call.view) json["view"] = view_json(*call.view);
  if (c.data.is_given()) {
    if (c.data.bytes) json["data"]["hex"] = hex(*c.data.bytes);
    if (c.data.value_bytes) json["data"][has_input(call.op) ? "value_hex" : "hex"] = hex(*c.data.value_bytes);
  } else {
    if (c.data.seed != 0) json["data"]["seed"] = c.data.seed;
    if (c.data.values != Values::kBits) json["data"]["values"] = kValuesNames[ordinal(c.data.values)];
  }
  if (c.expect) json["expect"] = expect_to_json(*c.expect, call);
  for (const Case& earlier : c.earlier) {
    json["earlier_calls"].push_back(case_to_json(earlier));
    json["earlier_calls"].back().erase("format");
  }
  if (!labels.note.empty()) json["note"] = labels.note;
  if (!labels.source.empty()) json["source"] = labels.source;
  if (!labels.other_keys.empty()) json.update(Json::parse(labels.other_keys));
  return json;
}

void to_json(Json& json, const Case& c) { json = case_to_json(c); }

std::string case_text(const Case& c) { return json_text(case_to_json(c)); }

std::string number_text(Dtype dtype, const Element& element) {
  const reference::Number value = decode(dtype, element);
  const auto re = static_cast<double>(value.re), im = static_cast<double>(value.im);
  if (is_complex(dtype)) return fmt::format("{}{:+}i", re, im);
  return is_integer(dtype) ? fmt::format("{:.0f}", value.re) : fmt::to_string(re);
}

std::string step_text(const Call& call, const Step& step) {
  const auto words = [](const Json& args) {
    if (args.contains("index")) return fmt::format("[{}]", args["index"].get<std::string>());
    std::vector<std::string> pairs;
    for (const auto& arg : args.items()) pairs.push_back(fmt::format("{}={}", arg.key(), arg.value().dump()));
    return fmt::format("({})", fmt::join(pairs, " "));
  };
  const Json args = step_args(call, step);
  if (step.kind != Step::Kind::kConcat)
    return fmt::format("{}{}", name(step.kind), args.is_array() ? args.dump() : words(args));
  std::string text = fmt::format("concat(axis={}", step.axis);
  for (const Json& slice : args["slices"]) text += " " + words(slice);
  return text + ")";
}

std::string describe(const Case& c) {
  const Call& call = c.call;
  const Json json = case_to_json({.call = call, .data = c.data.seeded()});
  std::string text =
      fmt::format("{}{} {}{} ", name(call.dialect), call.op == Op::kSlice ? "" : fmt::format(" {}", name(call.op)),
                  name(call.dtype), json["shape"].dump());
  for (const auto& arg : json["args"].items()) {
    if (!has_steps(call.op)) text += fmt::format(" {}={}", arg.key(), arg.value().dump());
  }
  for (const Step& step : call.steps) text += " " + step_text(call, step);
  for (const char* key : {"view", "data"}) {
    if (json.contains(key)) text += fmt::format(" {}={}", key, json[key].dump());
  }
  return text;
}

}  // namespace slicecheck
