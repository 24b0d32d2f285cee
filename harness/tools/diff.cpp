// `diff`
#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/json_field.h"
#include "harness/base/text.h"
#include "harness/campaign/changes.h"
#include "harness/casefile/case_json.h"
#include "harness/report/finding_text.h"
#include "harness/tools/commands.h"

namespace slicecheck {
namespace {

std::string faults_text(const std::vector<Json>& faults, std::string_view heading) {
  std::string text;
  for (const Json& json : faults) {
    const Field fault(json, "");
    text += printable(fmt::format("{} {}: {}", heading, fault.at("kind").text(), fault.at("backend").text())) + "\n";
    text += captioned("case", describe(case_from_json(json["case"])));
    for (const auto& [caption, key] : {std::pair("symptom", "symptom"), {"when", "condition"}, {"waiver", "waiver"}}) {
      if (fault.find(key)) text += captioned(caption, fault.text_at(key));
    }
    text += '\n';
  }
  return text;
}

std::string changes_text(const Changes& changes) {
  std::string text = faults_text(changes.unchanged, "unchanged") + faults_text(changes.fixed, "fixed") +
                     faults_text(changes.untested, "untested") + faults_text(changes.worse, "worse") +
                     faults_text(changes.added, "new");
  const auto titled = [](const std::string& backend, const std::string& version) {
    return version.empty() ? backend : fmt::format("{} ({})", backend, version);
  };
  for (const Changes::Pair& pair : changes.backends)
    text += printable(fmt::format("from {} to {}", titled(pair.old_name, pair.old_version),
                                  titled(pair.new_name, pair.new_version))) +
            "\n";
  for (const std::string& note : changes.notes) text += printable(note) + "\n";
  for (const std::string& sentence : changes.fails_more) text += "worse: " + printable(sentence) + "\n";
  for (const std::string& sentence : changes.tested_less) text += "tested less: " + printable(sentence) + "\n";
  text += fmt::format("{} new, {} fixed, {} unchanged", changes.added.size(), changes.fixed.size(),
                      changes.unchanged.size());
  if (!changes.worse.empty()) text += fmt::format(", {} worse", changes.worse.size());
  if (!changes.fails_more.empty()) text += "; the new run fails more";
  return text + (changes.tested_less.empty() ? "\n" : "; the new run tested less\n");
}

}  // namespace

int diff_reports(const Options& options) {
  check_report_paths(options, options.paths, {".json"});
  const Changes changes = changes_between(options.paths.at(0), options.paths.at(1));
  Json json{{"format", 1},
            {"backends", Json::array()},
            {"new", changes.added},
            {"fixed", changes.fixed},
            {"unchanged", changes.unchanged},
            {"worse", changes.worse},
            {"untested", changes.untested},
            {"fails_more", changes.fails_more},
            {"tested_less", changes.tested_less}};
  for (const Changes::Pair& pair : changes.backends)
    json["backends"].push_back({{"old", pair.old_name},
                                {"old_version", pair.old_version},
                                {"new", pair.new_name},
                                {"new_version", pair.new_version}});
  for (const std::string& report : options.reports) write_whole(report, json_text(json, 1) + "\n");
  std::fputs(changes_text(changes).c_str(), stdout);
  if (!changes.added.empty() || !changes.worse.empty() || !changes.fails_more.empty()) return kExitFindings;
  return changes.tested_less.empty() ? kExitConform : kExitIncomplete;
}

}  // namespace slicecheck
