#include "harness/execute/reproducer_request.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "harness/base/text.h"
#include "harness/casefile/index_text.h"
#include "harness/execute/answer.h"
#include "harness/execute/input_data.h"
#include "harness/generate/admit.h"
#include "harness/generate/aimed.h"
#include "harness/generate/translate.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

Json call_json(const Case& c, const Admission& admission, int mode, int data_pattern) {
  const Inputs inputs = inputs_of(c.call);
  const int64_t width = width_bytes(c.call.dtype);
  InputData data;
  const std::span buffers(data.buffer(c, inputs, data_pattern), inputs.elements * width);
  return {{"case", case_to_json({admission.translation.value_or(c.call)})},
          {"mode", mode},
          {"buffer", hex(buffers.first(inputs.tensor_elements * width))},
          {"value_buffer", hex(buffers.subspan(inputs.tensor_elements * width))}};
}

Json due_json(const Case& c, const Ruling& ruling, const Answer& answer) {
  if (answer.validity == Validity::kUnspecified) return Json::object();
  if (answer.validity == Validity::kInvalid)
    return {{"error", ruling.validity == Validity::kInvalid ? ruling.rule.text : "the case expects one"}};
  if (answer.constant) {
    const reference::Number value = decode(answer.dtype, *answer.constant);
    return {{"element", hex(std::span(*answer.constant).first(width_bytes(answer.dtype)))},
            {"nan", std::isnan(value.re) || std::isnan(value.im)}};
  }
  Json due{{"shape", answer.shape}};
  const bool is_ruled = ruling.valid() && agrees_with_reference(c);
  const Call slice{.dtype = c.call.dtype, .shape = c.call.shape};
  const std::optional<Call> numpy =
      is_ruled && has_slice(c.call.op) ? translate(slice, ruling, Dialect::kNumpy) : std::nullopt;
  if (numpy && (!has_value(c.call.op) || element_count(output_shape(ruling.selection)) > 0)) {
    due["index"] = index_text(numpy->slice.index);
  } else if (c.expect && c.expect->take) {
    due["take"] = *c.expect->take;
  } else if (answer.sources || answer.listed_sources) {
    due["take"] = *expect_of(c.call, ruling, INT64_MAX).take;
  }
  return due;
}

}  // namespace

Json reproducer_request_of(const Capabilities& backend, const Case& c, int mode, int data_pattern,
                           const std::vector<int>& earlier_modes) {
  const Ruling ruling = reference::resolve(c.call);
  const Admission admission = admit(backend, c, ruling);
  if (input_bytes(c.call) > kMaxAimedBytes) return "a script would have to hold all of the input's data";
  const Answer answer(c, ruling, admission.translation.has_value());
  if (!admission.refusal.empty() || answer.padded_shape) return "a script cannot check an output's padding";
  Json earlier = Json::array();
  for (const Case& before : c.earlier) {
    const Admission admitted = admit(backend, before, reference::resolve(before.call));
    if (!admitted.refusal.empty() || input_bytes(before.call) > kMaxAimedBytes) continue;
    for (const int each : earlier_modes) earlier.push_back(call_json(before, admitted, each, 0));
  }
  return {{"earlier", earlier},
          {"call", call_json(c, admission, mode, data_pattern)},
          {"due", due_json(c, ruling, answer)}};
}

}  // namespace slicecheck
