#include "harness/backends/ascend_op/operands.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "harness/backends/support.h"

namespace slicecheck::ascend_op {
namespace {

bool is_whole(const ascend_sim::Slice::Axis& axis) {
  return axis.count == axis.size && (axis.step == 1 || axis.size <= 1);
}

// Whether an operand tells the operator this about an axis.
bool is_told(Role role, int64_t axis, int64_t rank) {
  const auto tells = [&](const Source& source) {
    return source.role == role && (!source.number || *source.number == axis || *source.number == axis - rank);
  };
  return std::ranges::any_of(mapping().inputs, tells) || std::ranges::any_of(mapping().attributes, tells);
}

bool has_operand(Role role) {
  return std::ranges::count(mapping().inputs, role, &Source::role) > 0 ||
         std::ranges::count(mapping().attributes, role, &Source::role) > 0;
}

// The cann dialect has masks and axes, and the vendor's assignment and gradient each have only one of the two.
const char* lacked_operand(const slicecheck_slice_args& args) {
  for (size_t mask = 0; mask < std::size(args.mask_bits); ++mask) {
    if (args.mask_bits[mask] != 0 && !has_operand(static_cast<Role>(mask))) return "it has no such mask";
  }
  return args.axes.size > 0 && !has_operand(Role::kAxes) ? "it has no axes" : nullptr;
}

// What is valid or not by TensorFlow's own attributes and shapes, which are not the toolkit's.
const char* beyond_toolkit(const slicecheck_call& call) {
  if (std::cmp_greater(call.tensor.ndim + call.slice->begin.size, gert::Shape::kMaxDimNum))
    return "the toolkit's shapes are too short for so many entries";
  const auto is_wide = [](int64_t mask) { return mask < 0 || mask > INT32_MAX; };
  const bool has_tf_masks = mapping().dialect == Dialect::kTf || mapping().op == Op::kGradient;
  if (has_tf_masks && std::ranges::any_of(call.slice->mask_bits, is_wide))
    return "its masks have 64 bits, and TensorFlow's 32";
  return mapping().op != Op::kSlice ? lacked_operand(*call.slice) : nullptr;
}

template <class T>
long double number_at(const void* address) {
  T number;
  std::memcpy(&number, address, sizeof number);
  return number;
}

// A fill's value, for an operator that takes it as an attribute.
std::optional<long double> value_of(const slicecheck_call& call) {
  const void* value = call.fill->value;
  switch (call.dtype) {
    case SLICECHECK_BOOL:
    case SLICECHECK_UINT8:
      return number_at<uint8_t>(value);
    case SLICECHECK_UINT16:
      return number_at<uint16_t>(value);
    case SLICECHECK_UINT32:
      return number_at<uint32_t>(value);
    case SLICECHECK_UINT64:
      return number_at<uint64_t>(value);
    case SLICECHECK_INT8:
      return number_at<int8_t>(value);
    case SLICECHECK_INT16:
      return number_at<int16_t>(value);
    case SLICECHECK_INT32:
      return number_at<int32_t>(value);
    case SLICECHECK_INT64:
      return number_at<int64_t>(value);
    case SLICECHECK_FLOAT16:
      return number_at<_Float16>(value);
    case SLICECHECK_BFLOAT16:
      return std::bit_cast<float>(static_cast<uint32_t>(number_at<uint16_t>(value)) << 16U);
    case SLICECHECK_FLOAT32:
      return number_at<float>(value);
    case SLICECHECK_FLOAT64:
      return number_at<double>(value);
    default:
      return std::nullopt;
  }
}

// False unless the attribute holds it exactly.
bool set_value(const slicecheck_call& call, bool is_real, gert::RuntimeAttrs::Value& attribute) {
  const std::optional<long double> value = value_of(call);
  if (!value) return false;
  if (is_real) {
    attribute.real = static_cast<float>(*value);
    return attribute.real == *value || std::isnan(*value);
  }
  if (!(std::fabs(*value) < 0x1p63L)) return false;
  attribute.number = static_cast<int64_t>(*value);
  return attribute.number == *value && (*value != 0 || !std::signbit(*value));
}

// Packs them at the front.
void narrow(std::vector<int64_t>& numbers) {
  for (size_t i = 0; i < numbers.size(); ++i) {
    const auto number = static_cast<int32_t>(numbers[i]);
    std::memcpy(reinterpret_cast<char*>(numbers.data()) + i * sizeof number, &number, sizeof number);
  }
}

}  // namespace

ge::DataType type_of(int32_t dtype) {
  using namespace ge;
  constexpr std::array kTypes{DT_BOOL,       DT_INT8,          DT_INT16,       DT_INT32,       DT_INT64,
                              DT_UINT8,      DT_UINT16,        DT_UINT32,      DT_UINT64,      DT_FLOAT16,
                              DT_BF16,       DT_FLOAT,         DT_DOUBLE,      DT_COMPLEX32,   DT_COMPLEX64,
                              DT_COMPLEX128, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT8_E8M0, DT_HIFLOAT8};
  return dtype < std::ssize(kTypes) ? kTypes[dtype] : DT_UNDEFINED;
}

gert::Shape toolkit_shape(const DLTensor& tensor) {
  gert::Shape shape;
  for (const int64_t side : backends::shape_of(tensor)) shape.AppendDim(side);
  return shape;
}

const char* Operands::resolve_plain(const slicecheck_call& call) {
  index_ = backends::index_of(call);
  axes_.clear();
  for (const slicecheck_item& item : index_) {
    if (item.kind == SLICECHECK_NEW_AXIS) continue;
    const auto axis = ascend_sim::detail::axis_of(item, call.tensor.shape[axes_.size()]);
    axes_.push_back({axis, item.kind == SLICECHECK_PICK ? item.begin + 1 : item.has_end != 0 ? item.end : axis.size});
  }
  const int64_t rank = std::ssize(axes_);
  for (int64_t i = 0; i < rank; ++i) {
    Axis& axis = axes_[i];
    if (axis.count <= 1 && (axis.step < 0 || !is_told(Role::kStrides, i, rank))) {
      axis.first = std::max<int64_t>(axis.first, 0);
      axis.step = 1;
      axis.end = axis.first + axis.count;
    }
    if (axis.step < 0 || (axis.step != 1 && !is_told(Role::kStrides, i, rank))) return "it takes no such step";
    // A value's shape says where the slice ends.
    const bool ends = mapping().op != Op::kSlice || is_told(Role::kEnd, i, rank) || is_told(Role::kSize, i, rank) ||
                      axis.end == axis.size;
    if (!ends || (axis.first != 0 && !is_told(Role::kBegin, i, rank))) return "it cannot slice that axis";
  }
  return nullptr;
}

std::optional<Operands::Numbers> Operands::list_of(const slicecheck_call& call, Role role, bool optional) const {
  if (role == Role::kShape) return Numbers(call.tensor.shape, call.tensor.shape + call.tensor.ndim);
  if (role < Role::kTensor) return Numbers{call.slice->mask_bits[static_cast<size_t>(role)]};
  Numbers list;
  if (mapping().dialect == Dialect::kPlain) {
    // An operator that is given axes is given only those that are cut, and at least one.
    const bool names_axes = is_told(Role::kAxes, 0, std::ssize(axes_));
    for (int64_t i = 0; i < std::ssize(axes_); ++i) {
      const Axis& axis = axes_[i];
      if (names_axes && is_whole(axis) && (!list.empty() || i + 1 < std::ssize(axes_))) continue;
      list.push_back(role == Role::kBegin     ? axis.first
                     : role == Role::kEnd     ? axis.end
                     : role == Role::kStrides ? axis.step
                     : role == Role::kSize    ? axis.count
                                              : i);
    }
    return list;
  }
  const slicecheck_slice_args& args = *call.slice;
  const slicecheck_list given = role == Role::kBegin     ? args.begin
                                : role == Role::kEnd     ? args.end
                                : role == Role::kStrides ? args.strides
                                                         : args.axes;
  if (given.given != 0 || role == Role::kBegin || role == Role::kEnd)
    return Numbers(given.data, given.data + given.size);
  if (optional) return std::nullopt;
  list.assign(args.begin.size, 1);
  if (role == Role::kAxes) std::iota(list.begin(), list.end(), 0);
  return list;
}

std::optional<Operands::Numbers> Operands::numbers_of(const slicecheck_call& call, const Source& source,
                                                      bool optional) const {
  if (source.role == Role::kConstant) return Numbers{source.number.value_or(0)};
  if (source.role == Role::kDefault || source.role == Role::kTensor || source.role == Role::kValue) return std::nullopt;
  std::optional<Numbers> list = list_of(call, source.role, optional);
  if (!list || !source.number) return list;
  const int64_t entry = *source.number + (*source.number < 0 ? std::ssize(*list) : 0);
  // An axis that the tensor lacks is taken as the whole of one of size 1.
  return Numbers{entry >= 0 && entry < std::ssize(*list) ? (*list)[entry] : source.role == Role::kBegin ? 0 : 1};
}

// Indices have the call's own width if the operator takes that, and otherwise any that holds them.
bool Operands::choose_combination(const slicecheck_call& call) {
  const ge::DataType wanted = call.slice != nullptr && call.slice->index_bits == 32 ? ge::DT_INT32 : ge::DT_INT64;
  bool found = false;
  for (size_t combination = 0; combination < mapping().kernels.size(); ++combination) {
    bool fits = mapping().kernels[combination] != nullptr && op_.outputs[0].types[combination] == type_of(call.dtype);
    bool exact = true;
    for (size_t i = 0; i < inputs_.size() && fits; ++i) {
      const ge::DataType type = op_.inputs[i].types[combination];
      const Role role = mapping().inputs[i].role;
      if (role == Role::kTensor || role == Role::kValue) fits = type == type_of(call.dtype);
      const std::optional<Numbers>& numbers = inputs_[i];
      if (!numbers) continue;
      const bool is_narrow = type == ge::DT_INT32 || wanted == ge::DT_INT32;
      fits = (type == ge::DT_INT64 || type == ge::DT_INT32) &&
             (!is_narrow || std::ranges::all_of(*numbers, std::in_range<int32_t, int64_t>));
      exact = exact && type == wanted;
    }
    if (fits && (exact || !found)) combination_ = combination;
    if (fits && exact) return true;
    found = found || fits;
  }
  return found;
}

const char* Operands::spell(const slicecheck_call& call, gert::Node& node) {
  const Mapping& map = mapping();
  if (map.dialect != Dialect::kFill) {
    if (const char* refusal = map.dialect == Dialect::kPlain ? resolve_plain(call) : beyond_toolkit(call))
      return refusal;
  }
  inputs_.resize(map.inputs.size());
  for (size_t i = 0; i < inputs_.size(); ++i) inputs_[i] = numbers_of(call, map.inputs[i], op_.inputs[i].optional);
  if (!choose_combination(call)) return "its index types do not hold these numbers";

  node.inputs_.assign(inputs_.size(), {});
  for (size_t i = 0; i < inputs_.size(); ++i) {
    gert::Tensor& input = node.inputs_[i];
    input.type_ = op_.inputs[i].types[combination_];
    if (map.inputs[i].role == Role::kTensor) {
      input.shape_ = toolkit_shape(call.tensor);
    } else if (map.inputs[i].role == Role::kValue && map.op != Op::kFill) {
      input.shape_ = map.dialect == Dialect::kPlain ? plain_shape() : toolkit_shape(*call.value);
    } else if (map.inputs[i].role == Role::kValue) {
      input.shape_ = {1};
      input.data_ = call.fill->value;
    } else if (std::optional<Numbers>& numbers = inputs_[i]) {
      input.shape_ = {std::ssize(*numbers)};
      if (input.type_ == ge::DT_INT32) narrow(*numbers);
      numbers->reserve(1);  // an empty tensor has an address too
      input.data_ = numbers->data();
    } else {
      input.given_ = false;
    }
  }
  node.outputs_.assign(1, {});
  node.outputs_[0].type_ = type_of(call.dtype);
  node.attributes_.values_.resize(map.attributes.size());
  for (size_t i = 0; i < map.attributes.size(); ++i) {
    const Numbers numbers = numbers_of(call, map.attributes[i], true).value_or(op_.attributes[i].preset);
    const std::optional<float>& real = op_.attributes[i].real;
    const int64_t first = numbers.empty() ? 0 : numbers[0];
    node.attributes_.values_[i] = {first, first != 0, real.value_or(0), {{numbers}}};
    if (map.attributes[i].role == Role::kConstant) node.attributes_.values_[i].real = static_cast<float>(first);
    if (map.attributes[i].role == Role::kValue && !set_value(call, real.has_value(), node.attributes_.values_[i]))
      return "its attribute cannot hold the value";
  }
  return nullptr;
}

std::vector<int64_t> Operands::output_shape(const gert::Shape& inferred) const {
  Numbers sides(std::min(inferred.GetDimNum(), gert::Shape::kMaxDimNum));
  for (size_t axis = 0; axis < sides.size(); ++axis) sides[axis] = inferred.GetDim(axis);
  if (mapping().dialect != Dialect::kPlain || sides.size() != axes_.size()) return sides;
  Numbers shape;
  auto side = sides.begin();
  for (const slicecheck_item& item : index_) {
    const int64_t size = item.kind == SLICECHECK_NEW_AXIS ? 1 : *side++;
    if (item.kind != SLICECHECK_PICK || size != 1) shape.push_back(size);
  }
  return shape;
}

}  // namespace slicecheck::ascend_op
