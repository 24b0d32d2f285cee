// The keys of a case that make its call. These throw InputError.
#pragma once

#include <string_view>
#include <vector>

#include "harness/base/json_field.h"
#include "harness/model/case.h"

namespace slicecheck {

using Keys = std::vector<std::string_view>;

inline Ints read_ints(const Field& field, size_t limit) {
  const std::vector<int64_t> list = field.integers(limit);
  return {list.begin(), list.end()};
}

Call read_call(const Field& root);
Ints read_shape(const Field& field, size_t max_rank, Dtype dtype, bool may_be_sparse = false);

}  // namespace slicecheck
