#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/base/files.h"
#include "harness/base/input_error.h"
#include "harness/base/json_file.h"
#include "harness/casefile/case_json.h"
#include "harness/execute/answer.h"
#include "harness/report/finding_text.h"
#include "harness/tools/case_stream.h"
#include "harness/tools/commands.h"
#include "harness/tools/convert/script.h"
#include "harness/tools/explain/explain.h"
#include "harness/worker/runtimes.h"

namespace slicecheck {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string name;                   // as importer.py knows it
  std::string package;                // that reads it, if one is needed
  std::vector<std::string> runtimes;  // that have the package; the first is installed if none is
};

const Format* format_of(const fs::path& file) {
  static const std::map<std::string, Format> kFormats{
      {".onnx", {"onnx", "onnx", {"onnx-reference", "onnxruntime"}}},
      {".tflite", {"tflite", "ai-edge-litert", {"litert"}}},
      {".csv", {"table", "", {}}},
      {".tsv", {"table", "", {}}},
  };
  const auto found = kFormats.find(ending_of(file));
  return found == kFormats.end() ? nullptr : &found->second;
}

constexpr const char* kReadable = "import reads models (.onnx, .tflite) and tables (.csv, .tsv)";

// The files to read, in name order within a folder, and those that are passed over.
struct ImportFiles {
  std::vector<fs::path> files;
  std::map<fs::path, std::string> passed_over;  // with the reason

  explicit ImportFiles(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      if (!fs::exists(path)) throw InputError(path + ": no such file or folder");
      if (fs::is_directory(path)) {
        std::set<fs::path> seen;
        add_folder(path, seen);
      } else if (format_of(path) != nullptr) {
        files.emplace_back(path);
      } else if (paths.size() > 1) {  // as from a shell's `*`
        passed_over[path] = kReadable;
      } else {
        throw InputError(path + ": " + kReadable);
      }
    }
  }

  // `seen` keeps a link from leading round in a circle.
  void add_folder(const fs::path& folder, std::set<fs::path>& seen) {
    if (!seen.insert(fs::canonical(folder)).second) return;
    for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(folder), {})) {
      if (entry.filename().string().starts_with('.')) {
        passed_over[entry] = "it is hidden";
      } else if (fs::is_directory(entry)) {
        add_folder(entry, seen);
      } else if (format_of(entry) == nullptr) {
        passed_over[entry] = kReadable;
      } else if (!fs::exists(entry)) {
        throw InputError(entry.string() + ": this link leads nowhere");
      } else {
        files.push_back(entry);
      }
    }
  }
};

// The packages cannot share an environment with the pinned libtorch, so they come from the runtimes'.
std::string python_for(const Format& format) {
  if (format.runtimes.empty()) return "";
  for (const std::string& name : format.runtimes) {
    if (const Runtime runtime = *find_runtime(name); runtime.is_installed()) return runtime.python();
  }
  const std::string& name = format.runtimes.front();
  fmt::print(stderr, "slicecheck: reading a model needs the {} package, so this runs `install {}` first\n",
             format.package, name);
  if (install_runtimes({{.backends = {name}}}) != kExitConform) {
    throw InputError(fmt::format("the {} package could not be installed; --python names an interpreter that has it",
                                 format.package));
  }
  return find_runtime(name)->python();
}

// The sizes of --dim by name. A bare size has the empty name.
std::map<std::string, int64_t> given_sizes(const std::vector<std::string>& typed) {
  const auto trimmed = [](std::string text) {
    text.erase(text.find_last_not_of(' ') + 1);
    return text.erase(0, text.find_first_not_of(' '));
  };
  std::map<std::string, int64_t> sizes;
  for (const std::string& text : typed) {
    const size_t sign = text.rfind('=');
    const bool bare = sign == std::string::npos;
    const std::string digits = trimmed(bare ? text : text.substr(sign + 1));
    int64_t size = -1;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, size).ptr != end || size < 0 || size > int64_t{1} << 31U)
      throw InputError(fmt::format("--dim: expected NAME=N or N, with N from 0 to 2^31, found '{}'", printable(text)));
    sizes[bare ? "" : trimmed(text.substr(0, sign))] = size;
  }
  return sizes;
}

