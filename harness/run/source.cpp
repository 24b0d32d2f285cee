#include "harness/run/source.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace slicecheck {

Batch GeneratedSource::next(size_t size) {
  Batch batch{issued_, std::min<uint64_t>(size, cases_ - issued_)};
  issued_ += batch.size;
  return batch;
}

Json GeneratedSource::request(const Batch& batch, size_t from) const {
  const Json scope{{"op", scope_.op ? Json(*scope_.op) : Json()},
                   {"dialects", scope_.dialects.to_ullong()},
                   {"dtypes", scope_.dtypes.to_ullong()}};
  return {{"scope", scope}, {"seed", seed_}, {"first", batch.first}, {"from", from}, {"to", batch.size}};
}

Batch FileSource::next(size_t size) {
  constexpr uint64_t kMostCases = 128;  // the rest of a batch is sent again after each crash
  Batch batch{issued_};
  while (batch.filed.size() < std::min({uint64_t{size}, kMostCases, cases_ - issued_})) {
    std::optional<FiledCase> filed = reader_.next();
    if (!filed) break;
    if (scope_.holds(filed->c.call)) batch.filed.push_back(*std::move(filed));
  }
  batch.size = batch.filed.size();
  issued_ += batch.size;
  return batch;
}

Json FileSource::request(const Batch& batch, size_t from) const {
  Json cases = Json::array();
  for (size_t at = from; at < batch.size; ++at) cases.push_back(case_to_json(batch.filed[at].c));
  return {{"cases", std::move(cases)}, {"from", from}};
}

}  // namespace slicecheck
