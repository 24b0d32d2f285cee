// Where a run's cases come from: the generator, or files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/cases/json.h"
#include "harness/cases/reader.h"
#include "harness/generate/generator.h"
#include "harness/run/board.h"

namespace slicecheck {

// Consecutive cases, and what each backend made of them.
struct Batch {
  struct Results {
    std::vector<Record> records;
    std::vector<std::string> reasons;
  };
  uint64_t first = 0;
  size_t size = 0;
  std::vector<FiledCase> filed;  // generated cases are drawn again when needed
  std::vector<Results> results;
};

class Source {
 public:
  virtual ~Source() = default;

  // The next batch of at most `size` cases; an empty one at the end. Not for two threads at once.
  virtual Batch next(size_t size) = 0;
  virtual FiledCase at(const Batch& batch, size_t position) const = 0;
  // The worker's request for the batch's cases from this position on.
  virtual Json request(const Batch& batch, size_t from) const = 0;
};

class GeneratedSource final : public Source {
 public:
  GeneratedSource(const Scope& scope, uint64_t seed, uint64_t cases)
      : scope_(scope), generator_(scope), seed_(seed), cases_(cases) {}

  Batch next(size_t size) override;
  FiledCase at(const Batch& batch, size_t position) const override {
    return {generator_.draw(seed_, batch.first + position)};
  }
  Json request(const Batch& batch, size_t from) const override;

 private:
  Scope scope_;
  Generator generator_;
  uint64_t seed_, cases_, issued_ = 0;
};

class FileSource final : public Source {
 public:
  // Cases outside the scope are passed over.
  FileSource(const std::vector<std::string>& paths, const Scope& scope, uint64_t cases)
      : reader_(paths), scope_(scope), cases_(cases) {}

  Batch next(size_t size) override;
  FiledCase at(const Batch& batch, size_t position) const override { return batch.filed[position]; }
  Json request(const Batch& batch, size_t from) const override;

 private:
  CaseReader reader_;
  Scope scope_;
  uint64_t cases_, issued_ = 0;
};

}  // namespace slicecheck
