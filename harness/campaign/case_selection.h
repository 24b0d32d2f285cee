// Which cases a run has, and which of them its shard does.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/campaign/run_options.h"
#include "harness/results/results.h"
#include "harness/worker/source.h"

namespace slicecheck {

// The distinct calls under --near that the scope holds. Throws InputError.
Centres read_centres(const RunOptions& options);

// A shard is a stretch of consecutive cases, so that a fault that needs the calls before it still gets them.
class CaseSelection {
 public:
  // Opens the files, if there are any. Throws InputError.
  explicit CaseSelection(const RunOptions& options);

  // Call it once, when the backends have said what they take.
  Source& select(std::vector<Capabilities> backends);

  // After that, if the cases are random ones that a search may add to.
  SequenceSource* searchable() { return sequence_.aims ? &*sequence_source_ : nullptr; }

  bool from_files() const { return !options_.paths.empty(); }
  // With files, a random one of the same scope.
  const SequenceSpec& sequence() const { return sequence_; }

  // Adds which cases these results are of. `baseline` is its text, if there is one.
  void describe(Results& results, const std::string& baseline) const;

 private:
  Stretch stretch_of(uint64_t cases) const;

  const RunOptions& options_;
  SequenceSpec sequence_;
  std::optional<FileSource> file_source_;
  std::optional<SequenceSource> sequence_source_;
  uint64_t files_fingerprint_ = 0, first_ = 0;
};

}  // namespace slicecheck
