#include "harness/search/searched_source.h"

#include <nlohmann/json.hpp>

namespace slicecheck {
namespace {

constexpr size_t kMostListed = 16384, kMostInBatch = 64;

}  // namespace

void SearchedSource::add_backend(const WorkerSpec& spec, const BackendInfo& info) {
  if (SearchThread::has_use_for(info)) searches_.try_emplace(backends_, spec, info, spec_, random_.rest(), saved_);
  ++backends_;
}

// Returns where the next one enters. A shard takes the stages before its own cases too, and so has the single run's.
uint64_t SearchedSource::take_stages_up_to(uint64_t index) {
  while (!searches_.empty()) {
    auto& [backend, search] =
        *std::ranges::min_element(searches_, {}, [](const auto& entry) { return entry.second.next_index(); });
    if (search.next_index() > index) return search.next_index();
    listed_until_ = std::max(listed_until_, search.next_index());
    SearchThread::Stage stage = search.take();
    std::ranges::stable_partition(stage.found, &SearchThread::Found::failed);
    const std::scoped_lock lock(mutex_);
    for (SearchThread::Found& found : stage.found) listed_.emplace(listed_until_++, Listed{std::move(found), backend});
    while (listed_.size() > kMostListed && listed_.begin()->first < index) listed_.erase(listed_.begin());
  }
  return UINT64_MAX;
}

void SearchedSource::add_to(Batch& batch, const Listed& listed) {
  if (listed.found.failure) batch.sightings.push_back({listed.backend, batch.filed.size(), *listed.found.failure});
  batch.filed.push_back({listed.found.c});
  batch.is_from_search = true;
}

Batch SearchedSource::next(size_t size) {
  const auto [first, end] = random_.rest();
  if (first >= end) return {};
  const uint64_t next_stage = take_stages_up_to(first);
  if (first >= listed_until_) return random_.next(std::min<uint64_t>(size, next_stage - first));
  Batch batch = random_.next(std::min({size, kMostInBatch, listed_until_ - first}));
  for (uint64_t index = first; index < first + batch.size; ++index) add_to(batch, listed_.at(index));
  return batch;
}

// A few failures of each signature are enough to fail the run and to show why.
Batch SearchedSource::last() {
  constexpr int kMostOfSignature = 4;
  Batch batch{random_.rest().first};
  std::map<std::pair<size_t, Signature>, int> counts;
  const auto add = [&](const Listed& listed) {
    const Signature signature = listed.found.failure.value_or(Failure{}).signature;
    if (listed.found.failed && batch.filed.size() < kMostInBatch && counts[{listed.backend, signature}]++ < kMostOfSignature)
      add_to(batch, listed);
  };
  for (auto listed = listed_.lower_bound(batch.first); listed != listed_.end(); ++listed) add(listed->second);
  for (auto& [backend, search] : searches_) {
    for (SearchThread::Found& found : search.stop()) add({std::move(found), backend});
  }
  batch.size = batch.filed.size();
  return batch;
}

FiledCase SearchedSource::at(const Batch& batch, size_t position) const {
  if (!batch.filed.empty()) return batch.filed[position];
  {
    const std::shared_lock lock(mutex_);
    if (const auto listed = listed_.find(batch.first + position); listed != listed_.end()) return {listed->second.found.c};
  }
  return random_.at(batch, position);
}

Json SearchedSource::request(const Batch& batch, size_t from) const {
  if (batch.filed.empty()) return random_.request(batch, from);
  Json request = request_of_filed(batch, from);
  request["rare"] = true;
  return request;
}

void SearchedSource::stop() {
  for (auto& [backend, search] : searches_) search.stop();
}

SearchSummary SearchedSource::summary(size_t backend) const {
  return searches_.contains(backend) ? searches_.at(backend).summary() : SearchSummary();
}

std::vector<Case> SearchedSource::kept() const {
  std::vector<Case> cases;
  for (const auto& [backend, search] : searches_) cases.insert(cases.end(), search.kept().begin(), search.kept().end());
  return cases;
}

}  // namespace slicecheck
