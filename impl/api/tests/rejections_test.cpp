#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <functional>
#include <limits>

#include "impl/api/tests/support.h"

namespace slicecheck::kernels {
namespace {

// Valid calls on int16: the slice x[1:3] of a 4 by 6 input, and fills of its output. A test changes one thing.
struct Calls {
  Calls() = default;
  Calls(const Calls&) = delete;

  sck_status slice() const { return sck_numpy_slice(&input, &index, &output, &pool); }
  sck_status fill_bytes() const { return sck_fill_bytes(&output, &value, 2, &pool); }
  sck_status fill_scalar() const { return sck_fill_scalar(&output, &value, dtype_of<int64_t>(), &pool); }

  Bytes memory = numbered(200);
  List input_shape{4, 6}, input_strides{6, 1}, output_shape{2, 6}, output_strides{6, 1};
  DLTensor input{memory.data(), {kDLCPU, 0}, 2, dtype_of<int16_t>(), input_shape.data(), input_strides.data(), 0};
  DLTensor output{&memory[100], {kDLCPU, 0}, 2, dtype_of<int16_t>(), output_shape.data(), output_strides.data(), 0};
  std::vector<Item> items{range(1, 3)};
  sck_numpy_index index{items.data(), 1};
  int64_t value = 7;
  Pool pool = kFreshThreads;
};

void check_accepted(sck_status status) {
  CHECK(status.code == SCK_OK);
  CHECK(std::string(status.message).empty());
}

void check_rejected(sck_status status, sck_code code, const std::string& words) {
  CHECK(status.code == code);
  CHECK_THAT(status.message, Catch::Matchers::ContainsSubstring(words));
}

using Call = sck_status (Calls::*)() const;
using Change = std::function<void(Calls&)>;

// The call succeeds after `control`. After `fault` it is rejected, and writes nothing.
void check_pair(Call call, const Change& control, const Change& fault, sck_code code, const std::string& words) {
  CAPTURE(words);
  Calls good, bad;
  control(good);
  check_accepted((good.*call)());
  fault(bad);
  check_rejected((bad.*call)(), code, words);
  CHECK(bad.memory == numbered(200));
}

void check_fault(Call call, const Change& fault, sck_code code, const std::string& words) {
  check_pair(call, [](Calls&) {}, fault, code, words);
}

TEST_CASE("a malformed tensor is rejected as an input, as an output and as a target") {
  static std::array<int64_t, 81> ones;
  ones.fill(1);
  const std::vector<std::pair<std::string, std::function<void(DLTensor&)>>> faults{
      {"host memory", [](DLTensor& t) { t.device.device_type = kDLCUDA; }},
      {"one lane", [](DLTensor& t) { t.dtype.lanes = 2; }},
      {"one lane", [](DLTensor& t) { t.dtype.lanes = 0; }},
      {"bits", [](DLTensor& t) { t.dtype.bits = 0; }},
      {"bits", [](DLTensor& t) { t.dtype.bits = 4; }},
      {"bits", [](DLTensor& t) { t.dtype.bits = 24; }},
      {"rank is negative", [](DLTensor& t) { t.ndim = -1; }},
      {"rank is above", [](DLTensor& t) { t.ndim = 81, t.shape = t.strides = ones.data(); }},
      {"shape is null", [](DLTensor& t) { t.shape = nullptr; }},
      {"side is negative", [](DLTensor& t) { t.shape[1] = -6; }},
      {"data is null", [](DLTensor& t) { t.data = nullptr; }},
      {"overflow", [](DLTensor& t) { t.shape[0] = t.shape[1] = int64_t{1} << 32, t.strides = nullptr; }},
      {"overflow", [](DLTensor& t) { t.shape[1] = int64_t{1} << 61, t.strides[1] = 0; }},
      {"overflow", [](DLTensor& t) { t.strides[0] = INT64_MAX; }},
      {"overflow", [](DLTensor& t) { t.strides[0] = INT64_MIN; }},
      {"overflow", [](DLTensor& t) { t.strides[1] = int64_t{1} << 60; }},
      {"address space", [](DLTensor& t) { t.strides[0] = -(int64_t{1} << 57); }},
      {"address space", [](DLTensor& t) { t.byte_offset = UINT64_MAX - 1; }}};
  for (const auto& fault : faults) {
    check_fault(&Calls::slice, [&](Calls& c) { fault.second(c.input); }, SCK_BAD_INPUT, fault.first);
    for (const Call call : {&Calls::slice, &Calls::fill_bytes, &Calls::fill_scalar})
      check_fault(call, [&](Calls& c) { fault.second(c.output); }, SCK_BAD_OUTPUT, fault.first);
  }
}

TEST_CASE("pinned host memory and null strides are taken") {
  Calls calls;
  calls.input.device.device_type = kDLCUDAHost;
  calls.output.device.device_type = kDLROCMHost;
  calls.input.strides = calls.output.strides = nullptr;
  check_accepted(calls.slice());
  CHECK(Bytes(&calls.memory[100], &calls.memory[124]) == Bytes(&calls.memory[12], &calls.memory[36]));
}

TEST_CASE("the rank of an input or a target stops at 16, and strides are one for each side") {
  float x = 0, y = 0;
  Shape shape;
  const List most(16, 1), too_many(17, 1);
  check_accepted(slice_shape(most, {kAll}, shape));
  check_rejected(slice_shape(too_many, {kAll}, shape), SCK_BAD_INPUT, "above 16");
  check_rejected(slice_shape(List{-1}, {kAll}, shape), SCK_BAD_INPUT, "negative");
  check_accepted(slice({&x, most}, {kAll}, {&y, most}));
  check_rejected(slice({&x, too_many}, {kAll}, {&y, too_many}), SCK_BAD_INPUT, "above 16");
  check_accepted(fill({&x, most, most}, 1));
  check_rejected(fill({&x, too_many}, 1), SCK_BAD_OUTPUT, "above 16");
  check_rejected(fill({&x, most, List{1}}, 1), SCK_BAD_OUTPUT, "one for each side");
}

TEST_CASE("a null argument is rejected, except for the pool") {
  const Calls c;
  const sck_ints sides{c.input_shape.data(), 2};
  sck_shape shape;
  check_accepted(sck_numpy_shape(sides, &c.index, &shape));
  check_rejected(sck_numpy_shape({nullptr, 2}, &c.index, &shape), SCK_BAD_INPUT, "null");
  check_rejected(sck_numpy_shape(sides, nullptr, &shape), SCK_BAD_INDEX, "null");
  check_rejected(sck_numpy_shape(sides, &c.index, nullptr), SCK_BAD_OUTPUT, "null");
  check_accepted(sck_numpy_slice(&c.input, &c.index, &c.output, nullptr));
  check_rejected(sck_numpy_slice(nullptr, &c.index, &c.output, nullptr), SCK_BAD_INPUT, "null");
  check_rejected(sck_numpy_slice(&c.input, nullptr, &c.output, nullptr), SCK_BAD_INDEX, "null");
  check_rejected(sck_numpy_slice(&c.input, &c.index, nullptr, nullptr), SCK_BAD_OUTPUT, "null");
  check_accepted(sck_fill_bytes(&c.output, &c.value, 2, nullptr));
  check_rejected(sck_fill_bytes(nullptr, &c.value, 2, nullptr), SCK_BAD_OUTPUT, "null");
  check_rejected(sck_fill_bytes(&c.output, nullptr, 2, nullptr), SCK_BAD_VALUE, "null");
  check_rejected(sck_fill_scalar(&c.output, nullptr, c.output.dtype, nullptr), SCK_BAD_VALUE, "null");
}

TEST_CASE("a malformed NumPy index is rejected") {
  check_fault(&Calls::slice, [](Calls& c) { c.index.items = nullptr; }, SCK_BAD_INDEX, "null");
  check_fault(&Calls::slice, [](Calls& c) { c.items[0].kind = 4; }, SCK_BAD_INDEX, "kind");
  check_fault(&Calls::slice, [](Calls& c) { c.items[0].kind = -1; }, SCK_BAD_INDEX, "kind");
  check_fault(&Calls::slice, [](Calls& c) { c.items[0].step = 0; }, SCK_BAD_INDEX, "numpy.zero-step");
  Shape shape;
  check_accepted(slice_shape({}, std::vector(64, kNewAxis), shape));
  check_rejected(slice_shape({}, std::vector(65, kNewAxis), shape), SCK_BAD_INDEX, "64");
}

template <class Index>
void check_lists(sck_status (*shape_of)(sck_ints, const Index*, sck_shape*),
                 const std::vector<sck_ints Index::*>& lists) {
  const List ones{1, 1};
  const sck_ints sides{ones.data(), 2};
  sck_shape shape;
  Index good{};
  for (const auto list : lists) good.*list = {ones.data(), 1};
  check_accepted(shape_of(sides, &good, &shape));
  for (const auto list : lists) {
    Index bad = good;
    bad.*list = {nullptr, 1};
    check_rejected(shape_of(sides, &bad, &shape), SCK_BAD_INDEX, "null");
    bad.*list = sides;
    check_rejected(shape_of(sides, &bad, &shape), SCK_BAD_INDEX, "differ in length");
  }
}

TEST_CASE("each ONNX and TensorFlow list is rejected if it is null or of another length") {
  using Onnx = sck_onnx_index;
  check_lists<Onnx>(sck_onnx_shape, {&Onnx::starts, &Onnx::ends, &Onnx::axes, &Onnx::steps});
  check_lists<sck_tf_index>(sck_tf_shape, {&sck_tf_index::begin, &sck_tf_index::end, &sck_tf_index::strides});
}

TEST_CASE("an output of another shape or dtype is rejected") {
  check_fault(&Calls::slice, [](Calls& c) { c.output_shape[1] = 5; }, SCK_BAD_OUTPUT, "shape");
  check_fault(&Calls::slice, [](Calls& c) { c.output_shape[0] = 0; }, SCK_BAD_OUTPUT, "shape");
  check_fault(&Calls::slice, [](Calls& c) { c.output.ndim = 1; }, SCK_BAD_OUTPUT, "shape");
  check_fault(&Calls::slice, [](Calls& c) { c.output.dtype.code = kDLUInt; }, SCK_BAD_OUTPUT, "dtype");
  check_fault(&Calls::slice, [](Calls& c) { c.output.dtype.bits = 8; }, SCK_BAD_OUTPUT, "dtype");
}

TEST_CASE("an output whose elements share memory is rejected") {
  const auto strides = [](int64_t outer, int64_t inner) {
    return [=](Calls& c) { c.output_strides[0] = outer, c.output_strides[1] = inner; };
  };
  check_pair(&Calls::slice, strides(6, 1), strides(5, 1), SCK_BAD_OUTPUT, "share memory");
  check_pair(&Calls::slice, strides(-6, 1), strides(-5, 1), SCK_BAD_OUTPUT, "share memory");
  check_pair(&Calls::slice, strides(1, 2), strides(1, 1), SCK_BAD_OUTPUT, "share memory");
  check_pair(&Calls::slice, strides(1, 2), strides(0, 2), SCK_BAD_OUTPUT, "share memory");
  check_pair(&Calls::slice, strides(1, 2), strides(1, 0), SCK_BAD_OUTPUT, "share memory");
}

TEST_CASE("an output may touch what is read, but not overlap it by a byte") {
  // The input starts at byte 50, so bytes [62, 86) are read. The output has 24.
  for (const Item item : {range(1, 3), range(2, 0, -1)}) {
    const auto output_at = [=](int64_t byte) {
      return [=](Calls& c) { c.items[0] = item, c.input.byte_offset = 50, c.output.data = &c.memory[byte]; };
    };
    check_pair(&Calls::slice, output_at(86), output_at(85), SCK_OVERLAP, "overlaps");
    check_pair(&Calls::slice, output_at(38), output_at(39), SCK_OVERLAP, "overlaps");
  }
}

TEST_CASE("a fill's value must suit the target") {
  const auto value = [](int64_t number) { return [=](Calls& c) { c.value = number; }; };
  check_pair(&Calls::fill_scalar, value(32767), value(32768), SCK_BAD_VALUE, "torch-fill.fit");
  check_fault(&Calls::fill_bytes, [](Calls& c) { c.output.dtype.bits = 8; }, SCK_BAD_VALUE, "as wide");
  check_fault(&Calls::fill_scalar, [](Calls& c) { c.output.dtype.code = kDLOpaqueHandle; }, SCK_BAD_OUTPUT, "bytes");
  const Calls c;
  check_accepted(sck_fill_scalar(&c.output, &c.value, {kDLInt, 8, 1}, nullptr));
  for (const DLDataType dtype : {DLDataType{kDLInt, 8, 2}, DLDataType{kDLInt, 4, 1}, DLDataType{kDLFloat, 8, 1}})
    check_rejected(sck_fill_scalar(&c.output, &c.value, dtype, nullptr), SCK_BAD_VALUE, "dtype");
  check_rejected(fill(c.output, std::numeric_limits<double>::quiet_NaN()), SCK_BAD_VALUE, "torch-fill.fit");
}

TEST_CASE("a pool needs a worker and a way to run, even in a call too small to use it") {
  for (const Call call : {&Calls::slice, &Calls::fill_bytes, &Calls::fill_scalar}) {
    check_pair(
        call, [](Calls& c) { c.pool.workers = 1; }, [](Calls& c) { c.pool.workers = 0; }, SCK_BAD_POOL, "worker");
    check_fault(call, [](Calls& c) { c.pool.run = nullptr; }, SCK_BAD_POOL, "null");
  }
}

}  // namespace
}  // namespace slicecheck::kernels
