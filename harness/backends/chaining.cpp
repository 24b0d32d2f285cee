// A chain, step by step. A step that only changes the view moves nothing, and the next copy reads through it.
#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "harness/backends/planning.h"
#include "harness/backends/writing.h"
#include "impl/front/assign.h"

namespace slicecheck::backends {
namespace {

using impl::View;

// Its number of elements, or -1 if a shape is beyond what a step may give.
int64_t checked_count(IntSpan shape) {
  constexpr int64_t kMostElements = int64_t{1} << 40;
  if (shape.size() > impl::kMaxRank) return -1;
  if (std::ranges::count(shape, 0) > 0) return 0;
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (__builtin_mul_overflow(count, size, &count) || count > kMostElements) return -1;
  }
  return count;
}

bool is_dense(const View& view) {
  int64_t inner_elements = 1;
  for (int axis = view.rank - 1; axis >= 0; inner_elements *= view.sizes[axis--]) {
    if (view.sizes[axis] > 1 && view.strides[axis] != inner_elements) return false;
  }
  return true;
}

bool are_distinct_axes(IntSpan axes, int rank) {
  return std::ranges::all_of(axes, [&](int64_t axis) { return axis < rank && std::ranges::count(axes, axis) == 1; });
}

constexpr slicecheck_result kTooLarge{SLICECHECK_REJECTED, "a step's result is too large"};

class Chain {
 public:
  Chain(const slicecheck_call& call, const Kernels& kernels)
      : call_(call),
        kernels_(kernels),
        buffer_(hull_of(call.tensor)),
        view_(impl::whole_view(shape_of(call.tensor), strides_of(call.tensor))) {}

  slicecheck_result run() {
    for (int i = 0; i < call_.step_count; ++i) {
      is_last_ = i + 1 == call_.step_count;
      if (const slicecheck_result result = take(call_.steps[i]); result.status != SLICECHECK_DONE) return result;
      if (checked_count(view_.shape()) < 0) return kTooLarge;
    }
    return has_output_ ? kDone : pack(view_.shape());
  }

 private:
  // A part of the current tensor, and its distance from the start of the next.
  struct Part {
    View view;
    int64_t offset_elements;
  };

  slicecheck_result take(const slicecheck_step& step) {
    switch (step.kind) {
      case SLICECHECK_STEP_SLICE:
        return select(step.slices[0], view_);
      case SLICECHECK_STEP_CONCAT:
        return concat({step.slices, static_cast<size_t>(step.slice_count)}, step.axis);
      case SLICECHECK_STEP_PAD:
        return pad(span_of(step.lower), span_of(step.upper));
      case SLICECHECK_STEP_TRANSPOSE:
        return transpose(span_of(step.numbers));
      case SLICECHECK_STEP_FLIP:
        return flip(span_of(step.numbers));
      case SLICECHECK_STEP_RESHAPE:
        return reshape(span_of(step.numbers));
      default:
        return expand(span_of(step.numbers));
    }
  }

  slicecheck_result select(const slicecheck_slice_args& args, View& part) const {
    impl::Region region;
    if (const impl::Status status = resolve_slice(call_, args, view_.shape(), region); !status.ok())
      return rejected(status.error);
    const int64_t offset_elements = view_.offset_elements;
    part = impl::view_of(region, view_.strides_elements());
    part.offset_elements += offset_elements;
    return kDone;
  }

  slicecheck_result concat(std::span<const slicecheck_slice_args> slices, int64_t axis) {
    if (slices.empty()) return rejected("a concat needs a slice");
    std::vector<Part> parts(slices.size());
    View joined;
    int64_t length = 0;
    for (size_t i = 0; i < slices.size(); ++i) {
      View& part = parts[i].view;
      if (const slicecheck_result result = select(slices[i], part); result.status != SLICECHECK_DONE) return result;
      if (axis >= part.rank) return rejected("a concat's axis is out of bounds");
      if (i == 0) joined = part;
      joined.sizes[axis] = part.sizes[axis];
      if (!std::ranges::equal(part.shape(), joined.shape())) return rejected("a concat's slices differ in shape");
      parts[i].offset_elements = length;
      if (__builtin_add_overflow(length, part.sizes[axis], &length)) return kTooLarge;
    }
    joined.sizes[axis] = length;
    if (checked_count(joined.shape()) < 0) return kTooLarge;
    joined = impl::whole_view(joined.shape());
    for (Part& part : parts) part.offset_elements *= joined.strides[axis];
    return assemble(joined.shape(), joined, parts);
  }