// What the files have given so far.
struct Imported {
  std::string lines, model_notes;
  uint64_t count = 0;
  Remarks skipped, notes;
  std::set<std::string> input_dimensions, size_names;

  void add_reply(const Json& reply) {
    for (const Json& found : reply["found"]) {
      if (found.contains("why")) {
        skipped.add(found["why"], found["origin"]);
      } else {
        add_case(found["case"], found["origin"]);
      }
    }
    for (const Json& note : reply["notes"]) model_notes += printable(note) + "\n";
    input_dimensions.merge(reply["input_dimensions"].get<std::set<std::string>>());
    size_names.merge(reply["size_names"].get<std::set<std::string>>());
  }

  void add_case(const Json& json, const std::string& origin) {
    try {
      const Case c = case_from_json(json);
      const Ruling ruling = reference::resolve(c.call);
      if (ruling.validity != Validity::kUnspecified && !agrees_with_reference(c)) {
        notes.add("it expects " + disagreement_text(c), origin);
      } else if (!ruling.valid()) {
        notes.add(fmt::format("it is {} ({}: {})", ruling.validity == Validity::kInvalid ? "invalid" : "unspecified",
                              ruling.rule.label, ruling.rule.text),
                  origin);
      }
      lines += case_text(c) + "\n";
      ++count;
    } catch (const InputError& error) {
      skipped.add(fmt::format("a case cannot hold it: {}", error.what()), origin);
    }
  }

  void check_size_name(const std::string& name) const {
    if (name.empty() || size_names.contains(name) || input_dimensions.contains(name)) return;
    throw InputError(fmt::format(
        "--dim: no model with a slice or fill has the dimension '{}'; their inputs have {}", printable(name),
        input_dimensions.empty() ? "none" : printable(fmt::to_string(fmt::join(input_dimensions, ", ")))));
  }
};

}  // namespace

int import_cases(const Options& options) {
  ImportFiles inputs(options.paths);
  check_case_output(options, inputs.files);
  const std::map<std::string, int64_t> sizes = given_sizes(options.sizes);
  const auto is_table = [](const fs::path& file) { return format_of(file)->name == "table"; };
  if (!sizes.empty() && std::ranges::all_of(inputs.files, is_table))
    throw InputError("--dim: only a model has symbolic dimensions");

  Imported imported;
  std::map<std::string, Script> importers;  // by interpreter
  for (const fs::path& file : inputs.files) {
    const Format& format = *format_of(file);
    const std::string python = options.python.empty() ? python_for(format) : options.python;
    Script& importer = importers.try_emplace(python, "importer.py", python).first->second;
    const bool alone = options.paths == std::vector{file.string()};
    const Json reply = importer.ask({{"file", file}, {"format", format.name}, {"alone", alone}, {"sizes", sizes}});
    imported.add_reply(reply);
    for (const Json& companion : reply["companions"]) inputs.passed_over.erase(companion.get<std::string>());
  }
  for (const auto& [name, size] : sizes) imported.check_size_name(name);
  for (const auto& [file, why] : inputs.passed_over) {
    if (std::error_code absent; !fs::equivalent(file, options.out, absent)) imported.skipped.add(why, file);
  }

  if (imported.count > 0) write_whole(options.out, imported.lines);
  fmt::print("{}{}{}", imported.model_notes, imported.skipped.text("skipped", SIZE_MAX),
             imported.notes.text("note", SIZE_MAX));
  std::fflush(stdout);
  if (imported.count == 0) {
    throw InputError(fmt::format("{} in {}; {} is not written",
                                 imported.skipped.count() > 0 ? "everything was skipped" : "there is no slice or fill",
                                 fmt::join(options.paths, ", "), options.out));
  }
  fmt::print("imported {} to {}, and skipped {}\n", cases_text(imported.count), options.out,
             grouped(imported.skipped.count()));
  return kExitConform;
}

}  // namespace slicecheck
