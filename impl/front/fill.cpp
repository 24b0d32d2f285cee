#include "impl/front/fill.h"

#include "impl/front/scalar.h"
#include "impl/front/torch_fill.h"

namespace slicecheck::impl {
namespace {

bool is_wide_unsigned(Type type) { return type >= Type::kU16 && type <= Type::kU64; }

}  // namespace

[[gnu::flatten]] Status resolve_torch_fill(const FillTarget& target, const FillValue& value, Pattern& pattern) {
  if (torch_fill::is_plain(target, value)) return torch_fill::resolve_plain(target.type, value, pattern);
  if (target.shape.size() > kMaxRank) return {"the rank is above 16"};
  if (target.type == Type::kHif8 || value.type == Type::kHif8) return {"common.dtype: PyTorch has no hifloat8"};
  if (value.tensor_shape) {
    if (!value.tensor_shape->empty()) return {"torch-fill.value-shape: the value must have rank 0"};
    if (torch_fill::is_broadcast(target)) return {"torch-fill.broadcast: elements of the target share memory"};
  }
  return torch_fill::convert(target.type, load_scalar(value.type, value.bytes), !value.tensor_shape, pattern);
}

Status resolve_cann_fill(const FillTarget& target, const FillValue& value, Pattern& pattern) {
  if (target.shape.size() > 8) return {"cann-fill.rank: at most 8 dimensions are supported"};
  if (target.type == Type::kC32) return {"cann-fill.dtype: complex32 cannot be filled"};
  if (value.type == Type::kHif8) return {"cann-fill.value-dtype: the value cannot be hifloat8"};
  if (value.tensor_shape) {
    const Ints shape = *value.tensor_shape;
    if (shape.size() > 1 || (shape.size() == 1 && shape[0] != 1))
      return {"cann-fill.value-shape: the value must be [] or [1]"};
    if (is_wide_unsigned(target.type)) return {"cann-fill.tensor-into-unsigned: this target needs a scalar"};
  } else if (value.type != target.type && (is_wide_unsigned(target.type) || is_wide_unsigned(value.type))) {
    return {"cann-fill.promotion: uint16, uint32 and uint64 go only with themselves"};
  }
  pattern = make_pattern(target.type, load_scalar(value.type, value.bytes));
  return {};
}

}  // namespace slicecheck::impl
