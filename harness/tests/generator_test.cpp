// The generator, the spellers, the shrinker and the input data.
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

#include "harness/generate/geometry.h"
#include "harness/generate/property.h"
#include "harness/generate/speller.h"
#include "harness/generate/translate.h"
#include "harness/tests/in_process.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

TEST_CASE("a case depends on its seed and its index, and on nothing else") {
  const Generator first, second;
  const Case c = first.draw(7, 100);
  CHECK(second.draw(7, 99) != c);
  CHECK(second.draw(8, 100) != c);
  CHECK(second.draw(7, 100) == c);
}

TEST_CASE("at every rank, at least 70% of valid slices select something") {
  const Generator generator;
  std::array<int, 9> valid{}, non_empty{};
  for (uint64_t index = 0; index < 50000; ++index) {
    const Call call = generator.draw(1, index).call;
    const Ruling ruling = reference::resolve(call);
    if (call.op != Op::kSlice || !ruling.valid()) continue;
    ++valid.at(call.shape.size());
    non_empty.at(call.shape.size()) += reference::element_count(output_shape(ruling.selection)) > 0 ? 1 : 0;
  }
  for (size_t rank = 0; rank < valid.size(); ++rank) {
    CAPTURE(rank);
    CHECK(valid[rank] > 100);
    CHECK(non_empty[rank] >= valid[rank] * 7 / 10);
  }
}

TEST_CASE("cases stay inside their scope, and an empty scope is refused") {
  const Scope scope{Op::kFill, DialectSet().set(ordinal(Dialect::kCann)).set(ordinal(Dialect::kTf)),
                    DtypeSet().set(ordinal(Dtype::kInt16))};
  const Generator generator(scope);
  for (uint64_t index = 0; index < 1000; ++index) REQUIRE(scope.holds(generator.draw(1, index).call));
  CHECK_THROWS_AS(Generator({Op::kFill, DialectSet().set(ordinal(Dialect::kTf))}), std::invalid_argument);
}

TEST_CASE("every spelling of a selection means that selection") {
  for (size_t dialect = 0; dialect < kDialectCount; ++dialect) {
    int checked = 0;
    for (uint64_t index = 0; index < 4000; ++index) {
      Rng rng(dialect, index);
      Call call{.dialect = static_cast<Dialect>(dialect)};
      const Selection selection = draw_selection(rng, call);
      if (!spell(selection, call, index % 4 == 0 ? nullptr : &rng)) continue;
      const Ruling ruling = reference::resolve(call);
      if (ruling.rule.label == "acl.shrink-all" || ruling.rule.label == "cann.output-rank") continue;
      // acl drops leading 1s from the shape, and keeps the elements.
      const bool same = ruling.valid() && (call.dialect == Dialect::kAcl
                                               ? take(call.shape, selection) == take(call.shape, ruling.selection)
                                               : same_output(selection, ruling.selection));
      if (!same) FAIL(case_text({call}) << " " << ruling.rule.label);
      ++checked;
    }
    CHECK(checked > 2500);
  }
}

TEST_CASE("a translation is given only where it is exact") {
  const auto can_say = [](const Item& item, Dialect dialect) {
    const Call call{.shape = {2, 3}, .slice = {.index = {item}}};
    return translate(call, reference::resolve(call), dialect).has_value();
  };
  CHECK(can_say({.step = -1}, Dialect::kOnnx));
  CHECK_FALSE(can_say({.step = -1}, Dialect::kTorch));
  CHECK_FALSE(can_say({.kind = Item::Kind::kPick, .begin = 0}, Dialect::kOnnx));
  CHECK(can_say({.end = 2}, Dialect::kAcl));
  CHECK_FALSE(can_say({.end = 1}, Dialect::kAcl));  // the leading 1 would go

  Call fill{.op = Op::kFill,
            .dialect = Dialect::kCann,
            .dtype = Dtype::kFloat16,
            .shape = {2},
            .fill = {Dtype::kFloat64, encode(Dtype::kFloat64, {7})}};
  CHECK(translate(fill, reference::resolve(fill), Dialect::kTorch));
  fill.fill.value = encode(Dtype::kFloat64, {70000});  // infinity in cann, an error in torch
  CHECK_FALSE(translate(fill, reference::resolve(fill), Dialect::kTorch));
}

TEST_CASE("every shrinking step is simpler, keeps the validity, and can be saved") {
  const Generator generator;
  size_t steps = 0;
  for (uint64_t index = 0; index < 300; ++index) {
    const Case c = generator.draw(3, index);
    const Validity validity = reference::resolve(c.call).validity;
    for (const Case& step : smaller(c)) {
      const bool good = complexity(step) < complexity(c) && reference::resolve(step.call).validity == validity &&
                        case_from_json(case_to_json(step)) == step;
      if (!good) FAIL(case_text(c) << " -> " << case_text(step));
      ++steps;
    }
  }
  CHECK(steps > 3000);
}

