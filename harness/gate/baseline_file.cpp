#include "harness/gate/baseline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "harness/base/input_error.h"
#include "harness/base/json_field.h"
#include "harness/base/json_file.h"
#include "harness/base/names.h"
#include "harness/casefile/case_json.h"

namespace slicecheck {
namespace {

constexpr std::string_view kWitnessPhrase = "it is the witness";
constexpr size_t kFirstFindingVerdict = ordinal(Verdict::kMismatch);
constexpr auto kFindingVerdicts =
    std::span(kVerdictNames).subspan(kFirstFindingVerdict, ordinal(Verdict::kNotJudged) - kFirstFindingVerdict);

std::vector<std::string> texts_at(const Field& field, std::string_view key) {
  std::vector<std::string> texts;
  for (const Field& entry : field.entries_at(key)) texts.push_back(entry.text());
  return texts;
}

Case read_case(const Field& field) try { return case_from_json(field.json()); } catch (const InputError& error) {
  field.fail(error.what());
}

std::vector<Pin> read_pins(const Field& owner) {
  std::vector<Pin> pins;
  for (const Field& field : owner.entries_at("pins")) {
    field.allow_only(std::to_array<std::string_view>({"kind", "symptom", "answer", "mode", "case"}));
    pins.push_back({read_case(field.at("case")), field.text_at("mode"),
                    static_cast<Verdict>(field.at("kind").name_in(kVerdictNames, "kind")), field.text_at("symptom"),
                    field.text_at("answer")});
  }
  return pins;
}

void read_when(const Field& when, Waiver& waiver) {
  for (const Field& phrase : when.entries()) {
    const std::string text = phrase.text();
    if (same_name(text, kAfterEarlierCalls)) {
      waiver.after_earlier_calls = true;
    } else if (same_name(text, kWitnessPhrase)) {
      if (when.json().size() > 1) phrase.fail(fmt::format("{:?} must be the only phrase", text));
    } else {
      try {
        waiver.condition.push_back(read_phrase(text));
      } catch (const InputError& error) {
        phrase.fail(error.what());
      }
    }
  }
}

Waiver read_waiver(const Field& field, int64_t format) {
  field.allow_only(std::to_array<std::string_view>(
      {"id", "backend", "version", "link", "note", "kinds", "symptoms", "modes", "when", "flaky", "witness", "pins"}));
  Waiver waiver{.id = field.at("id").text(),
                .backend = field.at("backend").text(),
                .version = field.text_at("version"),
                .link = field.text_at("link"),
                .note = field.text_at("note"),
                .symptoms = texts_at(field, "symptoms"),
                .modes = texts_at(field, "modes")};
  for (const Field& kind : field.at("kinds").entries())
    waiver.verdicts |= 1U << (kFirstFindingVerdict + kind.name_in(kFindingVerdicts, "kind"));
  if (waiver.verdicts == 0) field.at("kinds").fail("at least one kind is needed, such as \"mismatch\"");
  read_when(field.at("when"), waiver);
  if (const std::optional<Field> flaky = field.find("flaky")) {
    if (!flaky->json().is_boolean()) flaky->fail_not("true or false");
    waiver.flaky = flaky->json();
  }
  waiver.flaky |= format == 1 && waiver.after_earlier_calls;  // there, the phrase stood for both
  waiver.witness = read_case(field.at("witness"));
  waiver.pins = read_pins(field);
  return waiver;
}

uint64_t read_count(const Field& field) {
  if (field.integer() < 0) field.fail_not("a count");
  return field.integer();
}

Support read_support(const Field& field) {
  field.allow_only(std::to_array<std::string_view>({"backend", "op", "drawn", "valid", "judged", "pins"}));
  Support support{field.at("backend").text(), static_cast<Op>(field.at("op").name_in(reference::kOpNames, "op")),
                  field.text_at("drawn"), read_count(field.at("valid"))};
  const Field judged = field.at("judged");
  if (!judged.json().is_object()) judged.fail_not("an object");
  for (const auto& member : judged.json().items()) support.judged[member.key()] = read_count(judged.at(member.key()));
  support.pins = read_pins(field);
  return support;
}

class EntryText {
 public:
  void add(std::string_view key, const Json& value) {
    lines_.push_back(fmt::format("      \"{}\": {}", key, json_text(value)));
  }

  void add_if_any(std::string_view key, const auto& value) {
    if (!value.empty()) add(key, value);
  }

