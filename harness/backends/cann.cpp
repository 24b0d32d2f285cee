// The vendor's own slice and fill operators, on an Ascend device.
//
// The caller has to make the output, so its shape comes from the kernel library's front ends. A call that those reject
// still goes to the vendor, with an output shaped like the input, so that its own checks are on trial.
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/backends/cann/session.h"
#include "harness/backends/planning.h"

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

Tensor upload_view(const slicecheck_call& call) {
  const Hull hull = hull_of(call.tensor);
  const int64_t offset = call.offset_elements, lead_bytes = offset * (call.tensor.dtype.bits / 8);
  Tensor tensor{session().upload({hull.begin - lead_bytes, hull.bytes + lead_bytes})};
  tensor.handle = session().tensor(tensor.storage, call.dtype, shape_of(call.tensor), strides_of(call.tensor), offset);
  return tensor;
}

Tensor upload_dense(void* host, int32_t dtype, IntSpan shape) {
  const int64_t elements = element_count(shape);
  List strides(shape.size(), 1);
  for (size_t axis = shape.size(); elements > 0 && axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  const size_t bytes = elements * impl::width_bytes(static_cast<impl::Type>(dtype));
  Tensor tensor{session().upload({static_cast<uint8_t*>(host), bytes})};
  tensor.handle = session().tensor(tensor.storage, dtype, shape, strides, 0);
  return tensor;
}

// Calls run(input, output). `region` is null if the call looks invalid.
template <class Run>
slicecheck_result slice_into_output(const slicecheck_call& call, const impl::Region* region, Run run) {
  const IntSpan shape = region != nullptr ? region->output_shape() : shape_of(call.tensor);
  limit(std::ssize(shape) <= kMostRank, "the rank is above 8");
  void* host = make_output(call, shape);
  if (host == nullptr) return kNoOutput;
  const Tensor input = upload_view(call), output = upload_dense(host, call.dtype, shape);
  run(input.handle.get(), output.handle.get());
  session().download(input.storage, "input");
  session().download(output.storage, "output");
  return kDone;
}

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
  return slice_into_output(call, region, [&](Handle input, Handle output) {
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
  return slice_into_output(call, region, [&](Handle input, Handle output) {
    const Owned starts = session().ints(span_of(args.begin)), ends = session().ints(span_of(args.end)),
                axes = session().ints(if_given(args.axes).value_or(in_order)), strides = session().ints(steps);
    session().run(session().libraries().slice_v2, input, starts.get(), ends.get(), axes.get(), strides.get(), output);
  });
}

slicecheck_result slice(const slicecheck_call& call) {
  limit_slice(call);
  impl::Region region;
  const bool valid = resolve_slice(call, region).ok();
  return (call.dialect == SLICECHECK_ONNX ? slice_v2 : strided_slice)(call, valid ? &region : nullptr);
}

slicecheck_result fill(const slicecheck_call& call) {
  const slicecheck_fill_args& args = *call.fill;
  limit(on_950() || (kFloat8Dtypes & SLICECHECK_BIT(call.dtype)) == 0, "only the 950 fills 8-bit floats");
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
  } catch (const std::runtime_error& cause) {
    backend.load_error = (error = cause.what()).c_str();
    return backend;
  }
  const bool strided = on_950() && session().libraries().strided_slice.run != nullptr;
  backend.slice_dialects = strided ? set_of({SLICECHECK_TF, SLICECHECK_ONNX}) : set_of({SLICECHECK_ONNX});
  // A translation into cann is tf's with full lists. It is taken for the dtypes that tf lacks.
  backend.translated_slice_dialects = strided ? set_of({SLICECHECK_TF, SLICECHECK_CANN}) : 0;
  backend.fill_dialects = set_of({SLICECHECK_CANN});
  backend.slice = with_verdict<slice>;
  backend.fill = with_verdict<fill>;
  backend.limits = {.refusals = SLICECHECK_NO_NEGATIVE_STRIDES, .slow_calls = 1};  // aclCreateTensor takes none
  backend.unload = [] { session().close(); };
  return backend;
}

}  // namespace
}  // namespace slicecheck::backends::cann

const slicecheck_backend* slicecheck_get_backend() {
  static const slicecheck_backend kBackend = slicecheck::backends::cann::describe();
  return &kBackend;
}
