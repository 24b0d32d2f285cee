#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "harness/base/files.h"
#include "harness/base/input_error.h"
#include "harness/tools/commands.h"
#include "harness/tools/model_report.h"
#include "harness/tools/start_workers.h"
#include "harness/worker/library.h"
#include "reference/layout.h"
#include "reference/reference.h"

namespace slicecheck {
namespace {

constexpr int64_t kBlockBytes = 32;

// The bytes of the blocks that hold the layout's elements, in a buffer that starts on a block.
int64_t block_bytes(const reference::Layout& layout, int64_t width) {
  std::vector<bool> held(buffer_elements(layout) * width / kBlockBytes + 1);
  for_each_position(layout, [&](int64_t position) { held[position * width / kBlockBytes] = true; });
  return std::count(held.begin(), held.end(), true) * kBlockBytes;
}

// The sizes come from the reference, so no backend sets its own yardstick.
ModelRow sizes_of(const Call& call, const Ruling& ruling) {
  const int64_t width = width_bytes(call.dtype);
  const reference::Layout input = input_layout(call);
  if (call.op == Op::kFill)
    return {.output_bytes = reference::element_count(call.shape) * width, .wanted_bytes = block_bytes(input, width)};
  const Ints shape = output_shape(ruling.selection);
  const reference::Layout output =
      ruling.padding.lower.empty() ? reference::dense_layout(shape) : interior_layout(shape, ruling.padding);
  return {.output_bytes = reference::element_count(shape) * width,
          .wanted_bytes = block_bytes(selected_layout(input, ruling.selection), width) + block_bytes(output, width)};
}

void model_case(const std::string& id, const Case& c, const Ruling& ruling, std::deque<StartedWorker>& modellers,
                ModelResults& results) {
  ModelRow row = sizes_of(c.call, ruling);
  row.id = id;
  for (StartedWorker& modeller : modellers) {
    std::vector<ModelledCall> calls;
    const Verdict verdict = modeller.worker.model(c, calls).verdict;
    if (verdict != Verdict::kPass) {
      results.others.push_back({id, modeller.name, verdict});
      continue;
    }
    for (const ModelledCall& call : calls) {
      row.backend = modeller.name;
      row.mode = modeller.info.modes.empty() ? "" : modeller.info.modes.at(call.mode);
      row.model = call.model;
      row.paths.clear();
      for (size_t path = 0; path < modeller.info.paths.size(); ++path) {
        if ((call.paths >> path & 1U) != 0) row.paths.push_back(modeller.info.paths[path]);
      }
      results.rows.push_back(row);
    }
  }
}

}  // namespace

int model_costs(const Options& options) {
  check_report_paths(options);
  CaseReader reader(options.paths);
  std::deque<StartedWorker> modellers = start_workers(options, {"ascend-sim"});

  ModelResults results;
  bool any_case = false;
  while (const std::optional<FiledCase> filed = reader.next()) {
    const Case& c = filed->c;
    const Ruling ruling = reference::resolve(c.call);
    if (!options.scope.holds(c.call) || !ruling.valid()) continue;
    any_case = true;
    model_case(c.labels && !c.labels->id.empty() ? c.labels->id : filed->origin, c, ruling, modellers, results);
  }
  if (!any_case) throw InputError(fmt::format("no valid case to model in {}", fmt::join(options.paths, ", ")));
  for (const std::string& report : options.reports) write_whole(report, model_json(results));
  std::fputs(model_text(results).c_str(), stdout);

  if (std::ranges::any_of(results.others, is_finding, &Unmodelled::verdict)) return kExitFindings;
  for (const StartedWorker& modeller : modellers) {
    if (std::ranges::count(results.rows, modeller.name, &ModelRow::backend) == 0)
      throw LoadError(fmt::format("the backend {} modelled no case", modeller.name));
  }
  return kExitConform;
}

}  // namespace slicecheck
