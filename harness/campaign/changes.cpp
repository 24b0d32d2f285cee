#include "harness/campaign/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/base/input_error.h"
#include "harness/base/json_field.h"
#include "harness/base/json_file.h"
#include "harness/base/text.h"
#include "harness/casefile/case_json.h"
#include "harness/execute/answer.h"
#include "harness/gate/assessment.h"
#include "harness/gate/baseline.h"

namespace slicecheck {
namespace {

struct Listed {
  Json json;
  Finding finding;
};

struct Tested {
  std::string version;
  uint64_t failed = 0;
  Share judged;                          // of all cases
  std::map<std::string, Share> by_part;  // the same for each op, dialect, dtype and mode
  std::vector<Listed> faults;
};

struct Report {
  std::string cases_id;
  uint64_t cases = 0;
  bool timed = true;
  std::vector<std::string> gaps;
  std::map<std::string, Tested> backends;
};

Listed read_fault(const Field& field) {
  Finding finding{.witness = case_from_json(field.at("case").json()),
                  .count = static_cast<uint64_t>(field.at("count").integer())};
  const Json& json = field.json();
  finding.outcome.verdict = static_cast<Verdict>(field.at("kind").name_in(kVerdictNames, "kind"));
  for (const Json evidence = json.value("evidence", Json::object()); const auto& [caption, text] : evidence.items())
    finding.outcome.evidence.emplace_back(caption, Field(text, "evidence").text());
  finding.signature = signature_of(finding.witness, finding.outcome);
  if (field.find("symptom")) finding.signature.symptom = field.text_at("symptom");
  const bool is_steady = json.value("confirmed", Json()) == true && json.value("flaky", Json()) != true;
  finding.recurrence = is_steady                                 ? Recurrence::kAlways
                       : json.value("confirmed", Json()) == true ? Recurrence::kSometimes
                                                                 : Recurrence::kNever;
  finding.against_reference = !agrees_with_reference(finding.witness);
  finding.phrases = phrases_of({}, finding.witness);
  if (field.find("condition")) {
    finding.condition = read_condition(field.text_at("condition"));
    // These were about a translation, which a report does not have.
    std::erase_if(*finding.condition, [&](Phrase phrase) { return !finding.phrases[phrase]; });
  }
  if (field.find("waiver")) finding.waiver = {field.text_at("waiver")};
  return {json, std::move(finding)};
}

uint64_t count_at(const Field& counts, std::string_view key) { return counts.find(key) ? counts.at(key).integer() : 0; }

// Rejecting an invalid call shows little, so those passes are left out.
uint64_t judged_in(const Field& counts) {
  return count_at(counts, "native") + count_at(counts, "translated") + count_at(counts, "findings") +
         count_at(counts, "known");
}

Tested read_backend(const Field& field, uint64_t cases) {
  Tested tested{
      field.text_at("version"), count_at(field, "findings") + count_at(field, "known"), {judged_in(field), cases}};
  for (const std::string part : {"op", "dialect", "dtype", "mode"}) {
    const std::optional<Field> all = field.find(part + "s");
    if (!all) continue;
    for (const auto& member : all->json().items()) {
      const Field counts = all->at(member.key());
      tested.by_part[fmt::format("the {} {}", part, member.key())] = {
          part == "mode" ? count_at(counts, "judged") : judged_in(counts), cases};
    }
  }
  return tested;
}

Report read_report(const std::string& path) {
  Report report;
  JsonFile(path).read_whole([&](const Json& json) {
    if (!json.is_object() || !json.contains("backends") || !json.contains("findings"))
      throw InputError("this is not a run's .json report, which has \"backends\" and \"findings\"");
    const Field file(json, "");
    if (file.at("format").integer() != 1) file.at("format").fail("this version of slicecheck reads format 1");
    report.cases = file.at("cases").integer();
    report.cases_id = file.text_at("cases_id");
    report.timed = json.value("timed", Json()) != false;
    for (const Field& gap : file.entries_at("incomplete")) report.gaps.push_back(gap.at("text").text());
    if (report.gaps.empty() && json.value("interrupted", Json()) == true)
      report.gaps.emplace_back("it was interrupted");
    for (const auto& [name, backend] : json["backends"].items())
      report.backends[name] = read_backend(Field(backend, "backends." + name), report.cases);
    for (const char* list : {"findings", "known"}) {
      for (const Field& field : file.entries_at(list))
        report.backends[field.at("backend").text()].faults.push_back(read_fault(field));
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

class Comparison {
 public:
  Comparison(const Report& older, const Report& newer, Changes& changes)
      : older_(older), newer_(newer), changes_(changes) {}

  bool has_same_cases() const {
    return !older_.cases_id.empty() && older_.cases_id == newer_.cases_id && older_.cases == newer_.cases;
  }

  void add(const std::string& name, const Tested& before, const Tested& now) {
    const bool is_less = add_tested_less(name, before, now) || !newer_.gaps.empty() || has_fewer_cases();
    const auto is_steady = [](const Listed& fault) {
      return fault.finding.recurrence == Recurrence::kAlways && fault.finding.witness.earlier.empty();
    };
    const bool is_exact = has_same_cases() && std::ranges::all_of(before.faults, is_steady);
    if (is_exact ? now.failed > before.failed
                 : is_clearly_less({before.failed, before.judged.part}, {now.failed, now.judged.part}))
      changes_.fails_more.push_back(fmt::format("{} fails {} of {}, and failed {} of {}", name, grouped(now.failed),
                                                cases_text(newer_.cases), grouped(before.failed),
                                                grouped(older_.cases)));
    for (const Listed& fault : now.faults) {
      const uint64_t count = count_like(fault, before);
      const bool is_worse = is_clearly_less({count, before.judged.part}, {fault.finding.count, now.judged.part});
      (count == 0 ? changes_.added : is_worse ? changes_.worse : changes_.unchanged).push_back(fault.json);
    }
    for (const Listed& fault : before.faults) {
      if (count_like(fault, now) == 0) (is_less ? changes_.untested : changes_.fixed).push_back(fault.json);
    }
  }

  // How many cases a timed run gets through depends on the machine.
  bool has_fewer_cases() const { return newer_.cases < (newer_.timed ? older_.cases / 2 : older_.cases); }

 private:
  static uint64_t count_like(const Listed& fault, const Tested& other) {
    uint64_t count = 0;
    for (const Listed& its : other.faults)
      count += same_fault(fault.finding, its.finding) ? std::max<uint64_t>(its.finding.count, 1) : 0;
    return count;
  }

  bool add_tested_less(const std::string& name, const Tested& before, const Tested& now) {
    const size_t said = changes_.tested_less.size();
    const auto valid_ones = [](const Tested& tested) {
      return tested.judged.part - std::min(tested.failed, tested.judged.part);
    };
    const bool is_exact = has_same_cases() && before.failed == now.failed;
    if (is_exact ? valid_ones(now) < valid_ones(before) : is_clearly_less(now.judged, before.judged)) {
      changes_.tested_less.push_back(fmt::format("{} had an answer judged in {} of {}, and in {} of {} before", name,
                                                 grouped(now.judged.part), cases_text(newer_.cases),
                                                 grouped(before.judged.part), grouped(older_.cases)));
      return true;
    }
    for (const auto& [part, share] : before.by_part) {
      const Share own = now.by_part.contains(part) ? now.by_part.at(part) : Share{0, newer_.cases};
      // The share of a dialect or a dtype also falls when the backend gains others.
      const bool is_gone = own.part == 0 || part.starts_with("the mode");
      if (is_gone && is_clearly_less(own, share))
        changes_.tested_less.push_back(
            fmt::format("{} ran {} of {}, and {} before", name, cases_text(own.part), part, grouped(share.part)));
    }
    return changes_.tested_less.size() > said;
  }

  const Report &older_, &newer_;
  Changes& changes_;
};

}  // namespace

Changes changes_between(const std::string& older_path, const std::string& newer_path) {
  const Report older = read_report(older_path), newer = read_report(newer_path);
  Changes changes;
  Comparison comparison(older, newer, changes);
  for (const std::string& gap : newer.gaps) changes.tested_less.push_back("the new run is incomplete: " + gap);
  if (comparison.has_fewer_cases())
    changes.tested_less.push_back(
        fmt::format("the new run has {}, and the old one {}", cases_text(newer.cases), grouped(older.cases)));
  std::map<std::string, Tested> unpaired = older.backends;
  for (const auto& [name, tested] : newer.backends) {
    const std::string* partner = partner_of(name, older, newer);
    if (partner == nullptr) {
      changes.notes.push_back(fmt::format("{} is only in {}, so all its findings are new", name, newer_path));
      for (const Listed& fault : tested.faults) {
        if (!fault.finding.waiver) changes.added.push_back(fault.json);
      }
      continue;
    }
    const Tested& before = older.backends.at(*partner);
    unpaired.erase(*partner);
    changes.backends.push_back({*partner, before.version, name, tested.version});
    comparison.add(name, before, tested);
  }
  if (changes.backends.empty() && newer.gaps.empty()) throw InputError("the two reports have no backend in common");
  for (const auto& [name, tested] : unpaired) {
    changes.tested_less.push_back(fmt::format("{} is only in {}", name, older_path));
    for (const Listed& fault : tested.faults) changes.untested.push_back(fault.json);
  }
  if (!comparison.has_same_cases())
    changes.notes.emplace_back(
        "The runs may have had different cases, so a rare fault that one of them missed shows as new or fixed.");
  return changes;
}

}  // namespace slicecheck
