// Laws that hold for any correct kernel. Each backend is compared only with itself.
#include <rapidcheck.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "harness/execute/abi_call.h"
#include "harness/generate/rng.h"
#include "harness/tests/in_process.h"

namespace slicecheck {
namespace {

struct Tensor {
  Dtype dtype;
  Ints shape;
  Bytes bytes;  // with one spare byte, so that an empty tensor has an address
  bool operator==(const Tensor&) const = default;
};

Tensor zeros(Dtype dtype, const Ints& shape) {
  return {dtype, shape, Bytes(reference::element_count(shape) * width_bytes(dtype) + 1)};
}

int64_t between(int64_t low, int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

Tensor any_tensor() {
  Ints shape(between(1, 3));
  for (int64_t& size : shape) size = between(1, 4);
  shape.back() = between(1, 150);
  Tensor tensor = zeros(
      *rc::gen::element(Dtype::kUint8, Dtype::kFloat16, Dtype::kInt32, Dtype::kFloat64, Dtype::kComplex128), shape);
  for (size_t i = 0; i + 1 < tensor.bytes.size(); ++i) tensor.bytes[i] = static_cast<uint8_t>(mix(i));
  return tensor;
}

// For each axis, `count` elements from `start`, `step` apart, all inside.
Selection any_ranges(const Ints& shape) {
  Selection ranges;
  for (const int64_t size : shape) {
    const int64_t step = between(1, 4), low = between(0, (size - 1) / 3),
                  count = between(1, (size - 1 - low) / step + 1);
    ranges.push_back(between(0, 1) == 0 ? Cut::range(low, step, count)
                                        : Cut::range(low + (count - 1) * step, -step, count));
  }
  return ranges;
}

Tensor slice(const slicecheck_backend& backend, Tensor input, const Selection& ranges) {
  Call call{.dtype = input.dtype, .shape = input.shape};
  for (const Cut& cut : ranges) {
    const int64_t end = cut.start + cut.count * cut.step;
    call.slice.index.push_back(
        {.begin = cut.start, .end = end < 0 ? std::nullopt : std::optional(end), .step = cut.step});
  }
  Tensor output{};
  AbiCall holder;
  slicecheck_call& abi = holder.prepare(call, inputs_of(call), input.bytes.data(), nullptr);
  abi.host = &output;
  abi.make_output = [](const slicecheck_call* self, int32_t dtype, int32_t rank, const int64_t* shape) -> void* {
    return (*static_cast<Tensor*>(self->host) = zeros(static_cast<Dtype>(dtype), {shape, shape + rank})).bytes.data();
  };
  RC_ASSERT(backend.slice(&abi).status == SLICECHECK_DONE);
  return output;
}

Tensor filled(const slicecheck_backend& backend, Tensor target, uint8_t value) {
  const Call call{.op = Op::kFill,
                  .dialect = Dialect::kTorch,
                  .dtype = target.dtype,
                  .shape = target.shape,
                  .fill = {Dtype::kInt64, {value}}};
  AbiCall holder;
  RC_ASSERT(backend.fill(&holder.prepare(call, inputs_of(call), target.bytes.data(), nullptr)).status ==
            SLICECHECK_DONE);
  return target;
}

TEST_CASE("a slice of a slice is one slice") {
  const Loaded loaded(GENERATE("reference", "simd"));
  const auto law = [&] {
    const Tensor x = any_tensor();
    const Selection first = any_ranges(x.shape);
    const Tensor y = slice(loaded.backend, x, first);
    const Selection second = any_ranges(y.shape);
    Selection both;
    for (size_t i = 0; i < first.size(); ++i) {
      both.push_back(Cut::range(first[i].start + second[i].start * first[i].step, first[i].step * second[i].step,
                                second[i].count));
    }
    RC_ASSERT(slice(loaded.backend, y, second) == slice(loaded.backend, x, both));
  };
  CHECK(rc::check(law));
}

TEST_CASE("reversing twice changes nothing") {
  const Loaded loaded(GENERATE("reference", "simd"));
  CHECK(rc::check([&] {
    const Tensor x = any_tensor();
    Selection reverse;
    for (const int64_t size : x.shape)
      reverse.push_back(between(0, 2) == 0 ? Cut::whole(size) : Cut::range(size - 1, -1, size));
    RC_ASSERT(slice(loaded.backend, slice(loaded.backend, x, reverse), reverse) == x);
  }));
}

TEST_CASE("filling and then slicing is slicing and then filling") {
  const Loaded loaded(GENERATE("reference", "simd"));
  CHECK(rc::check([&](uint8_t value) {
    const Tensor x = any_tensor();
    const Selection ranges = any_ranges(x.shape);
    RC_ASSERT(slice(loaded.backend, filled(loaded.backend, x, value), ranges) ==
              filled(loaded.backend, slice(loaded.backend, x, ranges), value));
  }));
}

}  // namespace
}  // namespace slicecheck
