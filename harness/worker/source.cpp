#include "harness/worker/source.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/base/input_error.h"
#include "harness/worker/protocol.h"

namespace slicecheck {

Batch SequenceSource::next(size_t size) {
  Batch batch{issued_, std::min<uint64_t>(size, cases_ - issued_)};
  issued_ += batch.size;
  return batch;
}

Json SequenceSource::request(const Batch& batch, size_t from) const {
  return {{"sequence", spec_}, {"first", batch.first}, {"from", from}};
}

FileSource::FileSource(const std::vector<std::string>& paths, const Scope& scope, Stretch stretch)
    : reader_(paths), scope_(scope), cases_(stretch.end - stretch.first) {
  for (uint64_t skipped = 0; skipped < stretch.first && (held_ = reader_.next()); held_.reset())
    skipped += scope_.holds(held_->c.call) ? 1 : 0;
}

Batch FileSource::next(size_t size) {
  constexpr uint64_t kMostCases = 128;  // the rest of a batch is sent again after each crash
  if (mistake_) std::rethrow_exception(mistake_);
  Batch batch{issued_};
  while (batch.filed.size() < std::min({uint64_t{size}, kMostCases, cases_ - issued_}) && !batch.needs_fresh_worker()) {
    try {
      if (!held_) held_ = reader_.next();
    } catch (const InputError&) {
      if (batch.filed.empty()) throw;
      mistake_ = std::current_exception();  // the cases before it are still run
    }
    if (!held_ || (!held_->c.earlier.empty() && !batch.filed.empty())) break;
    if (scope_.holds(held_->c.call)) batch.filed.push_back(*std::move(held_));
    held_.reset();
  }
  batch.size = batch.filed.size();
  issued_ += batch.size;
  return batch;
}

Json FileSource::request(const Batch& batch, size_t from) const { return request_of_filed(batch, from); }

Json request_of_filed(const Batch& batch, size_t from) {
  Json cases = Json::array();
  for (size_t at = from; at < batch.size; ++at) cases.push_back(case_to_json(batch.filed[at].c));
  return {{"cases", std::move(cases)}, {"from", from}};
}

}  // namespace slicecheck
