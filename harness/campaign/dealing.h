// Which cases a run has, and which of them its shard does.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/campaign/run_options.h"
#include "harness/model/results.h"
#include "harness/run/source.h"

namespace slicecheck {

// The distinct calls under --near that the scope holds. Throws InputError.
Centres read_centres(const RunOptions& options);

// A shard is a stretch of consecutive cases, so that a fault that needs the calls before it still gets them.
class Dealing {
 public:
  // Opens the files, if there are any. Throws InputError.
  explicit Dealing(const RunOptions& options);

  // Call it once, when the backends have said what they take.
  Source& deal(std::vector<Capabilities> backends);

  bool from_files() const { return !options_.paths.empty(); }
  // With files, a random one of the same scope.
  const DeckSpec& deck() const { return deck_; }

  // Adds which cases these results are of. `baseline` is its text, if there is one.
  void describe(Results& results, const std::string& baseline) const;

 private:
  Stretch stretch_of(uint64_t cases) const;

  const RunOptions& options_;
  DeckSpec deck_;
  std::optional<FileSource> file_source_;
  std::optional<DeckSource> deck_source_;
  uint64_t files_fingerprint_ = 0, first_ = 0;
};

}  // namespace slicecheck
