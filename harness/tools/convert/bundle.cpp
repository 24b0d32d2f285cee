#include "harness/tools/convert/bundle.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "harness/base/files.h"
#include "harness/base/input_error.h"
#include "harness/base/names.h"
#include "harness/execute/judge.h"

namespace slicecheck {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOutput = "output.npy", kOutputBuffer = "output_buffer.npy";
constexpr std::array<std::pair<std::string_view, slicecheck_status>, 6> kAnswers{
    {{kOutput, SLICECHECK_DONE},
     {kOutputBuffer, SLICECHECK_DONE},
     {"rejected.txt", SLICECHECK_REJECTED},
     {"unsupported.txt", SLICECHECK_UNSUPPORTED},
     {"crash.txt", SLICECHECK_CRASHED},
     {"timeout.txt", SLICECHECK_HUNG}}};

// What the device made of one case.
struct Returned {
  slicecheck_status status = SLICECHECK_DONE;
  std::string message;
  Dtype dtype{};
  Ints shape;
  Bytes bytes;
  bool in_place = false;
};

// A backend that only repeats what came back, so that the verdict and its evidence are those of any other run. Its
// functions have no context to carry, and a process judges one case at a time.
const Returned* g_returned = nullptr;

slicecheck_result repeat(const slicecheck_call* call) {
  const Returned& returned = *g_returned;
  if (returned.status != SLICECHECK_DONE) return {returned.status, returned.message.c_str()};
  void* to = returned.in_place ? static_cast<uint8_t*>(call->tensor.data) -
                                     call->offset_elements * width_bytes(static_cast<Dtype>(call->dtype))
                               : call->make_output(call, static_cast<int32_t>(returned.dtype),
                                                   static_cast<int32_t>(returned.shape.size()), returned.shape.data());
  if (to != nullptr && !returned.bytes.empty()) std::memcpy(to, returned.bytes.data(), returned.bytes.size());
  return {SLICECHECK_DONE, nullptr};
}

Outcome run_all_patterns(const Case& c, const Ruling& ruling, const Returned& returned) {
  static const slicecheck_backend kBackend = backend_of_all(repeat);
  static Heartbeat heartbeat;
  static Judge judge(kBackend, heartbeat);
  g_returned = &returned;
  Outcome outcome = judge.run_all_patterns(c, ruling);
  g_returned = nullptr;
  return outcome;
}

}  // namespace

void Bundle::write_inputs(const Case& c, const fs::path& folder) {
  fs::create_directory(folder);
  write_whole(folder / "case.json", case_text({c.call}) + "\n");
  const Inputs inputs = inputs_of(c.call);
  const int64_t width = width_bytes(c.call.dtype);
  const std::span buffers(data_.buffer(c, inputs, 0), inputs.elements * width);
  const auto save = [&](const char* file, const Ints& shape, std::span<const uint8_t> bytes) {
    numpy_.ask({{"save", folder / file}, {"dtype", name(c.call.dtype)}, {"shape", shape}, {"bytes", bytes.size()}},
               bytes);
  };
  const int64_t own = inputs.tensor_elements;
  if (c.call.view) {
    save("input.npy", c.call.shape, gather(inputs.tensor, c.call.dtype, buffers.data()));
    save("buffer.npy", {own}, buffers.first(own * width));
  } else if (has_input(c.call.op)) {
    save("input.npy", c.call.shape, buffers.first(own * width));
  }
  if (inputs.value) save("value.npy", shape_of(*inputs.value), gather(*inputs.value, c.call.dtype, buffers.data()));
  if (c.call.value.view) save("value_buffer.npy", {inputs.elements - own}, buffers.subspan(own * width));
}

std::optional<Outcome> Bundle::judge(const Case& c, const fs::path& folder) {
  Returned returned{.in_place = is_in_place(c.call.op)};
  fs::path file;
  for (const auto& [answer, status] : kAnswers) {
    if (!fs::exists(folder / answer)) continue;
    if (!file.empty())
      throw InputError(
          fmt::format("{}: there are two answers, {} and {}", folder.string(), file.filename().string(), answer));
    file = folder / answer;
    returned.status = status;
  }
  if (file.empty()) return std::nullopt;
  const bool whole_buffer = file.filename() == kOutputBuffer;
  if (whole_buffer && !is_in_place(c.call.op))
    throw InputError(fmt::format("{}: only a fill or an assignment gives back its buffer; a {} gives {}", file.string(),
                                 name(c.call.op), kOutput));

  if (returned.status == SLICECHECK_DONE) {
    const Json reply =
        numpy_.ask({{"load", file}, {"dtype", name(c.call.dtype)}, {"limit", kMaxTensorBytes}}, {}, &returned.bytes);
    returned.dtype = static_cast<Dtype>(look_up(reply["dtype"].get<std::string>(), reference::kDtypeNames, "dtype"));
    returned.shape = reply["shape"].get<Ints>();
  } else {
    returned.message = numpy_.ask({{"read", file}})["text"];
  }

  // Given bytes are the only data pattern, and the device has seen no other.
  const Inputs inputs = inputs_of(c.call);
  const uint8_t* before = data_.buffer(c, inputs, 0);
  Case fixed{c.call, c.data, c.expect};
  if (has_input(c.call.op)) fixed.data.bytes = gather(inputs.tensor, c.call.dtype, before);
  if (inputs.value && !c.call.value.index) fixed.data.value_bytes = gather(*inputs.value, c.call.dtype, before);
  Ruling ruling = reference::resolve(c.call);
  if (returned.status == SLICECHECK_DONE && is_in_place(c.call.op)) {
    const Ints shape = whole_buffer ? Ints{inputs.tensor_elements} : c.call.shape;
    const bool fits = returned.dtype == c.call.dtype && returned.shape == shape;
    if (!fits && validity_of(c, ruling) == Validity::kValid) {
      return returned.shape != shape
                 ? wrong_form("shape", fmt::to_string(shape), fmt::to_string(returned.shape))
                 : wrong_form("dtype", std::string(name(c.call.dtype)), std::string(name(returned.dtype)));
    }
    if (!fits) returned.bytes.clear();
    if (!whole_buffer) fixed.call.view.reset();  // without its gaps, a view is just a tensor
  } else if (!ruling.padding.lower.empty()) {    // nobody knows what the border held before, so it is not judged
    const Ints shape = output_shape(ruling.selection);
    if (returned.status == SLICECHECK_DONE && returned.shape == padded_shape(shape, ruling.padding)) {
      returned.bytes = gather(interior_layout(shape, ruling.padding), returned.dtype, returned.bytes.data());
      returned.shape = shape;
    }
    ruling.padding = {};
  }
  Outcome outcome = run_all_patterns(fixed, ruling, returned);
  outcome.reason = reason_ = outcome.reason;
  return outcome;
}

}  // namespace slicecheck
