// `model`. Every form of its output says that the figures are modelled.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/execute/answer.h"
#include "harness/report/text_report.h"
#include "harness/tools/commands.h"
#include "harness/worker/protocol.h"

namespace slicecheck {
namespace {

constexpr int64_t kBlockBytes = 32;

// The bytes of the blocks that hold the layout's elements, in a buffer that starts on a block.
int64_t block_bytes(const reference::Layout& layout, int64_t width) {
  std::vector<bool> held(buffer_elements(layout) * width / kBlockBytes + 1);
  for_each_position(layout, [&](int64_t position) { held[position * width / kBlockBytes] = true; });
  return std::count(held.begin(), held.end(), true) * kBlockBytes;
}

// Those that have to be read or written. They come from the reference, so no backend sets its own yardstick.
int64_t wanted_bytes(const Call& call, const Ruling& ruling, const Answer& answer) {
  const int64_t width = width_bytes(answer.dtype);
  const reference::Layout& tensor = answer.inputs.tensor;
  const reference::Layout written = !answer.in_place     ? interior_layout(answer.shape, answer.padding)
                                    : has_slice(call.op) ? selected_layout(tensor, ruling.selection)
                                                         : tensor;
  if (answer.inputs.value) return block_bytes(written, width) + block_bytes(*answer.inputs.value, width);
  if (answer.sources) return block_bytes(written, width) + block_bytes(*answer.sources, width);
  std::set<int64_t> blocks;
  for (const int64_t source : answer.listed_sources.value_or(Ints())) {
    if (source != reference::kZero) blocks.insert(source * width / kBlockBytes);
  }
  return block_bytes(written, width) + std::ssize(blocks) * kBlockBytes;
}

struct Costs {
  Json report{{"format", 1}, {"modelled", true}, {"cases", Json::array()}, {"unmodelled", Json::array()}};
  std::vector<std::vector<std::string>> table{
      {"case", "backend", "paths", "output bytes", "busy cores", "calls", "traffic", "modelled us"}};
  std::string remarks;
  std::set<std::string> modellers;
  bool has_finding = false;

  void add(const FiledCase& filed, const Ruling& ruling, const StartedWorker& backend, const ModelledCall& call) {
    const std::string id = filed.id_or_origin();
    const Answer answer({filed.c.call}, ruling, false);
    const slicecheck_model& model = call.model;
    const std::string mode = backend.info.mode_name(call.mode);
    const int64_t bytes = element_count(answer.shape) * width_bytes(answer.dtype),
                  wanted = wanted_bytes(filed.c.call, ruling, answer);
    std::vector<std::string> paths;
    for (size_t path = 0; path < backend.info.paths.size(); ++path) {
      if ((call.paths >> path & 1U) != 0) paths.push_back(backend.info.paths[path]);
    }
    Json& json =
        report["cases"].emplace_back(Json{{"id", id}, {"backend", backend.name}, {"mode", mode}, {"paths", paths}});
    json.update({{"bytes", bytes}, {"wanted_bytes", wanted}, {"modelled_seconds", model.seconds}});
    json.update(model);
    json.erase("seconds");
    const double traffic =
        static_cast<double>(model.read_bytes + model.written_bytes) / static_cast<double>(std::max<int64_t>(wanted, 1));
    table.push_back({id, mode.empty() ? backend.name : backend.name + " " + mode, fmt::to_string(fmt::join(paths, " ")),
                     grouped(bytes), fmt::format("{}/{}", model.busy_cores, model.cores), grouped(model.calls),
                     wanted == 0 ? "-" : fmt::format("{:.2f}", traffic), fmt::format("{:.2f}", model.seconds * 1e6)});
    modellers.insert(backend.name);
  }

  void add_unmodelled(const std::string& id, const std::string& backend, Verdict verdict) {
    report["unmodelled"].push_back({{"id", id}, {"backend", backend}, {"verdict", name(verdict)}});
    remarks += fmt::format("{} on {}: {}, so it has no cost\n", printable(id), backend, name(verdict));
    has_finding |= is_finding(verdict);
  }
};

}  // namespace

int model_costs(const Options& options) {
  check_report_paths(options, options.paths, {".json"});
  CaseReader reader(options.paths);
  std::deque<StartedWorker> backends = start_workers(options, {"ascend-sim"});
  Costs costs;
  bool any_case = false;
  while (const std::optional<FiledCase> filed = reader.next()) {
    const Ruling ruling = reference::resolve(filed->c.call);
    if (!options.scope.holds(filed->c.call) || !ruling.valid()) continue;
    if (is_huge(filed->c.call))
      throw InputError(fmt::format("{}: the limit on a modelled call's buffer is 2 GiB", filed->origin));
    any_case = true;
    for (StartedWorker& backend : backends) {
      Json reply;
      const Verdict verdict = backend.worker.ask({{"aligned", filed->c}}, reply, options.timeout_seconds).verdict;
      if (verdict != Verdict::kPass) costs.add_unmodelled(filed->id_or_origin(), backend.name, verdict);
      for (const ModelledCall call : verdict == Verdict::kPass ? reply["calls"] : Json::array()) {
        if (call.model.cores > 0) costs.add(*filed, ruling, backend, call);
      }
    }
  }
  if (!any_case) throw InputError(fmt::format("no valid case to model in {}", fmt::join(options.paths, ", ")));
  for (const std::string& report : options.reports) write_whole(report, json_text(costs.report, 1) + "\n");
  fmt::print(
      "{}\n{}All figures are modelled on a simulator, not measured on a device. Traffic is the bytes of global memory\n"
      "moved, over those of the 32-byte blocks that hold the wanted bytes.\n",
      table_text(costs.table, 3), costs.remarks);
  if (costs.has_finding) return kExitFindings;
  for (const StartedWorker& backend : backends) {
    if (!costs.modellers.contains(backend.name))
      throw LoadError(fmt::format("the backend {} modelled no case", backend.name));
  }
  return kExitConform;
}

}  // namespace slicecheck
