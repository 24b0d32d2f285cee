// The vendor's own slice, fill and assignment operators, on an Ascend device.
//
// The caller has to make the output, so its shape comes from the kernel library's front ends. A call that those reject
// still goes to the vendor, with the output that it would expect, so that its own checks are on trial.
#include <fmt/format.h>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/backends/cann/session.h"
#include "harness/backends/cann/shapes.h"
#include "harness/backends/planning.h"
#include "impl/front/assign.h"

namespace slicecheck::backends::cann {
namespace {

using List = std::vector<int64_t>;

constexpr int32_t kMostRank = 8, kMostEntries = 31;

constexpr uint32_t set_of(std::initializer_list<int> members) {
  uint32_t set = 0;
  for (const int member : members) set |= SLICECHECK_BIT(member);
  return set;
}

constexpr uint32_t kSliceV2Dtypes =
    set_of({SLICECHECK_FLOAT32, SLICECHECK_FLOAT16, SLICECHECK_BFLOAT16, SLICECHECK_INT8, SLICECHECK_INT32,
            SLICECHECK_INT64, SLICECHECK_BOOL, SLICECHECK_UINT8});
constexpr uint32_t kStridedSliceDtypes = ~set_of({SLICECHECK_FLOAT64, SLICECHECK_COMPLEX128, SLICECHECK_FLOAT8_E8M0});
constexpr uint32_t kAssignDtypes = set_of({SLICECHECK_FLOAT16, SLICECHECK_FLOAT32, SLICECHECK_BFLOAT16,
                                           SLICECHECK_INT32, SLICECHECK_INT64, SLICECHECK_FLOAT64, SLICECHECK_INT8});
constexpr uint32_t kFloat8Dtypes =
    set_of({SLICECHECK_FLOAT8_E4M3FN, SLICECHECK_FLOAT8_E5M2, SLICECHECK_FLOAT8_E8M0, SLICECHECK_HIFLOAT8});

Session& session() {
  static Session only;
  return only;
}

bool on_950() {
  return session().soc_name().starts_with("Ascend950") || session().soc_name().starts_with("Ascend910_95");
}

// The vendor gives one status for an invalid call and for a limit of its own, so the limits are tested here first.
void limit(bool within, const char* why) {
  if (!within) throw Stop(SLICECHECK_UNSUPPORTED, why);
}

bool is_float8(int32_t dtype) { return (kFloat8Dtypes & SLICECHECK_BIT(dtype)) != 0; }
bool fits_int32(int64_t number) { return std::in_range<int32_t>(number); }

void limit_slice(const slicecheck_call& call) {
  const slicecheck_slice_args& args = *call.slice;
  limit(call.tensor.ndim <= kMostRank, "the rank is above 8");
  for (const slicecheck_list list : {args.begin, args.end, args.strides, args.axes})
    limit(args.index_bits == 64 || std::ranges::all_of(span_of(list), fits_int32), "its indices are always int64");
}

List steps_of(const slicecheck_slice_args& args) {
  return args.strides.given != 0 ? List(args.strides.data, args.strides.data + args.strides.size)
                                 : List(args.begin.size, 1);
}

struct Tensor {
  Mirror storage;
  Owned handle;
};

Tensor upload_view(const DLTensor& view, int32_t dtype, int64_t offset) {
  const Hull hull = hull_of(view);
  const int64_t lead_bytes = offset * (view.dtype.bits / 8);
  Tensor tensor{session().upload({hull.begin - lead_bytes, hull.bytes + lead_bytes})};
  tensor.handle = session().tensor(tensor.storage, dtype, shape_of(view), strides_of(view), offset);
  return tensor;
}

Tensor upload_view(const slicecheck_call& call) { return upload_view(call.tensor, call.dtype, call.offset_elements); }

Tensor upload_dense(void* host, int32_t dtype, IntSpan shape) {
  const int64_t elements = element_count(shape);
  List strides(shape.size(), 1);
  for (size_t axis = shape.size(); elements > 0 && axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  const size_t bytes = elements * impl::width_bytes(static_cast<impl::Type>(dtype));
  Tensor tensor{session().upload({static_cast<uint8_t*>(host), bytes})};
  tensor.handle = session().tensor(tensor.storage, dtype, shape, strides, 0);
  return tensor;
}

enum class Entry : uint8_t { kFillScalar, kFillTensor, kSliceV2, kStridedSlice, kAssign };

// A small valid call. It is not empty, because an empty one succeeds without a kernel.
void run_probe(Entry entry, int32_t dtype) {
  const Libraries& libraries = session().libraries();
  alignas(16) std::array<uint8_t, 4 * sizeof(impl::Pattern)> zeros{};
  const Tensor self = upload_dense(zeros.data(), dtype, List{4});
  if (entry == Entry::kFillScalar || entry == Entry::kFillTensor) {
    float one = 1;
    void* value = is_float8(dtype) ? static_cast<void*>(&one) : zeros.data();
    const int32_t value_dtype = is_float8(dtype) ? SLICECHECK_FLOAT32 : dtype;
    if (entry == Entry::kFillScalar) {
      session().run(libraries.fill_scalar, self.handle.get(), session().scalar(value, value_dtype).get());
    } else {
      session().run(libraries.fill_tensor, self.handle.get(), upload_dense(value, value_dtype, List{1}).handle.get());
    }
    return;
  }
  const Tensor output = upload_dense(zeros.data(), dtype, List{2});
  const Owned zero = session().ints(List{0}), one = session().ints(List{1}), three = session().ints(List{3});
  if (entry == Entry::kSliceV2) {
    session().run(libraries.slice_v2, self.handle.get(), one.get(), three.get(), zero.get(), one.get(),
                  output.handle.get());
  } else if (entry == Entry::kAssign) {
    session().run(libraries.assign, self.handle.get(), output.handle.get(), one.get(), three.get(), one.get(), nullptr);
  } else {
    session().run(libraries.strided_slice, self.handle.get(), one.get(), three.get(), one.get(), 0, 0, 0, 0, 0,
                  output.handle.get());
  }
}

// Why the toolkit cannot run that call, or nothing if it can. It is tried once.
const std::string& probe(Entry entry, int32_t dtype) {
  static std::map<std::pair<Entry, int32_t>, std::string> results;
  if (const auto found = results.find({entry, dtype}); found != results.end()) return found->second;
  std::string failure;
  try {
    run_probe(entry, dtype);
  } catch (const PlanningFailure& stop) {
    failure = stop.what();
  } catch (const Stop& stop) {
    if (stop.result != SLICECHECK_REJECTED && stop.result != SLICECHECK_UNSUPPORTED) throw;
    failure = stop.what();
  }
  return results[{entry, dtype}] = failure;
}

// Does `work` if the toolkit has the operator. A failure inside it is a fault only in a call that is surely valid.
template <class Work>
slicecheck_result with_kernel(Entry entry, int32_t dtype, bool valid, Work work) {
  limit(probe(entry, SLICECHECK_FLOAT32).empty(), "the toolkit has no working kernel for the operator");
  try {
    return work();
  } catch (const PlanningFailure&) {
    limit(probe(entry, dtype).empty(), "the toolkit has no working kernel for the dtype");
    limit(valid, "the first phase failed after its checks, which is not a rejection");
    throw;
  }
}

// Calls run(input, output).
template <class Run>
slicecheck_result slice_into_output(const slicecheck_call& call, Entry entry, bool valid, IntSpan shape, Run run) {
  limit(std::ssize(shape) <= kMostRank, "the rank is above 8");
  return with_kernel(entry, call.dtype, valid, [&] {
    void* host = make_output(call, shape);
    if (host == nullptr) return kNoOutput;
    const Tensor input = upload_view(call), output = upload_dense(host, call.dtype, shape);
    run(input.handle.get(), output.handle.get());
    session().download(input.storage, "input");
    session().download(output.storage, "output");
    return kDone;
  });
}

List output_shape(const impl::Region& region) {
  const IntSpan shape = region.output_shape();
  return {shape.begin(), shape.end()};
}

// In this and the next, `region` is null if the call looks invalid.
slicecheck_result strided_slice(const slicecheck_call& call, const impl::Region* region) {
  const slicecheck_slice_args& args = *call.slice;
  const int64_t* masks = args.mask_bits;
  const List steps = steps_of(args);
  limit((kStridedSliceDtypes & SLICECHECK_BIT(call.dtype)) != 0, "aclnnStridedSlice lacks the dtype");
  limit(args.axes.given == 0, "aclnnStridedSlice has no axes");
  limit(std::ranges::all_of(args.mask_bits, fits_int32) && masks[SLICECHECK_ELLIPSIS_MASK] >= 0 &&
            std::ssize(steps) <= kMostEntries,
        "aclnnStridedSlice has 64-bit masks");
  for (size_t i = 0; region != nullptr && i < steps.size(); ++i) {
    limit(steps[i] > 0 || (steps[i] < 0 && (masks[SLICECHECK_SHRINK_AXIS_MASK] >> i & 1) == 0),
          "aclnnStridedSlice checks the strides of entries that a mask overrides");
  }
  const Ranges ranges{span_of(args.begin), span_of(args.end), steps};
  const bool valid = region != nullptr;
  const List shape =
      valid ? output_shape(*region) : lenient_strided_shape(shape_of(call.tensor), ranges, args.mask_bits);
  return slice_into_output(call, Entry::kStridedSlice, valid, shape, [&](Handle input, Handle output) {
    const Owned begin = session().ints(span_of(args.begin)), end = session().ints(span_of(args.end)),
                strides = session().ints(steps);
    session().run(session().libraries().strided_slice, input, begin.get(), end.get(), strides.get(), masks[0], masks[1],
                  masks[2], masks[3], masks[4], output);
  });
}

slicecheck_result slice_v2(const slicecheck_call& call, const impl::Region* region) {
  const slicecheck_slice_args& args = *call.slice;
  const List steps = steps_of(args);
  limit((kSliceV2Dtypes & SLICECHECK_BIT(call.dtype)) != 0, "aclnnSliceV2 lacks the dtype");
  limit(std::ranges::all_of(steps, [](int64_t step) { return step >= 0; }), "aclnnSliceV2 takes no negative step");
  List in_order(args.begin.size);
  std::iota(in_order.begin(), in_order.end(), 0);
  const IntSpan named = if_given(args.axes).value_or(in_order);
  const Ranges ranges{span_of(args.begin), span_of(args.end), steps};
  const bool valid = region != nullptr;
  const List shape = valid ? output_shape(*region) : lenient_axes_shape(shape_of(call.tensor), ranges, named);
  return slice_into_output(call, Entry::kSliceV2, valid, shape, [&](Handle input, Handle output) {
    const Owned starts = session().ints(span_of(args.begin)), ends = session().ints(span_of(args.end)),
                axes = session().ints(named), strides = session().ints(steps);
    session().run(session().libraries().slice_v2, input, starts.get(), ends.get(), axes.get(), strides.get(), output);
  });
}

slicecheck_result slice(const slicecheck_call& call) {
  limit_slice(call);
  impl::Region region;
  const bool valid = resolve_slice(call, region).ok();
  return (call.dialect == SLICECHECK_ONNX ? slice_v2 : strided_slice)(call, valid ? &region : nullptr);
}

slicecheck_result fill_view(const slicecheck_call& call) {
  const slicecheck_fill_args& args = *call.fill;
  const Tensor target = upload_view(call);
  if (const std::optional<IntSpan> shape = if_given(args.value_shape)) {
    // All elements are equal, so one of them is stored whatever the shape.
    const size_t width = impl::width_bytes(static_cast<impl::Type>(args.value_dtype));
    std::vector element(static_cast<const uint8_t*>(args.value), static_cast<const uint8_t*>(args.value) + width);
    List strides;
    for (const int64_t size : *shape) strides.push_back(size > 1 ? 0 : 1);
    const Mirror storage = session().upload(element);
    const Owned value = session().tensor(storage, args.value_dtype, *shape, strides, 0);
    session().run(session().libraries().fill_tensor, target.handle.get(), value.get());
  } else {
    const Owned value = session().scalar(args.value, args.value_dtype);
    session().run(session().libraries().fill_scalar, target.handle.get(), value.get());
  }
  session().download(target.storage, "target");
  return kDone;
}

// Whether each axis steps over all those with smaller strides, so that no element is in the view twice.
bool axes_nest(const DLTensor& view) {
  std::vector<std::pair<int64_t, int64_t>> axes;
  for (int32_t i = 0; i < view.ndim; ++i) {
    if (view.shape[i] > 1) axes.emplace_back(view.strides[i], view.shape[i]);
  }
  std::ranges::sort(axes);
  int64_t reach = 0;
  for (const auto& [stride, size] : axes) {
    if (stride <= reach) return false;
    reach += stride * (size - 1);
  }
  return true;
}

// The vendor's conversions, and its copy into a view, may refuse what the dialect leaves unspecified.
bool is_plain_fill(const slicecheck_call& call) {
  const int32_t source = call.fill->value_dtype;
  const bool converts = call.fill->value_shape.given == 0 ? source != SLICECHECK_COMPLEX32 : source == call.dtype;
  impl::Pattern pattern;
  return converts && !is_float8(source) && impl::resolve_cann_fill(target_of(call), value_of(call), pattern).ok() &&
         element_count(shape_of(call.tensor)) > 0 && axes_nest(call.tensor);
}

slicecheck_result fill(const slicecheck_call& call) {
  const Entry entry = call.fill->value_shape.given != 0 ? Entry::kFillTensor : Entry::kFillScalar;
  if (is_float8(call.dtype)) {
    limit(on_950(), "only the 950 fills 8-bit floats");
    limit(probe(entry, call.dtype).empty(), "this toolkit does not fill this 8-bit float");
  }
  return with_kernel(entry, call.dtype, is_plain_fill(call), [&] { return fill_view(call); });
}

slicecheck_result assign(const slicecheck_call& call) {
  const slicecheck_slice_args& args = *call.slice;
  const List steps = steps_of(args);
  limit_slice(call);
  limit((kAssignDtypes & SLICECHECK_BIT(call.dtype)) != 0, "aclnnStridedSliceAssignV2 lacks the dtype");
  limit(std::ranges::all_of(args.mask_bits, std::logical_not()), "aclnnStridedSliceAssignV2 has no masks");
  limit(std::ranges::all_of(steps, [](int64_t step) { return step >= 0; }),
        "aclnnStridedSliceAssignV2 takes no negative step");
  // Its tiling copies the lists into arrays of 8, unchecked.
  limit(std::max({args.begin.size, args.end.size, args.strides.size, call.value->ndim}) <= kMostRank,
        "the rank is above 8");
  impl::Region region;
  const int32_t named = args.axes.given != 0 ? args.axes.size : call.tensor.ndim;
  const bool valid = impl::resolve_cann_assign(shape_of(call.tensor), lists_of(args), {}, region).ok() &&
                     std::ranges::equal(region.output_shape(), shape_of(*call.value)) && named > 0 &&
                     args.begin.size == named && element_count(shape_of(call.tensor)) > 0 && axes_nest(call.tensor);
  return with_kernel(Entry::kAssign, call.dtype, valid, [&] {
    const Tensor target = upload_view(call), value = upload_view(*call.value, call.dtype, call.value_offset_elements);
    const Owned begin = session().ints(span_of(args.begin)), end = session().ints(span_of(args.end)),
                strides = session().ints(steps),
                axes = args.axes.given != 0 ? session().ints(span_of(args.axes)) : nullptr;
    session().run(session().libraries().assign, target.handle.get(), value.handle.get(), begin.get(), end.get(),
                  strides.get(), axes.get());
    session().download(value.storage, "value");
    session().download(target.storage, "target");
    return kDone;
  });
}

bool has_strided_slice() { return on_950() && session().libraries().strided_slice.run != nullptr; }

// The libraries load without the kernels, which are installed separately.
void require_some_kernel() {
  std::vector entries{Entry::kFillScalar, Entry::kFillTensor, Entry::kSliceV2};
  if (has_strided_slice()) entries.push_back(Entry::kStridedSlice);
  bool any = false;
  for (const Entry entry : entries) any = probe(entry, SLICECHECK_FLOAT32).empty() || any;
  if (any) return;
  session().close();
  throw std::runtime_error(fmt::format("no operator runs a valid call. Install the toolkit's kernels for {}.\n  {}",
                                       session().soc_name(), probe(entries.front(), SLICECHECK_FLOAT32)));
}

template <slicecheck_result (*kOperation)(const slicecheck_call&)>
slicecheck_result with_verdict(const slicecheck_call* call) {
  static std::string message;
  try {
    return kOperation(*call);
  } catch (const Stop& stop) {
    if (stop.spoils_device) end_process(stop);
    message = stop.what();
    return {stop.result, message.c_str()};
  }
}

slicecheck_backend describe() {
  slicecheck_backend backend{.abi_version = SLICECHECK_ABI_VERSION, .struct_size = sizeof(slicecheck_backend)};
  static std::string error;
  try {
    backend.version = session().soc_name().c_str();
    require_some_kernel();
  } catch (const std::runtime_error& cause) {
    backend.load_error = (error = cause.what()).c_str();
    return backend;
  }
  const bool strided = has_strided_slice();
  backend.slice_dialects = strided ? set_of({SLICECHECK_TF, SLICECHECK_ONNX}) : set_of({SLICECHECK_ONNX});
  // A translation into cann is tf's with full lists. It is taken for the dtypes that tf lacks.
  backend.translated_slice_dialects = strided ? set_of({SLICECHECK_TF, SLICECHECK_CANN}) : 0;
  backend.fill_dialects = set_of({SLICECHECK_CANN});
  backend.slice = with_verdict<slice>;
  backend.fill = with_verdict<fill>;
  if (!on_950() && session().libraries().assign.run != nullptr) {  // its page says that the 950 lacks the call
    backend.assign_dialects = set_of({SLICECHECK_CANN});
    backend.assign = with_verdict<assign>;
  }
  // aclCreateTensor takes no negative stride, and each buffer is copied to the device.
  backend.limits = {.refusals = SLICECHECK_NO_NEGATIVE_STRIDES | SLICECHECK_NO_HUGE, .slow_calls = 1};
  backend.unload = [] { session().close(); };
  return backend;
}

}  // namespace
}  // namespace slicecheck::backends::cann

const slicecheck_backend* slicecheck_get_backend() {
  static const slicecheck_backend kBackend = slicecheck::backends::cann::describe();
  return &kBackend;
}
