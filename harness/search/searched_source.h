// Random cases, of which some give way to those that the backends' searches find.
#pragma once

#include <list>
#include <map>
#include <shared_mutex>

#include "harness/search/search_thread.h"

namespace slicecheck {

class SearchedSource final : public Source {
 public:
  SearchedSource(SequenceSource& random, const SequenceSpec& spec, std::vector<Case> saved)
      : random_(random), spec_(spec), saved_(std::move(saved)) {}

  // For each backend, in the order of a job's.
  void add_backend(const WorkerSpec& spec, const BackendInfo& info);

  Batch next(size_t size) override;
  Batch last() override;
  FiledCase at(const Batch& batch, size_t position) const override;
  Json request(const Batch& batch, size_t from) const override;

  // Ends the searches.
  void stop();
  SearchSummary summary(size_t backend) const;
  std::vector<Case> kept() const;

 private:
  struct Listed {
    SearchThread::Found found;
    size_t backend;
  };

  uint64_t take_stages_up_to(uint64_t index);
  static void add_to(Batch& batch, const Listed& listed);

  SequenceSource& random_;
  const SequenceSpec& spec_;
  std::vector<Case> saved_;
  size_t backends_ = 0;
  std::map<size_t, SearchThread> searches_;  // by backend
  uint64_t listed_until_ = 0;
  mutable std::shared_mutex mutex_;  // triage reads the cases before a failure while the jobs list more
  std::map<uint64_t, Listed> listed_;
};

}  // namespace slicecheck
