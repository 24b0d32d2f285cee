// Prepared calls against the calls that plan each time.
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <memory>

#include "impl/api/tests/support.h"

namespace slicecheck::kernels {
namespace {

TEST_CASE("a slice or an assignment is prepared with no data, and runs at any address, from a copy") {
  const List shape{40, 30, 3}, sliced{39, 15, 3}, begin{1, -1}, end{40, -31}, steps{1, -2};
  const Tensor whole(nullptr, opaque(2), shape), part(nullptr, opaque(2), sliced);
  const auto check = [&](const auto& index) {
    auto first = std::make_unique<std::array<Prepared, 2>>();
    REQUIRE((*first)[0].prepare_slice(whole, index, part).ok());
    REQUIRE((*first)[1].prepare_assign(whole, index, part).ok());
    const auto [slicing, assigning] = *first;
    first.reset();
    for (const int64_t offset : {0, 7}) {
      const Bytes input = numbered(offset + int64_t{40} * 30 * 3 * 2);
      Bytes output(offset + int64_t{39} * 15 * 3 * 2), expected = output, target(input.size()), assigned = target;
      REQUIRE(slice({&input[offset], opaque(2), shape}, index, {&expected[offset], opaque(2), sliced}).ok());
      slicing.run(&input[offset], &output[offset]);
      CHECK((output == expected));
      REQUIRE(assign({&assigned[offset], opaque(2), shape}, index, {&output[offset], opaque(2), sliced}).ok());
      assigning.run(&output[offset], &target[offset]);
      CHECK((target == assigned));
    }
  };
  check(std::array{range(1, {}), range({}, {}, -2)});
  check(OnnxIndex{.starts = begin, .ends = end, .steps = steps});
  check(TfIndex{begin, end, steps});
}

TEST_CASE("a prepared fill keeps its value, and leaves the gaps alone") {
  const List shape{2}, strides{2};
  std::array<float, 3> target{};
  Prepared filling;
  REQUIRE(filling.prepare_fill({target.data(), shape, strides}, 3).ok());
  CHECK(target == std::array<float, 3>{});
  filling.run(nullptr, target.data());
  CHECK(target == std::array<float, 3>{3, 0, 3});

  float element = 5;
  REQUIRE(filling.prepare_fill_bytes({target.data(), shape}, std::as_bytes(std::span(&element, 1))).ok());
  element = 6;
  filling.run(nullptr, target.data());
  CHECK(target == std::array<float, 3>{5, 5, 3});
}

TEST_CASE("a prepared call keeps a copy of its pool, and uses it only when it runs") {
  const List shape{1 << 22};
  const Bytes input = numbered(shape[0]);
  Bytes output(input.size());
  int64_t tasks = 0;
  auto pool = std::make_unique<Pool>(counting_pool(tasks));
  Prepared reversing;
  REQUIRE(reversing.prepare_slice({input.data(), shape}, {range({}, {}, -1)}, {output.data(), shape}, pool.get()).ok());
  pool.reset();
  CHECK(tasks == 0);
  reversing.run(input.data(), output.data());
  CHECK(tasks == 4);
  CHECK((output == Bytes(input.rbegin(), input.rend())));
}

TEST_CASE("preparing rejects what a call does, and then leaves the earlier call as it was") {
  const List shape{4}, pair{2}, none{0}, still{0};
  const Bytes input = numbered(4);
  Bytes output(2);
  const ConstTensor from(input.data(), shape);
  const Tensor to(output.data(), pair);
  Prepared prepared;
  prepared.run(nullptr, nullptr);
  REQUIRE(prepared.prepare_slice(from, {range(1, 3)}, to).ok());
  CHECK(prepared.prepare_slice(from, {pick(4)}, to).code == SCK_BAD_INDEX);
  CHECK(prepared.prepare_slice(from, {range(1, 4)}, to).code == SCK_BAD_OUTPUT);
  CHECK(prepared.prepare_slice(from, {range(1, 3)}, {output.data(), pair, still}).code == SCK_BAD_OUTPUT);
  CHECK(prepared.prepare_assign(to, {kAll}, from).code == SCK_BAD_VALUE);
  CHECK(prepared.prepare_fill(to, 300).code == SCK_BAD_VALUE);
  CHECK(sck_prepare_fill_bytes(&to.dlpack(), input.data(), 1, nullptr, nullptr).code == SCK_BAD_OUTPUT);
  prepared.run(input.data(), output.data());
  CHECK(output == Bytes{input[1], input[2]});

  REQUIRE(prepared.prepare_slice(from, {range(1, 1)}, {output.data(), none}).ok());
  prepared.run(nullptr, nullptr);
  REQUIRE(prepared.prepare_fill({output.data(), none}, 1).ok());
  prepared.run(nullptr, nullptr);
}

}  // namespace
}  // namespace slicecheck::kernels
