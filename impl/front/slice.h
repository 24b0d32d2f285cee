// The slice front ends. Each checks a call by its dialect's rules and resolves it into `region`, allocating nothing.
// Where a dialect leaves a call open, the front end rejects it or gives some region inside the input.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "impl/region.h"
#include "impl/types.h"

namespace slicecheck::impl {

struct Subscript {
  enum class Kind : uint8_t { kSlice, kInteger, kNone, kEllipsis };
  Kind kind;
  bool has_start, has_stop;
  int64_t start, stop, step;  // an integer is in `start`
};

struct Lists {
  Ints begin, end;
  std::optional<Ints> steps, axes;
  bool int32 = false;
};

template <class Mask>
struct Masks {
  Mask begin{}, end{}, ellipsis{}, new_axis{}, shrink{};
};

// The buffer around a clDNN output, and the output's place in it.
struct PaddedBuffer {
  std::array<int64_t, 4> shape, strides_elements;
  int64_t offset_elements;
};

Status resolve_numpy(Ints shape, std::span<const Subscript> index, Region& region);
Status resolve_torch(Ints shape, std::span<const Subscript> index, Region& region);
Status resolve_tf(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region);
Status resolve_cann(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region);
Status resolve_openvino(Ints shape, const Lists& lists, const Masks<Ints>& masks, Region& region);
Status resolve_onnx(Type type, Ints shape, const Lists& lists, Region& region);
Status resolve_infinitensor(Ints shape, const Lists& lists, Region& region);
Status resolve_cldnn(Ints shape, const Lists& lists, const Masks<Ints>& masks, Region& region);
Status pad_cldnn(const Region& region, Ints lower, Ints upper, PaddedBuffer& buffer);
Status resolve_acl(Ints shape, const Lists& lists, const Masks<int64_t>& masks, Region& region);
Status resolve_stablehlo(Ints shape, const Lists& lists, bool end_is_size, Region& region);

}  // namespace slicecheck::impl
