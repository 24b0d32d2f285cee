#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slicecheck/property.h>

#include <nlohmann/json.hpp>
#include <span>

#include "harness/base/names.h"
#include "harness/base/text.h"
#include "harness/casefile/case_json.h"
#include "harness/execute/judge.h"
#include "harness/generate/admit.h"
#include "harness/generate/generator.h"
#include "harness/generate/shrink.h"

namespace slicecheck::property {
namespace {

template <class Set>
Set set_of(const std::vector<std::string>& typed, std::span<const std::string_view> names, std::string_view what) {
  Set set;
  for (const std::string& name : typed) set.set(look_up(name, names, what));
  return typed.empty() ? ~set : set;
}

Json argument(const Case& c, const std::string& key) { return case_to_json({c.call})["args"].value(key, Json()); }

Ints exported(const reference::Ints& list) { return {list.begin(), list.end()}; }

Ints strides_of(const reference::Layout& layout) {
  Ints strides(layout.axes.size());
  std::ranges::transform(layout.axes, strides.begin(), &reference::Layout::Axis::stride);
  return strides;
}

// The input's, and then the value's.
Bytes buffers_of(const Case& c, size_t width) {
  if (std::cmp_not_equal(width, width_bytes(c.call.dtype)))
    throw std::logic_error(fmt::format("{} needs a T of {} bytes", name(c.call.dtype), width_bytes(c.call.dtype)));
  thread_local InputData data;
  const Inputs inputs = inputs_of(c.call);
  const uint8_t* bytes = data.buffer(c, inputs, 0);
  return {bytes, bytes + inputs.elements * width};
}

reference::Layout value_of(const Call& call) {
  std::optional<reference::Layout> value = inputs_of(call).value;
  if (!value) throw std::invalid_argument("the case has no value tensor, or its value_index is not valid");
  return *std::move(value);
}

int64_t value_start(const Call& call) { return call.value.index ? 0 : inputs_of(call).tensor_elements; }

}  // namespace

struct Example::State {
  Case c;
  Limits limits;
};

struct Source::State {
  Generator generator;
  Limits limits;
};

Example::Example(const std::string& json) : state_(std::make_shared<State>(case_from_json(Json::parse(json)))) {}

std::string Example::json() const { return case_text(state_->c); }
std::string Example::dtype() const { return std::string(name(state_->c.call.dtype)); }
Ints Example::shape() const { return exported(state_->c.call.shape); }
int64_t Example::offset() const { return input_layout(state_->c.call).offset; }

Ints Example::strides() const { return strides_of(input_layout(state_->c.call)); }

std::vector<uint8_t> Example::input_bytes(size_t width) const {
  Bytes bytes = buffers_of(state_->c, width);
  bytes.resize(inputs_of(state_->c.call).tensor_elements * width);
  return bytes;
}

std::vector<uint8_t> Example::value_bytes(size_t width) const {
  const Bytes bytes = buffers_of(state_->c, width);
  return {bytes.begin() + value_start(state_->c.call) * static_cast<int64_t>(width), bytes.end()};
}

Ints Example::value_shape() const { return exported(shape_of(value_of(state_->c.call))); }
int64_t Example::value_offset() const { return value_of(state_->c.call).offset - value_start(state_->c.call); }
Ints Example::value_strides() const { return strides_of(value_of(state_->c.call)); }

std::vector<ChainStep> Example::steps() const {
  const Call& call = state_->c.call;
  std::vector<ChainStep> steps;
  for (const Step& step : call.steps) {
    steps.push_back({std::string(name(step.kind)),
                     {},
                     step.axis,
                     exported(step.numbers),
                     exported(step.lower),
                     exported(step.upper)});
    for (const SliceArgs& args : step.slices) {
      const Case slice{{.dialect = call.dialect, .dtype = call.dtype, .slice = args}};
      steps.back().slices.push_back(Example(std::make_shared<State>(slice)));
    }
  }
  return steps;
}

std::optional<Ints> Example::list(const std::string& key) const {
  const Json json = argument(state_->c, key);
  return json.is_null() ? std::nullopt : std::optional(json.get<Ints>());
}

int64_t Example::mask(const std::string& key) const {
  const Json json = argument(state_->c, key);
  return json.is_null() ? 0 : json.get<int64_t>();
}

std::string Example::text(const std::string& key) const {
  const Json json = argument(state_->c, key);
  return json.is_null() ? "" : json.is_string() ? json.get<std::string>() : json.dump();
}

std::string Example::fault_in(const std::optional<Output>& output) const {
  const Case& c = state_->c;
  const Ruling ruling = reference::resolve(c.call);
  Answer answer(c, ruling, true);
  answer.any_nan = !state_->limits.nan_payloads;
  if (answer.validity == Validity::kUnspecified) return "";
  if (answer.validity == Validity::kInvalid)
    return output ? fmt::format("it accepted an invalid call ({}: {})", ruling.rule.label, ruling.rule.text) : "";
  if (!output) return "it rejected a valid call";
  if (output->shape != exported(answer.shape))
    return fmt::format("the shape is {} and not {}", output->shape, answer.shape);

  const int64_t width = width_bytes(c.call.dtype);
  const Bytes input = buffers_of(c, width);
  const size_t due_bytes = width * (answer.in_place ? answer.inputs.tensor_elements : element_count(answer.shape));
  if (output->bytes.size() != due_bytes)
    return fmt::format("it has {} bytes and not {}", output->bytes.size(), due_bytes);
  Bytes buffer = output->bytes;
  const Bytes result = answer.in_place ? take_target(answer, input.data(), buffer.data()) : buffer;
  if (answer.in_place && !std::equal(buffer.begin(), buffer.end(), input.begin())) return "it wrote outside the view";
  const Difference difference = compare(answer, input.data(), result.data());
  if (difference.wrong.count == 0) return "";
  return fmt::format("{} of {} elements are wrong; the first, number {}, has the bytes {} and not {}",
                     difference.wrong.count, element_count(answer.shape), difference.first,
                     hex(std::span(difference.got).first(width)), hex(std::span(difference.expected).first(width)));
}

std::vector<Example> Example::smaller() const {
  std::vector<Example> examples;
  for (Case& c : slicecheck::smaller(state_->c)) {
    if (broken_limit(state_->limits, c.call, reference::resolve(c.call)).empty())
      examples.push_back(Example(std::make_shared<State>(std::move(c), state_->limits)));
  }
  return examples;
}

Source::Source(const Wanted& wanted) {
  const Scope scope{static_cast<Op>(look_up(wanted.op, reference::kOpNames, "op")),
                    set_of<DialectSet>(wanted.dialects, reference::kDialectNames, "dialect"),
                    set_of<DtypeSet>(wanted.dtypes, reference::kDtypeNames, "dtype")};
  const Capabilities kernel = capabilities_of(backend_of_all(nullptr, wanted.limits));
  state_ = std::make_shared<State>(Generator(scope, {kernel}), kernel.limits);
}

Example Source::draw(uint64_t seed) const {
  return Example(std::make_shared<Example::State>(state_->generator.draw(seed, kOpeningCases), state_->limits));
}

}  // namespace slicecheck::property
