// A worker inside a Python interpreter. adapter.py loads this library and hands over control, so a Python backend's
// arrays lie between the same guards as any other's, and a call costs no message between processes.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "harness/base/input_error.h"
#include "harness/base/json_field.h"
#include "harness/execute/abi_call.h"
#include "harness/worker/fault_watch.h"
#include "harness/worker/library.h"
#include "harness/worker/serve.h"

namespace slicecheck {
namespace {

using Fork = int (*)();
using Declare = void (*)();  // it says the file's declarations, or {"error"}
using Run = int (*)(const char* case_json, const void* buffer, int64_t buffer_elements, int mode,
                    const DLTensor* value);
using RunBatch = void (*)();  // on the calls that a Run has gathered since the last
using SayStack = void (*)();
using WriteScript = void (*)(const char* reproducer_request);  // it says {"text"} or {"why_not"}

Run g_run = nullptr;
const slicecheck_call* g_call = nullptr;
std::string g_said;

slicecheck_result pass_to(Run function, const slicecheck_call* call) {
  const DLTensor& tensor = call->tensor;
  const uint8_t* buffer = static_cast<const uint8_t*>(tensor.data) - call->offset_elements * (tensor.dtype.bits / 8);
  reference::Layout layout{call->offset_elements};
  for (int32_t axis = 0; axis < tensor.ndim; ++axis) layout.axes.push_back({tensor.shape[axis], tensor.strides[axis]});
  g_call = call;
  g_said.clear();
  const int status = function(call->case_json(call), buffer, buffer_elements(layout), call->mode, call->value);
  return {status, g_said.empty() ? nullptr : g_said.c_str()};
}

slicecheck_result run(const slicecheck_call* call) { return pass_to(g_run, call); }

std::vector<Field> items_of(const Field& list, const std::string& key) {
  if (!list.json().is_array()) list.fail_not("a list of names");
  std::vector<Field> items;
  for (const Json& item : list.json()) items.emplace_back(item, key);
  return items;
}

uint32_t set_of(const Field& root, const std::string& key, std::span<const std::string_view> names, const char* what) {
  uint32_t set = 0;
  for (const Field& item : items_of(root.at(key), key)) set |= SLICECHECK_BIT(item.name_in(names, what));
  if (set == 0) root.at(key).fail("it is empty");
  return set;
}

slicecheck_limits limits_of(const Field& field) {
  // The first are in the order of slicecheck_refusal.
  constexpr auto kKeys = std::to_array<std::string_view>(
      {"negative_steps", "views", "negative_strides", "empty", "invalid", "int64_indices", "disputed", "nan_payloads",
       "conversions", "broadcasts", "aliases", "huge", "min_rank", "max_rank", "max_elements", "max_step"});
  field.allow_only(kKeys);
  const auto number = [&](std::string_view key, int64_t least, int64_t most) -> int64_t {
    const std::optional<Field> given = field.find(key);
    if (given && given->integer() < least) given->fail(fmt::format("it must be at least {}", least));
    return given ? std::min(given->integer(), most) : 0;
  };
  slicecheck_limits limits{static_cast<int32_t>(number("min_rank", 0, kMaxRank)),
                           static_cast<int32_t>(number("max_rank", 1, kMaxRank)), number("max_elements", 1, INT64_MAX),
                           number("max_step", 1, INT64_MAX)};
  for (uint32_t i = 0; SLICECHECK_BIT(i) <= SLICECHECK_NO_HUGE; ++i) {
    const std::optional<Field> given = field.find(kKeys[i]);
    if (given && !given->json().is_boolean()) given->fail_not("True or False");
    if (given && given->json() == false) limits.refusals |= SLICECHECK_BIT(i);
  }
  return limits;
}

std::vector<slicecheck_limits> mode_limits_of(const Field& field, const std::vector<std::string>& modes) {
  if (modes.empty()) field.fail("it needs MODES");
  field.allow_only(std::vector<std::string_view>(modes.begin(), modes.end()));
  std::vector<slicecheck_limits> limits(modes.size());
  for (size_t mode = 0; mode < modes.size(); ++mode) {
    if (const std::optional<Field> given = field.find(modes[mode])) limits[mode] = limits_of(*given);
  }
  return limits;
}

slicecheck_backend backend_of(const Json& json) {
  if (json.contains("error")) throw LoadError(json["error"].get<std::string>());
  static std::string version;
  static std::vector<std::string> modes;
  static std::vector<const char*> mode_names;
  const Field root(json, "");
  version = root.at("VERSION").text();
  for (const Field& item : items_of(root.at("MODES"), "MODES")) modes.push_back(item.text());
  if (modes.size() > 32) root.at("MODES").fail("it has more than 32");
  mode_names.resize(modes.size() + 1);
  std::ranges::transform(modes, mode_names.begin(), [](const std::string& mode) { return mode.c_str(); });

  set_of(root, "DIALECTS", reference::kDialectNames, "dialect");  // its mistakes are named before a missing function
  slicecheck_backend backend = backend_of_all(run, limits_of(root.at("LIMITS")));
  backend.version = version.c_str();
  backend.dtypes = set_of(root, "DTYPES", reference::kDtypeNames, "dtype");
  backend.modes = mode_names.data();
  uint32_t any_dialects = 0;
  for (const Op op : all_ops()) {
    const std::optional<Field> key = root.at("dialect_keys").find(name(op));  // none if it lacks the op
    uint32_t& dialects = backend.*kEntryPoints[ordinal(op)].dialects;
    any_dialects |= dialects &= key ? set_of(root, key->text(), reference::kDialectNames, "dialect") : 0;
  }
  static std::vector<slicecheck_limits> mode_limits;
  if (const std::optional<Field> given = root.find("MODE_LIMITS")) {
    mode_limits = mode_limits_of(*given, modes);
    backend.mode_limits = mode_limits.data();
  }
  backend.limits.slow_calls = json["COMPILES"] == true ? 2 : 1;
  if (any_dialects == 0)
    throw LoadError(
        "it needs a function slice(case, x) or chain(case, x); or fill(case, x), assign(case, x, value) or "
        "gradient(case, value), with a dialect in DIALECTS that has it");
  return backend;
}

}  // namespace
}  // namespace slicecheck

