#include "impl/api/index.h"

#include "impl/front/subscripts.h"

namespace slicecheck::impl::api {
namespace {

static_assert(static_cast<int>(Subscript::Kind::kSlice) == SCK_RANGE &&
              static_cast<int>(Subscript::Kind::kInteger) == SCK_PICK &&
              static_cast<int>(Subscript::Kind::kNone) == SCK_NEW_AXIS &&
              static_cast<int>(Subscript::Kind::kEllipsis) == SCK_ELLIPSIS);

constexpr Status kNullList{"a list with entries is null"};

bool is_null(sck_ints list) { return list.data == nullptr && list.size > 0; }
Ints span_of(sck_ints list) { return {list.data, list.size}; }
std::optional<Ints> unless_empty(sck_ints list) { return list.size > 0 ? std::optional(span_of(list)) : std::nullopt; }

}  // namespace

Status resolve(Ints shape, const sck_numpy_index& index, Region& region) {
  if (index.items == nullptr && index.size > 0) return kNullList;
  if (index.size > kMaxEntries) return {"the index has more than 64 items"};
  const std::span items(index.items, index.size);
  for (const sck_item& item : items) {
    if (item.kind < SCK_RANGE || item.kind > SCK_ELLIPSIS) return {"an item's kind is unknown"};
  }
  return resolve_subscripts(shape, items, -1, region, [](const sck_item& item) {
    return Subscript{static_cast<Subscript::Kind>(item.kind),
                     item.open_start == 0,
                     item.open_stop == 0,
                     item.start,
                     item.stop,
                     item.step};
  });
}

Status resolve(Ints shape, const sck_onnx_index& index, Region& region) {
  if (is_null(index.starts) || is_null(index.ends) || is_null(index.axes) || is_null(index.steps)) return kNullList;
  const Lists lists{span_of(index.starts), span_of(index.ends), unless_empty(index.steps), unless_empty(index.axes)};
  return resolve_onnx(Type::kU8, shape, lists, region);
}

Status resolve(Ints shape, const sck_tf_index& index, Region& region) {
  if (is_null(index.begin) || is_null(index.end) || is_null(index.strides)) return kNullList;
  return resolve_tf(
      shape, {span_of(index.begin), span_of(index.end), unless_empty(index.strides)},
      {index.begin_mask, index.end_mask, index.ellipsis_mask, index.new_axis_mask, index.shrink_axis_mask}, region);
}

}  // namespace slicecheck::impl::api
