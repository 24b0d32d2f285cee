// What the commands that write cases share: where the cases come from, and where they may go.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/casefile/reader.h"
#include "harness/generate/case_sequence.h"
#include "harness/tools/commands.h"

namespace slicecheck {

// Throws InputError unless --out names a .jsonl file that can be written and is none of the inputs.
void check_case_output(const Options& options, const std::vector<std::filesystem::path>& inputs);

// The cases in the files, or with no files random ones, one at a time.
class CaseStream {
 public:
  // Random cases keep to `backends`, and to `dialects` where the scope has some of those.
  explicit CaseStream(const Options& options, std::vector<Capabilities> backends = {}, DialectSet dialects = {});

  std::optional<FiledCase> next();

  // ", seed 7", or nothing for files.
  std::string seed_text() const { return sequence_ ? ", seed " + std::to_string(seed_) : ""; }

 private:
  CaseReader reader_;
  Scope scope_;
  std::optional<CaseSequence> sequence_;
  uint64_t seed_, limit_, issued_ = 0;
};

// Cases by what is to be said of them.
class Remarks {
 public:
  void add(const std::string& remark, std::string origin) { origins_[remark].push_back(std::move(origin)); }
  size_t count() const;
  // Each remark under the heading, with up to `most` of its cases.
  std::string text(const std::string& heading, size_t most) const;

 private:
  std::map<std::string, std::vector<std::string>> origins_;
};

}  // namespace slicecheck
