// Where a run's cases come from: a sequence, or files.
#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/casefile/case_json.h"
#include "harness/casefile/reader.h"
#include "harness/generate/case_sequence.h"
#include "harness/worker/shared_results.h"

namespace slicecheck {

// Consecutive cases, and what each backend made of them.
struct Batch {
  struct Results {
    std::vector<Record> records;
    std::vector<std::string> reasons;
    std::multimap<size_t, Failure> failures;  // by position
    // The cases whose call was still running, with what will be their results. Their records here are blank.
    std::map<size_t, std::shared_future<Results>> awaited;
  };

  uint64_t first = 0;
  size_t size = 0;
  std::vector<FiledCase> filed;  // those of a sequence are made again when needed
  std::vector<Results> results;

  // A search has chosen these cases, so the end of a timed run does not cut them short. Some have failed there, which
  // counts even if they pass now.
  struct Sighting {
    size_t backend, position;
    Failure failure;
  };
  bool is_from_search = false;
  std::vector<Sighting> sightings;

  // A case with earlier calls has a batch to itself.
  bool needs_fresh_worker() const { return !filed.empty() && !filed.front().c.earlier.empty(); }
};

// The cases from `first` up to `end`.
struct Stretch {
  uint64_t first = 0, end = UINT64_MAX;
};

// The worker's request for a batch that has its cases.
Json request_of_filed(const Batch& batch, size_t from);

class Source {
 public:
  virtual ~Source() = default;

  // The next batch of at most `size` cases; an empty one at the end. Not for two threads at once.
  virtual Batch next(size_t size) = 0;
  // Once, when a timed run is over: the cases that must still be run.
  virtual Batch last() { return {}; }
  virtual FiledCase at(const Batch& batch, size_t position) const = 0;
  // The worker's request for the batch's cases from this position on.
  virtual Json request(const Batch& batch, size_t from) const = 0;
};

class SequenceSource final : public Source {
 public:
  // Throws std::invalid_argument, as CaseSequence does.
  SequenceSource(const SequenceSpec& spec, Stretch stretch)
      : spec_(spec), sequence_(spec), cases_(std::min(stretch.end, sequence_.size())), issued_(stretch.first) {}

  const CaseSequence& sequence() const { return sequence_; }
  // The cases that it has yet to give.
  Stretch rest() const { return {issued_, cases_}; }

  Batch next(size_t size) override;
  FiledCase at(const Batch& batch, size_t position) const override { return {sequence_.at(batch.first + position)}; }
  Json request(const Batch& batch, size_t from) const override;

 private:
  SequenceSpec spec_;
  CaseSequence sequence_;
  uint64_t cases_, issued_;
};

class FileSource final : public Source {
 public:
  // Cases outside the scope are passed over. Batches count from the start of the stretch.
  FileSource(const std::vector<std::string>& paths, const Scope& scope, Stretch stretch);

  Batch next(size_t size) override;
  FiledCase at(const Batch& batch, size_t position) const override { return batch.filed[position]; }
  Json request(const Batch& batch, size_t from) const override;

 private:
  CaseReader reader_;
  Scope scope_;
  uint64_t cases_, issued_ = 0;
  std::optional<FiledCase> held_;  // read, and not yet in a batch
  std::exception_ptr mistake_;
};

}  // namespace slicecheck