  slicecheck_result pad(IntSpan lower, IntSpan upper) {
    if (std::ssize(lower) != view_.rank || std::ssize(upper) != view_.rank)
      return rejected("a pad needs an entry for each axis");
    View padded = view_;
    for (int axis = 0; axis < view_.rank; ++axis) {
      int64_t& size = padded.sizes[axis];
      if (__builtin_add_overflow(size, lower[axis], &size) || __builtin_add_overflow(size, upper[axis], &size))
        return kTooLarge;
    }
    if (checked_count(padded.shape()) < 0) return kTooLarge;
    padded = impl::whole_view(padded.shape());
    Part inside{view_, 0};
    for (int axis = 0; axis < view_.rank; ++axis) inside.offset_elements += lower[axis] * padded.strides[axis];
    return assemble(padded.shape(), padded, {&inside, 1});
  }

  slicecheck_result transpose(IntSpan order) {
    if (std::ssize(order) != view_.rank || !are_distinct_axes(order, view_.rank))
      return rejected("a transpose needs each axis once");
    const View before = view_;
    for (int axis = 0; axis < view_.rank; ++axis) {
      view_.sizes[axis] = before.sizes[order[axis]];
      view_.strides[axis] = before.strides[order[axis]];
    }
    return kDone;
  }

  slicecheck_result flip(IntSpan axes) {
    if (!are_distinct_axes(axes, view_.rank)) return rejected("a flip's axis is repeated or out of bounds");
    if (view_.empty()) return kDone;
    for (const int64_t axis : axes) {
      if (view_.sizes[axis] == 1) continue;
      view_.offset_elements += (view_.sizes[axis] - 1) * view_.strides[axis];
      view_.strides[axis] = -view_.strides[axis];
    }
    return kDone;
  }

  slicecheck_result reshape(IntSpan shape) {
    if (checked_count(shape) != element_count(view_.shape())) return rejected("a reshape must keep every element");
    if (!view_.empty() && !is_dense(view_)) return pack(shape);
    const int64_t offset_elements = view_.offset_elements;
    view_ = impl::whole_view(shape);
    view_.offset_elements = offset_elements;
    return kDone;
  }

  slicecheck_result expand(IntSpan shape) {
    if (std::ssize(shape) < view_.rank) return rejected("an expand cannot drop an axis");
    if (checked_count(shape) < 0) return kTooLarge;
    const impl::Status status = impl::fit_value(impl::Fit::kBroadcast, shape, view_);
    return status.ok() ? kDone : rejected("an expand can only repeat an axis of 1");
  }

  // Copies the current tensor to a dense one with as many elements.
  slicecheck_result pack(IntSpan shape) {
    const Part whole{view_, 0};
    return assemble(shape, impl::whole_view(view_.shape()), {&whole, 1});
  }

  // Makes the next tensor, which is dense, from parts that go by the strides of `layout`. What they leave is zero.
  slicecheck_result assemble(IntSpan shape, const View& layout, std::span<const Part> parts) {
    const int64_t elements = element_count(shape);
    const auto bytes = static_cast<size_t>(elements * impl::width_bytes(static_cast<impl::Type>(call_.dtype)));
    Scratch memory = is_last_ ? nullptr : make_scratch(call_, bytes);
    const Hull next{is_last_ ? static_cast<uint8_t*>(make_output(call_, shape)) : memory.get(), bytes, 0};
    if (next.begin == nullptr) return is_last_ ? kNoOutput : kNoScratch;

    int64_t covered = 0;
    for (const Part& part : parts) covered += element_count(part.view.shape());
    slicecheck_result result = covered < elements ? fill_with_zeros(call_, kernels_, next) : kDone;
    for (const Part& part : parts) {
      if (result.status != SLICECHECK_DONE) return result;
      View place = impl::whole_view(part.view.shape(), layout.strides_elements());
      place.offset_elements = part.offset_elements;
      result = copy_view(call_, kernels_, buffer_, part.view, next, place);
    }
    view_ = impl::whole_view(shape);
    buffer_ = next;
    memory_ = std::move(memory);
    has_output_ = is_last_;
    return result;
  }

  const slicecheck_call& call_;
  const Kernels& kernels_;
  Scratch memory_;  // of `buffer_`, if that is neither the input nor the output
  Hull buffer_;
  View view_;
  bool is_last_ = true, has_output_ = false;
};

}  // namespace

slicecheck_result run_chain(const slicecheck_call& call, const Kernels& kernels) { return Chain(call, kernels).run(); }

}  // namespace slicecheck::backends