TEST_CASE("a fault that needs a backward step of 2 on the last axis shrinks to three elements") {
  const auto fails = [](const Case& c) {
    const Selection selection = reference::resolve(c.call).selection;
    return !selection.empty() && selection.back().step <= -2 && selection.back().count >= 2;
  };
  const Generator generator({Op::kSlice});
  for (uint64_t index = 0, shrunk = 0; shrunk < 100; ++index) {
    const Case c = generator.draw(4, index);
    // These two cannot walk back to 0, or only under a disputed rule.
    if (!fails(c) || c.call.dialect == Dialect::kCldnn || c.call.dialect == Dialect::kOpenvino) continue;
    const Case least = rc::shrinkable::findLocalMin(rc::shrinkable::shrinkRecur(c, shrinks_of), fails).first;
    INFO(case_text(c) << " -> " << case_text(least));
    CHECK(least.call.shape == Ints{3});
    CHECK_FALSE(least.call.view);
    ++shrunk;
  }
}

Bytes data_of(Dtype dtype, int64_t elements, uint64_t seed, int data_pattern, InputData& data) {
  const Case c{{.dtype = dtype, .shape = {elements}}, {seed}};
  const uint8_t* bytes = data.buffer(c, inputs_of(c.call), data_pattern);
  return {bytes, bytes + elements * width_bytes(dtype)};
}

TEST_CASE("over all data patterns, no two elements look alike, even in bool") {
  constexpr int64_t kElements = 1500;
  for (const Dtype dtype : {Dtype::kBool, Dtype::kUint8, Dtype::kFloat16, Dtype::kComplex128}) {
    InputData data;
    std::vector<Bytes> looks(kElements);
    for (int data_pattern = 0; data_pattern < InputData::data_pattern_count({{.dtype = dtype}}, kElements);
         ++data_pattern) {
      const Bytes bytes = data_of(dtype, kElements, 0, data_pattern, data);
      for (size_t i = 0; i < bytes.size(); ++i) looks[i / width_bytes(dtype)].push_back(bytes[i]);
      if (dtype == Dtype::kBool) CHECK(std::ranges::max(bytes) == 1);
    }
    CHECK(std::set(looks.begin(), looks.end()).size() == kElements);
  }
}

TEST_CASE("the first few floats hold a signalling NaN, -0.0 and a subnormal") {
  InputData data;
  std::array<uint32_t, 7> bits{};
  std::memcpy(bits.data(), data_of(Dtype::kFloat32, 7, 0, 0, data).data(), sizeof bits);
  CHECK((bits[0] >> 22U == 0x1fe && bits[0] != 0x7f800000));
  CHECK(bits[3] == 0x80000000);
  CHECK(std::fpclassify(std::bit_cast<float>(bits[6])) == FP_SUBNORMAL);
}

TEST_CASE("a seed is a starting point in the same data, also where that wraps round") {
  InputData data;
  const Bytes whole = data_of(Dtype::kUint8, 600000, 0, 0, data);
  for (const int64_t seed : {1, 262100, 524270}) {
    CHECK(data_of(Dtype::kUint8, 100, seed, 0, data) == Bytes(whole.begin() + seed, whole.begin() + seed + 100));
  }
  const Bytes complement = data_of(Dtype::kUint8, 600000, 0, 1, data);
  CHECK(std::ranges::equal(whole, complement, [](uint8_t a, uint8_t b) { return (a ^ b) == 0xff; }));
}

TEST_CASE("generated slices select the values that real tensors hold") {
  const Generator generator({Op::kSlice, DialectSet().set(), DtypeSet().set(ordinal(Dtype::kFloat32))});
  std::set<uint32_t> unseen{0, 0x3f800000, 0xbf800000, 0xff800000, 0x7f7fffff, 0x7fc00000};
  bool all_zeros = false;
  InputData data;
  for (uint64_t index = 0; index < 500; ++index) {
    const Case c = generator.draw(1, index);
    const reference::Layout layout = input_layout(c.call);
    std::vector<uint32_t> bits(buffer_elements(layout));
    if (bits.size() < 8) continue;
    std::memcpy(bits.data(), data.buffer(c, inputs_of(c.call), 0), bits.size() * 4);
    for (const uint32_t element : bits) unseen.erase(element);
    all_zeros |= std::ranges::max(bits) == 0;
  }
  CHECK(unseen.empty());
  CHECK(all_zeros);
}

TEST_CASE("no smaller case comes under a disputed rule that its case does not") {
  const Generator generator({Op::kSlice, DialectSet().set(ordinal(Dialect::kOnnx))});
  for (uint64_t index = kOpeningCases; index < kOpeningCases + 300; ++index) {
    const Case c = generator.draw(1, index);
    if (reference::resolve(c.call).disputed) continue;
    for (const Case& other : smaller(c)) REQUIRE_FALSE(reference::resolve(other.call).disputed);
  }
}

// Saved cases name only a seed, so these values are part of the file format.
TEST_CASE("seeded data is fixed, whatever was asked for before") {
  InputData data;
  uint64_t hash = 0;
  for (const uint64_t seed : {uint64_t{0}, uint64_t{255}, UINT64_MAX, uint64_t{5}}) {
    for (size_t dtype = 0; dtype < kDtypeCount; ++dtype) {
      InputData fresh;
      const Bytes bytes = data_of(static_cast<Dtype>(dtype), 100, seed, 0, data);
      CHECK(bytes == data_of(static_cast<Dtype>(dtype), 100, seed, 0, fresh));
      for (const uint8_t byte : bytes) hash = mix(hash + byte);
    }
  }
  CHECK(hash == 0x844f90085319063f);
}

}  // namespace
}  // namespace slicecheck
