// The installed library's calls against the reference. This also shows that its headers and the harness's go together.
#include <slicecheck/backend.h>
#include <slicecheck/kernels.h>

#include <catch2/catch_test_macros.hpp>

#include "harness/backends/support.h"
#include "harness/casefile/case_json.h"
#include "harness/execute/judge.h"
#include "harness/generate/generator.h"
#include "reference/reference.h"

namespace slicecheck::backends {
namespace {

slicecheck_result result_of(sck_status status) { return status.code == SCK_OK ? kDone : rejected(status.message); }

template <class Index>
slicecheck_result slice_by(const slicecheck_call& call, const Index& index) {
  kernels::Shape shape;
  if (const auto status = kernels::slice_shape(shape_of(call.tensor), index, shape); !status.ok())
    return result_of(status);
  void* output = make_output(call, shape);
  return output != nullptr ? result_of(kernels::slice(call.tensor, index, {output, call.tensor.dtype, shape}))
                           : kNoOutput;
}

// Calls run(the library's form of the call's index).
template <class Run>
slicecheck_result with_index(const slicecheck_call& call, Run run) {
  const slicecheck_slice_args& args = *call.slice;
  if (args.index_bits == 32) return unsupported("the lists are int64");
  for (const slicecheck_list& list : {args.axes, args.strides}) {
    if (list.given != 0 && list.size == 0) return unsupported("an empty list counts as left out");
  }
  const IntSpan begin = span_of(args.begin), end = span_of(args.end), steps = span_of(args.strides);
  if (call.dialect == SLICECHECK_ONNX) return run(kernels::OnnxIndex{begin, end, span_of(args.axes), steps});
  if (call.dialect == SLICECHECK_TF) {
    std::array<int32_t, 5> masks{};
    std::ranges::copy(args.mask_bits, masks.begin());
    if (!std::ranges::equal(masks, args.mask_bits)) return unsupported("the masks are int32");
    return run(kernels::TfIndex{begin, end, steps, masks[0], masks[1], masks[2], masks[3], masks[4]});
  }
  std::vector<kernels::Item> items;
  for (const slicecheck_item& item : index_of(call))
    items.push_back({item.kind, item.has_begin == 0, item.has_end == 0, item.begin, item.end, item.step});
  return run(items);
}

slicecheck_result slice(const slicecheck_call& call) {
  return with_index(call, [&](const auto& index) { return slice_by(call, index); });
}

slicecheck_result assign(const slicecheck_call& call) {
  if (call.value == nullptr) return unsupported("the value is a tensor");
  return with_index(call, [&](const auto& index) {
    const kernels::Status status = kernels::assign(call.tensor, index, *call.value);
    return status.code == SCK_BAD_OUTPUT ? unsupported("the target's strides are nested") : result_of(status);
  });
}

slicecheck_result gradient(const slicecheck_call& call) {
  DLTensor output = call.tensor;
  output.data = make_output(call, shape_of(output));
  if (output.data == nullptr) return kNoOutput;
  return with_index(call, [&](const auto& index) { return result_of(kernels::gradient(*call.value, index, output)); });
}

DLDataType dlpack_type(int32_t dtype) {
  AbiCall abi;
  return abi.prepare({.dtype = static_cast<Dtype>(dtype), .shape = {0}}, {}, nullptr, nullptr).tensor.dtype;
}

slicecheck_result fill(const slicecheck_call& call) {
  if (call.fill->value_shape.given != 0) return unsupported("the value is a scalar");
  return result_of(sck_fill_scalar(&call.tensor, call.fill->value, dlpack_type(call.fill->value_dtype), nullptr));
}

TEST_CASE("the library's calls agree with the reference on generated cases") {
  const slicecheck_backend backend{.slice_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY) |
                                                     SLICECHECK_BIT(SLICECHECK_ONNX) | SLICECHECK_BIT(SLICECHECK_TF),
                                   .fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
                                   .slice = [](const slicecheck_call* call) { return slice(*call); },
                                   .fill = [](const slicecheck_call* call) { return fill(*call); },
                                   .assign_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY) | SLICECHECK_BIT(SLICECHECK_TF),
                                   .gradient_dialects = SLICECHECK_BIT(SLICECHECK_TF),
                                   .assign = [](const slicecheck_call* call) { return assign(*call); },
                                   .gradient = [](const slicecheck_call* call) { return gradient(*call); }};
  Heartbeat heartbeat;
  Judge judge(backend, heartbeat);
  const Generator generator({}, {capabilities_of(backend)});
  std::array<std::array<int, 2>, kDialectCount> passes{};  // invalid, valid
  std::array<int, kOpCount> valid_passes{};
  for (uint64_t index = 0; index < 50'000; ++index) {
    const Case c = generator.draw(1, index);
    const Ruling ruling = reference::resolve(c.call);
    if (has_slice(c.call.op) && !reference::has_dtype(c.call.dialect, c.call.dtype)) continue;  // it takes them all
    const Outcome outcome = judge.check(c, ruling, index % 2 == 0 ? GuardSide::kBack : GuardSide::kFront);
    if (is_finding(outcome.verdict)) FAIL(name(outcome.verdict) << ": " << case_text(c));
    passes[ordinal(c.call.dialect)][ruling.valid() ? 1 : 0] += outcome.verdict == Verdict::kPass && !outcome.translated;
    valid_passes[ordinal(c.call.op)] += outcome.verdict == Verdict::kPass && ruling.valid();
  }
  for (const Op op : {Op::kAssign, Op::kGradient}) CHECK(valid_passes[ordinal(op)] > 1000);
  for (const Dialect dialect : {Dialect::kNumpy, Dialect::kOnnx, Dialect::kTf, Dialect::kTorch}) {
    CAPTURE(name(dialect));
    CHECK(passes[ordinal(dialect)][0] > 100);
    CHECK(passes[ordinal(dialect)][1] > 1000);
  }
}

}  // namespace
}  // namespace slicecheck::backends
