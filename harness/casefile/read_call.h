// The keys of a case that make its call. These throw InputError.
#pragma once

#include <string_view>
#include <vector>

#include "harness/base/json_field.h"
#include "harness/model/case.h"

namespace slicecheck {

using Keys = std::vector<std::string_view>;

Call read_call(const Field& root);
Ints read_shape(const Field& field, size_t max_rank, Dtype dtype, bool may_be_sparse = false);

}  // namespace slicecheck