  void add_lines(std::string_view key, const Json& list) {
    std::vector<std::string> entries;
    for (const Json& entry : list) entries.push_back("\n        " + json_text(entry));
    if (!entries.empty()) lines_.push_back(fmt::format("      \"{}\": [{}\n      ]", key, fmt::join(entries, ",")));
  }

  void add_pins(const std::vector<Pin>& pins) {
    Json list = Json::array();
    for (const Pin& pin : pins) {
      Json& json = list.emplace_back(Json{{"kind", name(pin.verdict)}});
      for (const auto& [key, text] : {std::pair("symptom", pin.symptom), {"answer", pin.answer}, {"mode", pin.mode}}) {
        if (!text.empty()) json[key] = text;
      }
      json["case"] = case_to_json(pin.c);
      json["case"].erase("format");
    }
    add_lines("pins", list);
  }

  std::string text() const { return fmt::format("\n    {{\n{}\n    }}", fmt::join(lines_, ",\n")); }

 private:
  std::vector<std::string> lines_;
};

std::string waiver_text(const Waiver& waiver) {
  EntryText entry;
  entry.add("id", waiver.id);
  entry.add("backend", waiver.backend);
  entry.add_if_any("version", waiver.version);
  entry.add("link", waiver.link);
  entry.add_if_any("note", waiver.note);
  Json kinds = Json::array();
  for (const int verdict : members_of(waiver.verdicts)) kinds.push_back(kVerdictNames.at(verdict));
  entry.add("kinds", kinds);
  entry.add_if_any("symptoms", waiver.symptoms);
  entry.add_if_any("modes", waiver.modes);
  entry.add_lines("when", waiver.is_for_witness_only()
                              ? Json{kWitnessPhrase}
                              : Json(phrase_texts(waiver.condition, waiver.after_earlier_calls)));
  if (waiver.flaky) entry.add("flaky", true);
  entry.add("witness", case_to_json(waiver.witness));
  entry.add_pins(waiver.pins);
  return entry.text();
}

std::string support_text(const Support& support) {
  EntryText entry;
  entry.add("backend", support.backend);
  entry.add("op", name(support.op));
  entry.add_if_any("drawn", support.drawn);
  entry.add("valid", support.valid);
  entry.add("judged", support.judged);
  entry.add_pins(support.pins);
  return entry.text();
}

}  // namespace

std::string Waiver::when_text() const {
  if (test != nullptr) return note;
  return is_for_witness_only() ? std::string(kWitnessPhrase) : condition_text(condition, after_earlier_calls);
}

std::string portable_name(const std::string& backend) {
  const size_t colon = backend.find(':');
  if (colon == std::string::npos) return backend;
  const std::filesystem::path path = backend.substr(colon + 1);  // a folder's may end in a slash
  return backend.substr(0, colon + 1) + (path.has_filename() ? path : path.parent_path()).filename().string();
}

Baseline read_baseline(const std::string& path) {
  Baseline baseline;
  JsonFile(path).read_whole([&](const Json& json) {
    if (!json.is_object() || !json.contains("waivers"))
      throw InputError("this is not a baseline, since it has no \"waivers\"; --update-baseline writes one");
    const Field file(json, "");
    const int64_t format = file.find("format") ? file.at("format").integer() : 1;
    if (format != 1 && format != 2)
      file.at("format").fail("this version of slicecheck reads baselines of format 1 and 2");
    file.allow_only(std::to_array<std::string_view>({"format", "waivers", "support"}));
    for (const Field& field : file.at("waivers").entries()) {
      Waiver waiver = read_waiver(field, format);
      for (const Waiver& other : baseline.waivers) {
        if (other.backend == waiver.backend && other.id == waiver.id)
          field.at("id").fail(fmt::format("{} has another waiver named {:?}", waiver.backend, waiver.id));
      }
      baseline.waivers.push_back(std::move(waiver));
    }
    for (const Field& field : file.entries_at("support")) baseline.support.push_back(read_support(field));
  });
  return baseline;
}

std::string baseline_text(const Baseline& baseline) {
  std::vector<std::string> waivers(baseline.waivers.size()), support(baseline.support.size());
  std::ranges::transform(baseline.waivers, waivers.begin(), waiver_text);
  std::ranges::transform(baseline.support, support.begin(), support_text);
  return fmt::format("{{\n  \"format\": 2,\n  \"waivers\": [{}\n  ],\n  \"support\": [{}\n  ]\n}}\n",
                     fmt::join(waivers, ","), fmt::join(support, ","));
}

}  // namespace slicecheck