#pragma GCC visibility push(default)
extern "C" {

void slicecheck_say(const char* text) { slicecheck::g_said = text; }

void* slicecheck_output(int32_t dtype, int32_t rank, const int64_t* shape) {
  using slicecheck::g_call;
  return g_call->make_output(g_call, dtype < 0 ? g_call->dtype : dtype, rank, shape);
}

int slicecheck_wants_stack() { return slicecheck::StackWatch::is_on() ? 1 : 0; }

[[noreturn]] void slicecheck_serve(slicecheck::Fork fork, slicecheck::Declare declare, slicecheck::Run run,
                                   slicecheck::Run gather, slicecheck::RunBatch run_batch,
                                   slicecheck::WriteScript write_script, slicecheck::SayStack say_stack) {
  using namespace slicecheck;
  g_run = run;
  serve(fork, [&](Extras& extras) {
    declare();
    const Json declarations = Json::parse(g_said);
    extras.stack = [&] {
      say_stack();
      return g_said;
    };
    if (declarations.value("reproducer", false)) {
      extras.write_script = [&](const Json& reproducer_request) {
        write_script(json_text(reproducer_request).c_str());
        return Json::parse(g_said);
      };
    }
    if (declarations.value("batches", false)) {
      extras.run_batch = [&](std::span<const slicecheck_call* const> calls) {
        for (const slicecheck_call* call : calls) pass_to(gather, call);
        run_batch();
      };
    }
    return backend_of(declarations);
  });
}
}
#pragma GCC visibility pop
