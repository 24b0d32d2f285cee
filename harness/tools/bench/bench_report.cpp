#include "harness/tools/bench/timings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "harness/casefile/case_json.h"
#include "harness/report/finding_text.h"
#include "harness/report/text_report.h"

namespace slicecheck {
namespace {

// A column of ratios, by workload.
struct Column {
  std::string title;
  std::function<std::optional<double>(size_t workload)> ratio;
};

const char* lead_title(bool prepared) { return prepared ? "prepared lead" : "lead"; }

// Touching the lines takes no planning, so a prepared call is its like.
size_t held_to_touch(const Timings& timings) {
  const std::vector<size_t> prepared = timings.backends_of_kind(true);
  return prepared.empty() ? 0 : prepared.front();
}

std::vector<Column> columns_of(const Timings& timings, Op op) {
  std::vector<Column> columns;
  columns.push_back({"touch", [&](size_t workload) {
                       return timings.workloads[workload].touch_seconds / timings.workloads[workload].yardstick_seconds;
                     }});
  for (size_t backend = 0; backend < timings.backends.size(); ++backend) {
    columns.push_back({printable(timings.backends[backend].name),
                       [&, backend](size_t workload) { return timings.workloads[workload].ratio(backend); }});
  }
  for (const bool prepared : {false, true}) {
    const std::vector<size_t> rivals = timings.backends_of_kind(prepared);
    if (rivals.size() < 2) continue;
    columns.push_back({lead_title(prepared),
                       [&, first = rivals[0]](size_t workload) { return timings.workloads[workload].lead(first); }});
  }
  columns.push_back({"over touch", [&, backend = held_to_touch(timings)](size_t workload) {
                       return timings.workloads[workload].over_touch(backend);
                     }});
  if (has_matching_slice(op))
    columns.push_back({"over slice", [&](size_t workload) { return timings.workloads[workload].over_slice(0); }});
  if (timings.growth > 0)
    columns.push_back({"growth", [&](size_t workload) { return timings.excess_growth(workload, 0); }});
  return columns;
}

std::string ratio_text(std::optional<double> ratio) { return ratio ? fmt::format("{:.2f}", *ratio) : "-"; }

std::string seconds_text(double seconds) {
  if (seconds < 1e-6) return fmt::format("{:.1f} ns", seconds * 1e9);
  return seconds < 1e-3 ? fmt::format("{:.2f} us", seconds * 1e6) : fmt::format("{:.2f} ms", seconds * 1e3);
}

// Nothing if the op has no workload.
std::string op_table(const Timings& timings, Op op) {
  const std::vector<Column> columns = columns_of(timings, op);
  std::vector<std::vector<std::string>> table{{std::string(name(op)), "bytes", yardstick_name(op)}};
  std::vector<size_t> shown;
  for (size_t i = 0; i < timings.workloads.size(); ++i) {
    const WorkloadTimings& workload = timings.workloads[i];
    if (workload.op != op) continue;
    shown.push_back(i);
    table.push_back({printable(workload.id), grouped(workload.bytes), seconds_text(workload.yardstick_seconds)});
  }
  if (shown.empty()) return {};
  table.push_back({"geometric mean", "", ""});
  for (const auto& [title, ratio_of] : columns) {
    table.front().push_back(title);
    double logarithms = 0, count = 0;
    for (size_t row = 0; row < shown.size(); ++row) {
      const std::optional<double> ratio = ratio_of(shown[row]);
      table[row + 1].push_back(ratio_text(ratio));
      logarithms += std::log(ratio.value_or(1));
      count += ratio ? 1 : 0;
    }
    table.back().push_back(count > 0 ? ratio_text(std::exp(logarithms / count)) : "-");
  }
  return table_text(table, 1) + "\n";
}

// Workloads that have the same reason share a line.
std::string untimed_text(const Timings& timings, const std::vector<WorkloadTimings>& workloads,
                         std::string_view which) {
  std::map<std::string, std::vector<std::string>> ids_by_reason;
  for (const WorkloadTimings& workload : workloads) {
    if (workload.backends.empty())
      ids_by_reason[": it is a chain, or would be past the limits on a case"].push_back(workload.id);
    for (size_t backend = 0; backend < workload.backends.size(); ++backend) {
      const auto note = [&](const std::string& id, const Timing& timing) {
        ids_by_reason[fmt::format(" on {}: {}: {}", timings.backends[backend].name, name(timing.verdict),
                                  timing.reason)]
            .push_back(id);
      };
      if (workload.backends[backend].verdict != Verdict::kPass) note(workload.id, workload.backends[backend]);
      if (backend < workload.slices.size() && is_finding(workload.slices[backend].verdict))
        note("the slice of " + workload.id, workload.slices[backend]);
    }
  }
  std::string text;
  for (const auto& [reason, ids] : ids_by_reason)
    text += printable(fmt::format("{}{}{}", fmt::join(ids, ", "), which, reason)) + "\n";
  return text;
}

Json workload_json(const Timings& timings, const WorkloadTimings& workload) {
  Json json{{"id", workload.id}, {"op", name(workload.op)}, {"bytes", workload.bytes}, {"seconds", Json::object()}};
  for (size_t backend = 0; backend < workload.backends.size(); ++backend) {
    const std::string& key = timings.backends[backend].name;
    const Timing& timing = workload.backends[backend];
    if (timing.verdict != Verdict::kPass) {
      json["untimed"][key] = {{"verdict", name(timing.verdict)}, {"reason", timing.reason}};
      continue;
    }
    json["seconds"][key] = timing.seconds;
    if (workload.over_slice(backend)) json["slice_seconds"][key] = workload.slices[backend].seconds;
    if (timing.prepared) json["prepared"].push_back(key);
    if (!timing.mode.empty()) json["modes"][key] = timing.mode;
  }
  json["seconds"]["memcpy"] = workload.yardstick_seconds;
  json["yardstick"] = yardstick_name(workload.op);
  json["touch"] = {{"seconds", workload.touch_seconds},
                   {"lines_read", workload.lines_read},
                   {"lines_written", workload.lines_written}};
  return json;
}

}  // namespace

std::string bench_text(const Timings& timings) {
  std::string text;
  for (const Op op : all_ops()) text += op_table(timings, op);
  const std::string untimed =
      untimed_text(timings, timings.workloads, "") + untimed_text(timings, timings.grown, ", grown,");
  if (!untimed.empty()) text += untimed + "\n";
  text += fmt::format("Each backend's median time on {}, over that of memcpy or memset on one.\n",
                      counted(timings.threads, "thread"));
  text += "touch: the same for one load or store in each cache line that the call must read or write.\n";
  const auto name_of = [&](size_t backend) { return printable(timings.backends[backend].name); };
  const std::string first = name_of(0);
  for (const bool prepared : {false, true}) {
    const std::vector<size_t> rivals = timings.backends_of_kind(prepared);
    if (rivals.size() < 2) continue;
    text += fmt::format("{}: how many times as fast {} is as the fastest other that plans {}.\n", lead_title(prepared),
                        name_of(rivals[0]), prepared ? "once" : "each call");
  }
  text += fmt::format("over touch: {}'s time over that of touch.\n", name_of(held_to_touch(timings)));
  if (std::ranges::any_of(timings.workloads, has_matching_slice, &WorkloadTimings::op))
    text += fmt::format("over slice: {}'s time over that of its slice with the same shape and index.\n", first);
  if (timings.growth > 0)
    text += fmt::format("growth: {}'s ratio to touch at {} times the size, over that here.\n", first, timings.growth);
  return text;
}

std::string bench_json(const Timings& timings) {
  Json json{{"format", 1}, {"threads", timings.threads}};
  for (const auto& [name, version] : timings.backends) json["backends"][name] = {{"version", version}};
  for (size_t i = 0; i < timings.workloads.size(); ++i) {
    Json workload = workload_json(timings, timings.workloads[i]);
    if (timings.growth > 0 && !timings.grown[i].backends.empty())
      workload["grown"] = workload_json(timings, timings.grown[i]);
    json["workloads"].push_back(std::move(workload));
  }
  return json_text(json, 1) + "\n";
}

}  // namespace slicecheck
