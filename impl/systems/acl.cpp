#include <slicecheck/systems/acl.h>

#include <algorithm>
#include <stdexcept>

#include "impl/front/builder.h"
#include "impl/systems/operands.h"

namespace slicecheck::systems::acl {
namespace {

using List = std::vector<int64_t>;

// A description in the kernel library's order, outermost first.
struct Description {
  Description() = default;
  explicit Description(const TensorInfo& info)
      : dtype(info.dtype),
        shape(info.shape.rbegin(), info.shape.rend()),
        strides_elements(info.strides_elements.rbegin(), info.strides_elements.rend()) {}

  kernels::Tensor at(void* buffer) const { return {buffer, dtype, shape, strides_elements}; }

  DLDataType dtype{};
  List shape, strides_elements;
};

struct Resolved {
  Description input, output;  // the output has the region's rank
  impl::Region region;
};

impl::Status check_info(const TensorInfo& info) {
  if (!info.strides_elements.empty() && info.strides_elements.size() != info.shape.size())
    return {"the strides are not one for each dimension"};
  if (const impl::Status status = check_description(info.dtype, info.shape); !status.ok()) return status;
  const impl::Type type = *type_of(info.dtype);
  if (type < impl::Type::kI8 || type > impl::Type::kF64 || type == impl::Type::kBf16)
    return {"common.dtype: the dtype must be an integer, float16, float32 or float64"};
  return {};
}

// Whether the strides are those of a padded tensor. With others, disjoint windows might share memory.
bool is_dense_or_padded(const TensorInfo& info) {
  int64_t inner_elements = 1;
  for (size_t i = 0; i < info.strides_elements.size(); ++i) {
    const int64_t size = info.shape[i], stride = info.strides_elements[i];
    if (size > 1 && (stride < inner_elements || __builtin_mul_overflow(size, stride, &inner_elements))) return false;
  }
  return true;
}

impl::Status describe_output(TensorInfo output, Resolved& resolved) {
  const impl::Ints outermost_first = resolved.region.output_shape();
  const List shape(outermost_first.rbegin(), outermost_first.rend());
  if (output.shape.empty()) output = {shape, resolved.input.dtype};
  if (const impl::Status status = check_info(output); !status.ok()) return status;
  if (!same_dtype(output.dtype, resolved.input.dtype)) return {"the output's dtype is not the input's"};
  while (output.shape.size() > 1 && output.shape.back() == 1) output.shape.pop_back();
  if (output.shape != shape) return {"the output's shape is not the slice's"};
  if (!output.strides_elements.empty()) output.strides_elements.resize(shape.size());
  if (!is_dense_or_padded(output)) return {"each of the output's strides must span the dimension before it"};
  resolved.output = Description(output);
  return {};
}

kernels::Status resolve(const TensorInfo* input, const TensorInfo* output, const Coordinates& starts,
                        const Coordinates& ends, const Coordinates& strides, const impl::Masks<int64_t>& masks,
                        Resolved& resolved) {
  if (input == nullptr) return failure(SCK_BAD_INPUT, "the input is null");
  if (output == nullptr) return failure(SCK_BAD_OUTPUT, "the output is null");
  if (const impl::Status status = check_info(*input); !status.ok()) return blame(SCK_BAD_INPUT, status);
  resolved.input = Description(*input);
  const List begin = widen(starts), end = widen(ends), steps = widen(strides);
  const impl::Status status = impl::resolve_acl(resolved.input.shape, {begin, end, steps}, masks, resolved.region);
  return status.ok() ? blame(SCK_BAD_OUTPUT, describe_output(*output, resolved)) : blame(SCK_BAD_INDEX, status);
}

bool contains(const Window& whole, const Window& part) {
  return std::ranges::equal(whole.dimensions, part.dimensions, [](Window::Dimension outer, Window::Dimension inner) {
    return outer.start <= inner.start && inner.start <= inner.end && inner.end <= outer.end;
  });
}

}  // namespace

Window Window::split_window(size_t dimension, int id, int total) const {
  const auto [start, end] = (*this)[dimension];
  if (id < 0 || id >= total || start < 0 || start > end) throw std::out_of_range("the window has no such part");
  const int64_t share = (end - start) / total, spare = (end - start) % total;
  const auto start_of = [&](int64_t part) { return start + part * share + std::min(part, spare); };
  Window part = *this;
  part[dimension] = {start_of(id), start_of(id + 1)};
  return part;
}

struct StridedSliceKernel::Configuration : Resolved {
  const Tensor *input_tensor, *output_tensor;
};

kernels::Status StridedSliceKernel::validate(const TensorInfo* input, const TensorInfo* output,
                                             const Coordinates& starts, const Coordinates& ends,
                                             const Coordinates& strides, int32_t begin_mask, int32_t end_mask,
                                             int32_t shrink_axis_mask) {
  Resolved resolved;
  return resolve(input, output, starts, ends, strides,
                 {.begin = begin_mask, .end = end_mask, .shrink = shrink_axis_mask}, resolved);
}

void StridedSliceKernel::configure(const Tensor* input, Tensor* output, const Coordinates& starts,
                                   const Coordinates& ends, const Coordinates& strides, int32_t begin_mask,
                                   int32_t end_mask, int32_t shrink_axis_mask) {
  auto next = std::make_shared<Configuration>();
  const kernels::Status status =
      resolve(input != nullptr ? &input->info : nullptr, output != nullptr ? &output->info : nullptr, starts, ends,
              strides, {.begin = begin_mask, .end = end_mask, .shrink = shrink_axis_mask}, *next);
  if (!status.ok()) reject(status.message);
  next->input_tensor = input;
  next->output_tensor = output;
  const List shape(next->output.shape.rbegin(), next->output.shape.rend());
  if (output->info.shape.empty()) output->info = {shape, next->output.dtype};
  window_ = {};
  for (size_t dimension = 0; dimension < shape.size(); ++dimension) window_[dimension].end = shape[dimension];
  configuration_ = std::move(next);
}

kernels::Status StridedSliceKernel::run(const Window& window, const ThreadInfo& /*info*/) const {
  if (configuration_ == nullptr) return failure(SCK_BAD_INPUT, "the kernel is not configured");
  if (!contains(window_, window)) return failure(SCK_BAD_INDEX, "the window is not inside the output");
  const Configuration& whole = *configuration_;
  Operand input, output;
  if (const impl::Status status = input.read(&whole.input.at(whole.input_tensor->buffer).dlpack()); !status.ok())
    return blame(SCK_BAD_INPUT, status);
  if (const impl::Status status = output.read(&whole.output.at(whole.output_tensor->buffer).dlpack()); !status.ok())
    return blame(SCK_BAD_OUTPUT, status);
  // Of the whole tensors, because another window may be reading what this one writes.
  if (input.hull.meets(output.hull)) return failure(SCK_OVERLAP, "the output overlaps the input");
  if (std::ranges::any_of(window.dimensions, [](Window::Dimension taken) { return taken.start == taken.end; }))
    return kDone;

  impl::Region from, to;
  impl::RegionBuilder reads(from), writes(to);
  for (const impl::Region::Axis& axis : std::span(whole.region.axes.data(), whole.region.rank)) {
    if (axis.output_axis < 0) {
      reads.drop(axis.first);
      continue;
    }
    const auto [start, end] = window[whole.region.output_rank - 1 - axis.output_axis];
    reads.keep({axis.first + start * axis.step, axis.step, end - start});
    writes.keep({start, 1, end - start});
  }
  return copy({input, whole.input.dtype, from}, Selection(output, whole.output.dtype, to).tensor(), nullptr);
}

}  // namespace slicecheck::systems::acl
