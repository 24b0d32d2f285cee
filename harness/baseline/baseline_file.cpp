#include "harness/baseline/baseline_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "harness/cases/input_error.h"
#include "harness/cases/json_field.h"
#include "harness/cases/json_file.h"
#include "harness/cases/names.h"

namespace slicecheck {
namespace {

using Reach = BaselineEntry::Reach;

constexpr std::string_view kStatefulPhrase = "the earlier calls come first", kWitnessPhrase = "it is the witness";
constexpr size_t kFirstFindingVerdict = ordinal(Verdict::kMismatch);

// Calls `use` with each entry of the list at `key`, and that entry's own key.
void for_each_entry(const Field& list, const std::string& key, const auto& use) {
  if (!list.json().is_array()) list.fail_not("a list");
  for (size_t i = 0; i < list.json().size(); ++i) {
    const std::string own_key = fmt::format("{}[{}]", key, i);
    use(Field(list.json()[i], own_key), own_key);
  }
}

void read_when(const Field& when, const std::string& key, BaselineEntry& entry) {
  for_each_entry(when, key, [&](const Field& phrase, const std::string& /*key*/) {
    const std::string text = phrase.text();
    if (same_name(text, kStatefulPhrase) || same_name(text, kWitnessPhrase)) {
      if (when.json().size() > 1) phrase.fail(fmt::format("{:?} must be the only phrase", text));
      entry.reach = same_name(text, kStatefulPhrase) ? Reach::kStateful : Reach::kWitness;
      return;
    }
    try {
      entry.condition.push_back(read_phrase(text));
    } catch (const InputError& error) {
      phrase.fail(error.what());
    }
  });
}

BaselineEntry read_entry(const Field& field, const std::string& key) {
  field.allow_only(std::to_array<std::string_view>(
      {"id", "backend", "version", "link", "note", "kinds", "modes", "when", "flaky", "witness"}));
  const auto text_at = [&](std::string_view name) { return field.find(name) ? field.at(name).text() : ""; };
  BaselineEntry entry{.waiver = {.id = field.at("id").text(), .link = text_at("link")},
                      .backend = field.at("backend").text(),
                      .version = text_at("version"),
                      .note = text_at("note")};
  for_each_entry(field.at("kinds"), key + ".kinds", [&](const Field& kind, const std::string& /*key*/) {
    const auto names = std::span(kVerdictNames).subspan(kFirstFindingVerdict);
    entry.verdicts |= 1U << (kFirstFindingVerdict + kind.name_in(names, "kind"));
  });
  if (entry.verdicts == 0) field.at("kinds").fail("at least one kind is needed, such as \"mismatch\"");
  if (const std::optional<Field> modes = field.find("modes")) {
    for_each_entry(*modes, key + ".modes",
                   [&](const Field& mode, const std::string& /*key*/) { entry.modes.push_back(mode.text()); });
  }
  read_when(field.at("when"), key + ".when", entry);
  if (const std::optional<Field> flaky = field.find("flaky")) {
    if (!flaky->json().is_boolean()) flaky->fail_not("true or false");
    entry.flaky = flaky->json();
  }
  const Field witness = field.at("witness");
  try {
    entry.witness = case_from_json(witness.json());
  } catch (const InputError& error) {
    witness.fail(error.what());
  }
  entry.waiver.text = entry.when_text();
  return entry;
}

std::string entry_text(const BaselineEntry& entry) {
  std::vector<std::string> lines;
  const auto add = [&](std::string_view key, const Json& value) {
    lines.push_back(fmt::format("      \"{}\": {}", key, json_text(value)));
  };
  add("id", entry.waiver.id);
  add("backend", entry.backend);
  if (!entry.version.empty()) add("version", entry.version);
  add("link", entry.waiver.link);
  if (!entry.note.empty()) add("note", entry.note);
  Json kinds = Json::array();
  for (size_t verdict = 0; verdict < kVerdictNames.size(); ++verdict) {
    if ((entry.verdicts >> verdict & 1U) != 0) kinds.push_back(kVerdictNames[verdict]);
  }
  add("kinds", kinds);
  if (!entry.modes.empty()) add("modes", entry.modes);
  std::vector<std::string> phrases = entry.when();
  for (std::string& phrase : phrases) phrase = "\n        " + json_text(phrase);
  lines.push_back(fmt::format("      \"when\": [{}\n      ]", fmt::join(phrases, ",")));
  if (entry.flaky) add("flaky", true);
  add("witness", case_to_json(entry.witness));
  return fmt::format("\n    {{\n{}\n    }}", fmt::join(lines, ",\n"));
}

}  // namespace

std::vector<std::string> BaselineEntry::when() const {
  if (reach != Reach::kByCondition) return {std::string(reach == Reach::kStateful ? kStatefulPhrase : kWitnessPhrase)};
  std::vector<std::string> texts(condition.size());
  std::ranges::transform(condition, texts.begin(), phrase_text);
  return texts;
}

std::string BaselineEntry::when_text() const {
  if (when().empty()) return fmt::format("any {}", reference::kOpNames[ordinal(witness.call.op)]);
  return fmt::to_string(fmt::join(when(), ", and "));
}

Baseline read_baseline(const std::string& path) {
  Baseline baseline;
  JsonFile(path).read_whole([&](const Json& json) {
    if (!json.is_object() || !json.contains("waivers"))
      throw InputError("this is not a baseline, since it has no \"waivers\"; --update-baseline writes one");
    const Field file(json, "");
    if (const std::optional<Field> format = file.find("format"); format && format->integer() != 1)
      format->fail("this version of slicecheck reads baselines of format 1");
    file.allow_only(std::to_array<std::string_view>({"format", "waivers"}));
    for_each_entry(file.at("waivers"), "waivers", [&](const Field& field, const std::string& key) {
      BaselineEntry entry = read_entry(field, key);
      for (const BaselineEntry& other : baseline) {
        if (other.backend == entry.backend && other.waiver.id == entry.waiver.id)
          field.at("id").fail(fmt::format("{} has another waiver named {:?}", entry.backend, entry.waiver.id));
      }
      baseline.push_back(std::move(entry));
    });
  });
  return baseline;
}

std::string baseline_text(const Baseline& baseline) {
  std::vector<std::string> entries(baseline.size());
  std::ranges::transform(baseline, entries.begin(), entry_text);
  return fmt::format("{{\n  \"format\": 1,\n  \"waivers\": [{}\n  ]\n}}\n", fmt::join(entries, ","));
}

}  // namespace slicecheck
