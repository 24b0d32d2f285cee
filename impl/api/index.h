// A caller's index, checked and put through its front end. A slice only moves bits, so each takes every dtype.
#pragma once

#include <slicecheck/kernels_c.h>

#include "impl/region.h"

namespace slicecheck::impl::api {

inline constexpr sck_status kNullIndex{SCK_BAD_INDEX, "the index is null"};

Status resolve(Ints shape, const sck_numpy_index& index, Region& region);
Status resolve(Ints shape, const sck_onnx_index& index, Region& region);
Status resolve(Ints shape, const sck_tf_index& index, Region& region);

}  // namespace slicecheck::impl::api
