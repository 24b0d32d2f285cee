#include "harness/tools/model_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "harness/casefile/case_json.h"
#include "harness/report/finding_text.h"
#include "harness/report/text_report.h"

namespace slicecheck {

std::string model_text(const ModelResults& results) {
  std::vector<std::vector<std::string>> table{
      {"case", "backend", "paths", "output bytes", "busy cores", "calls", "traffic", "modelled us"}};
  for (const ModelRow& row : results.rows) {
    const slicecheck_model& model = row.model;
    const auto traffic = static_cast<double>(model.read_bytes + model.written_bytes);
    table.push_back(
        {printable(row.id), row.mode.empty() ? row.backend : row.backend + " " + row.mode,
         fmt::to_string(fmt::join(row.paths, " ")), grouped(row.output_bytes),
         fmt::format("{}/{}", model.busy_cores, model.cores), grouped(model.calls),
         row.wanted_bytes == 0 ? "-" : fmt::format("{:.2f}", traffic / static_cast<double>(row.wanted_bytes)),
         fmt::format("{:.2f}", model.seconds * 1e6)});
  }
  std::string text = table_text(table, 3) + "\n";
  for (const auto& [id, backend, verdict] : results.others)
    text += fmt::format("{} on {}: {}, so it has no cost\n", printable(id), backend, name(verdict));
  return text +
         "All figures are modelled on a simulator, not measured on a device. Traffic is the bytes of global memory\n"
         "moved, over those of the 32-byte blocks that hold the wanted bytes.\n";
}

std::string model_json(const ModelResults& results) {
  Json json{{"format", 1}, {"modelled", true}, {"cases", Json::array()}, {"unmodelled", Json::array()}};
  for (const ModelRow& row : results.rows) {
    json["cases"].push_back({{"id", row.id},
                             {"backend", row.backend},
                             {"mode", row.mode},
                             {"paths", row.paths},
                             {"bytes", row.output_bytes},
                             {"wanted_bytes", row.wanted_bytes},
                             {"cores", row.model.cores},
                             {"busy_cores", row.model.busy_cores},
                             {"calls", row.model.calls},
                             {"read_bytes", row.model.read_bytes},
                             {"written_bytes", row.model.written_bytes},
                             {"modelled_seconds", row.model.seconds}});
  }
  for (const auto& [id, backend, verdict] : results.others)
    json["unmodelled"].push_back({{"id", id}, {"backend", backend}, {"verdict", name(verdict)}});
  return json_text(json, 1) + "\n";
}

}  // namespace slicecheck
