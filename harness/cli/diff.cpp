// `diff`: which findings of two reports are new, fixed and unchanged.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

#include "harness/baseline/gate.h"
#include "harness/cases/input_error.h"
#include "harness/cases/json_field.h"
#include "harness/cases/json_file.h"
#include "harness/cli/commands.h"
#include "harness/report/files.h"
#include "harness/report/finding_text.h"

namespace slicecheck {
namespace {

struct Listed {
  Json json;  // as the report has it
  std::string kind, waiver;
  Case witness;
  Phrases phrases;  // of the witness
  Condition condition;
};

struct Tested {
  std::string version;
  std::vector<Listed> faults;
};

struct Report {
  Json seed;
  int64_t cases = 0;
  std::map<std::string, Tested> backends;
};

std::string text_at(const Field& field, std::string_view key) { return field.find(key) ? field.at(key).text() : ""; }

Listed read_fault(const Field& field) {
  Listed fault{field.json(), field.at("kind").text(), text_at(field, "waiver"),
               case_from_json(field.at("case").json())};
  fault.phrases = phrases_of(features_of({}, fault.witness));
  const std::string condition = text_at(field, "condition");
  for (const auto part : std::views::split(condition, std::string_view(", and "))) {
    const auto found = std::ranges::find(feature_texts(), std::string_view(part.begin(), part.end()));
    if (found != feature_texts().end()) fault.condition.push_back(found - feature_texts().begin());
  }
  return fault;
}

Report read_report(const std::string& path) {
  Report report;
  JsonFile(path).read_whole([&](const Json& json) {
    if (!json.is_object() || !json.contains("backends") || !json.contains("findings"))
      throw InputError("this is not a run's .json report, which has \"backends\" and \"findings\"");
    const Field file(json, "");
    if (file.at("format").integer() != 1) file.at("format").fail("this version of slicecheck reads format 1");
    report.seed = json.value("seed", Json());
    report.cases = file.at("cases").integer();
    for (const auto& [name, backend] : json["backends"].items())
      report.backends[name].version = text_at(Field(backend, "backends." + name), "version");
    for (const char* list : {"findings", "known"}) {
      size_t position = 0;
      const Field entries = file.at(list);
      for (const Json& entry : entries.json()) {
        const Field field(entry, fmt::format("{}[{}]", list, position++));
        report.backends[field.at("backend").text()].faults.push_back(read_fault(field));
      }
    }
  });
  return report;
}

// The older report's name for a backend: the same, or the same but for folders and a version, or its only one.
const std::string* partner_of(const std::string& name, const Report& older, const Report& newer) {
  const auto plain = [](const std::string& text) { return portable_name(text.substr(0, text.find('@'))); };
  if (const auto same = older.backends.find(name); same != older.backends.end()) return &same->first;
  for (const auto& [other, tested] : older.backends) {
    if (plain(other) == plain(name) || (older.backends.size() == 1 && newer.backends.size() == 1)) return &other;
  }
  return nullptr;
}

// Another seed gives one fault another witness and other words, but each witness still meets the other's condition.
// Where a rare fault's words are partly accidents only one does, which is taken if neither has a better partner.
enum Likeness : uint8_t { kUnlike, kOneWay, kBothWays };
Likeness likeness(const Listed& one, const Listed& other) {
  if (one.witness.call == other.witness.call || (!one.waiver.empty() && one.waiver == other.waiver)) return kBothWays;
  if (one.witness.call.op != other.witness.call.op) return kUnlike;
  if (!one.witness.earlier.empty() || !other.witness.earlier.empty())
    return one.witness.earlier.empty() == other.witness.earlier.empty() ? kBothWays : kUnlike;
  const auto covers = [](const Listed& wide, const Listed& narrow) {
    return !wide.condition.empty() && meets(narrow.phrases, wide.condition);
  };
  if (covers(one, other) && covers(other, one)) return kBothWays;
  return one.kind == other.kind && (covers(one, other) || covers(other, one)) ? kOneWay : kUnlike;
}

void sort_faults(const std::vector<Listed>& older, const std::vector<Listed>& newer, Json& changes) {
  std::vector<bool> stays(older.size()), was_there(newer.size());
  for (const Likeness wanted : {kBothWays, kOneWay}) {
    for (size_t i = 0; i < newer.size(); ++i) {
      for (size_t j = 0; j < older.size(); ++j) {
        if (likeness(older[j], newer[i]) == wanted && (wanted == kBothWays || (!was_there[i] && !stays[j])))
          stays[j] = was_there[i] = true;
      }
    }
  }
  for (size_t i = 0; i < newer.size(); ++i) changes[was_there[i] ? "unchanged" : "new"].push_back(newer[i].json);
  for (size_t j = 0; j < older.size(); ++j) {
    if (!stays[j]) changes["fixed"].push_back(older[j].json);
  }
}

std::string faults_text(const Json& changes, const char* heading) {
  std::string text;
  for (const Json& json : changes[heading]) {
    const Field fault(json, "");
    text += printable(fmt::format("{} {}: {}", heading, fault.at("kind").text(), fault.at("backend").text())) + "\n";
    text += captioned("case", describe(case_from_json(json["case"])));
    if (fault.find("condition")) text += captioned("when", text_at(fault, "condition"));
    if (fault.find("waiver")) text += captioned("waiver", text_at(fault, "waiver"));
    text += '\n';
  }
  return text;
}

}  // namespace

int diff_reports(const Options& options) {
  check_report_paths(options);
  const Report older = read_report(options.paths.at(0)), newer = read_report(options.paths.at(1));
  Json changes{{"format", 1},
               {"backends", Json::array()},
               {"new", Json::array()},
               {"fixed", Json::array()},
               {"unchanged", Json::array()}};
  std::string notes;
  std::map<std::string, Tested> unpaired = older.backends;
  for (const auto& [name, tested] : newer.backends) {
    const std::string* partner = partner_of(name, older, newer);
    if (partner == nullptr) {
      notes += printable(fmt::format("{} is only in {}, and is not compared", name, options.paths[1])) + "\n";
      continue;
    }
    const Tested& before = older.backends.at(*partner);
    unpaired.erase(*partner);
    changes["backends"].push_back(
        {{"old", *partner}, {"old_version", before.version}, {"new", name}, {"new_version", tested.version}});
    const auto titled = [](const std::string& backend, const std::string& version) {
      return printable(version.empty() ? backend : fmt::format("{} ({})", backend, version));
    };
    notes += fmt::format("from {} to {}\n", titled(*partner, before.version), titled(name, tested.version));
    sort_faults(before.faults, tested.faults, changes);
  }
  if (changes["backends"].empty()) throw InputError("the two reports have no backend in common");
  for (const auto& [name, tested] : unpaired)
    notes += printable(fmt::format("{} is only in {}, and is not compared", name, options.paths[0])) + "\n";
  if (older.seed != newer.seed || older.cases != newer.cases)
    notes += "The runs had different cases, so a rare fault that one of them missed shows as new or fixed.\n";

  for (const std::string& report : options.reports) write_whole(report, json_text(changes, 1) + "\n");
  fmt::print("{}{}{}{}{} new, {} fixed, {} unchanged\n", faults_text(changes, "unchanged"),
             faults_text(changes, "fixed"), faults_text(changes, "new"), notes, changes["new"].size(),
             changes["fixed"].size(), changes["unchanged"].size());
  return changes["new"].empty() ? kExitConform : kExitFindings;
}

}  // namespace slicecheck
