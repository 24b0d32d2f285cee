#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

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

const std::initializer_list<std::string_view> kEndings{".onnx", ".csv", ".tsv"};

bool is_model(const fs::path& file) { return ending_of(file) == ".onnx"; }

std::vector<fs::path> input_files(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) throw InputError(path + ": no such file or folder");
    if (fs::is_directory(path)) {
      std::ranges::move(files_under(path, kEndings), std::back_inserter(files));
    } else if (std::ranges::count(kEndings, ending_of(path)) > 0) {
      files.emplace_back(path);
    } else {
      throw InputError(path + ": import reads ONNX models (.onnx) and tables (.csv, .tsv)");
    }
  }
  return files;
}

// The onnx package cannot share an environment with the pinned libtorch, so it comes from a runtime's.
std::string python_with_onnx() {
  for (const char* name : {"onnx-reference", "onnxruntime"}) {
    if (const Runtime runtime = *find_runtime(name); runtime.is_installed()) return runtime.python();
  }
  fmt::print(stderr,
             "slicecheck: reading a model needs the onnx package, so this runs `install onnx-reference` first\n");
  if (install_runtimes({{.backends = {"onnx-reference"}}}) != kExitConform)
    throw InputError("the onnx package could not be installed; --python names an interpreter that has it");
  return find_runtime("onnx-reference")->python();
}

}  // namespace

int import_cases(const Options& options) {
  const std::vector<fs::path> files = input_files(options.paths);
  check_case_output(options, files);
  const bool needs_onnx = options.python.empty() && std::ranges::any_of(files, is_model);
  Script importer("importer.py", needs_onnx ? python_with_onnx() : options.python);
  const Json reply = importer.ask({{"files", files}, {"named", options.paths}, {"sizes", options.sizes}});

  std::string lines;
  uint64_t count = 0;
  Remarks skipped, notes;
  for (const Json& found : reply["found"]) {
    const std::string origin = found["origin"];
    if (found.contains("why")) {
      skipped.add(found["why"], origin);
      continue;
    }
    try {
      const Case c = case_from_json(found["case"]);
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
  if (count > 0) write_whole(options.out, lines);
  for (const Json& note : reply["notes"]) fmt::print("{}\n", printable(note));
  fmt::print("{}{}", skipped.text("skipped", SIZE_MAX), notes.text("note", SIZE_MAX));
  std::fflush(stdout);
  if (count == 0) {
    throw InputError(fmt::format("{} in {}; {} is not written",
                                 skipped.count() > 0 ? "everything was skipped" : "there is no slice or fill",
                                 fmt::join(options.paths, ", "), options.out));
  }
  fmt::print("imported {} to {}, and skipped {}\n", cases_text(count), options.out, grouped(skipped.count()));
  return kExitConform;
}

}  // namespace slicecheck
