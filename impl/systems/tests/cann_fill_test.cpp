#include <slicecheck/systems/cann_fill.h>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <future>
#include <stdexcept>

#include "impl/systems/tests/support.h"

namespace slicecheck::systems::cann {
namespace {

// The tests give the statuses as numbers, which is how CANN's users know them.
int code(FillStatus status) { return static_cast<int>(status); }

// x[::2] = 7
struct FillExample {
  int prepare_scalar(Chip chip = Chip::kAscend950) {
    return code(inplace_fill_scalar_get_workspace_size(chip, &*self, &scalar, &bytes, &executor));
  }
  int prepare_tensor() {
    return code(inplace_fill_tensor_get_workspace_size(Chip::kAscend950, &*self, &tensor, &bytes, &executor));
  }
  int run_scalar(const kernels::Pool* pool = nullptr) { return code(inplace_fill_scalar(nullptr, 0, &executor, pool)); }

  Floats x = Floats(5);
  List shape{3}, strides{2};
  int32_t number = 7;
  std::optional<kernels::Tensor> self{std::in_place, x.data(), shape, strides};
  Scalar scalar{&number, kInt32};
  kernels::ConstTensor tensor{&number, {}};
  uint64_t bytes = 99;
  Executor executor;
};

TEST_CASE_METHOD(FillExample, "a CANN fill reads a scalar in the first phase, and a tensor value in the second") {
  REQUIRE(prepare_scalar() == 0);
  CHECK(bytes == 0);
  CHECK(x == Floats(5));
  number = 8;
  REQUIRE(run_scalar() == 0);
  CHECK(x == Floats{7, 0, 7, 0, 7});

  REQUIRE(prepare_tensor() == 0);
  number = 9;
  std::vector<std::byte> workspace(bytes + 1);
  REQUIRE(without_memory([&] { return code(inplace_fill_tensor(&workspace[1], bytes, &executor)); }) == 0);
  CHECK(x == Floats{9, 0, 9, 0, 9});
}

TEST_CASE_METHOD(FillExample, "a CANN fill gives 161001 for a null argument, and 561103 for null data inside one") {
  constexpr Chip kChip = Chip::kAtlasA2;
  CHECK(code(inplace_fill_scalar_get_workspace_size(kChip, nullptr, &scalar, &bytes, &executor)) == 161001);
  CHECK(code(inplace_fill_scalar_get_workspace_size(kChip, &*self, nullptr, &bytes, &executor)) == 161001);
  CHECK(code(inplace_fill_scalar_get_workspace_size(kChip, &*self, &scalar, nullptr, &executor)) == 161001);
  CHECK(code(inplace_fill_scalar_get_workspace_size(kChip, &*self, &scalar, &bytes, nullptr)) == 161001);
  CHECK(code(inplace_fill_tensor_get_workspace_size(kChip, &*self, nullptr, &bytes, &executor)) == 161001);
  CHECK(code(inplace_fill_scalar(nullptr, 0, nullptr)) == 161001);
  scalar.data = nullptr;
  CHECK(prepare_scalar() == 561103);
  tensor = {nullptr, kInt32, {}};
  CHECK(prepare_tensor() == 561103);
  scalar.data = &number;
  self.emplace(nullptr, kFloat32, shape);
  CHECK(prepare_scalar() == 561103);
}

TEST_CASE_METHOD(FillExample, "a CANN fill checks an empty target first, and then needs no workspace") {
  const List empty{0}, rank_9(9, 0);
  self.emplace(nullptr, kFloat32, rank_9);
  CHECK(prepare_tensor() == 161002);
  CHECK_THAT(recent_error_message(), Catch::Matchers::StartsWith("cann-fill.rank"));
  self.emplace(nullptr, kFloat32, empty);
  REQUIRE(prepare_tensor() == 0);
  CHECK(bytes == 0);
  CHECK(code(inplace_fill_tensor(nullptr, 0, &executor)) == 0);
}

TEST_CASE_METHOD(FillExample, "only the 950 fills 8-bit floats, and neither chip fills complex32 or an unknown dtype") {
  for (const uint8_t float8 : {kDLFloat8_e4m3fn, kDLFloat8_e5m2, kDLFloat8_e8m0fnu, kDLOpaqueHandle}) {
    self.emplace(x.data(), DLDataType{float8, 8, 1}, shape);
    CHECK(prepare_scalar(Chip::kAscend950) == 0);
    CHECK(prepare_scalar(Chip::kAtlasA2) == 161002);
  }
  for (const Chip chip : {Chip::kAtlasA2, Chip::kAscend950}) {
    CHECK(chip_fills(chip, {kDLBfloat, 16, 1}));
    CHECK_FALSE(chip_fills(chip, {kDLComplex, 32, 1}));
    CHECK_FALSE(chip_fills(chip, {kDLFloat, 32, 4}));
    CHECK_FALSE(chip_fills(chip, {kDLFloat8_e3m4, 8, 1}));
  }
}

TEST_CASE_METHOD(FillExample, "a CANN fill refuses a null, short or overlapping workspace, and keeps its work") {
  REQUIRE(prepare_tensor() == 0);
  REQUIRE(bytes > 0);
  std::vector<std::byte> workspace(bytes);
  CHECK(code(inplace_fill_tensor(nullptr, bytes, &executor)) == 161001);
  CHECK(code(inplace_fill_tensor(workspace.data(), bytes - 1, &executor)) == 161002);
  CHECK(code(inplace_fill_tensor(x.data(), bytes, &executor)) == 161002);
  CHECK(code(inplace_fill_scalar(workspace.data(), bytes, &executor)) == 161002);  // the other fill's second phase
  CHECK(x == Floats(5));
  CHECK(code(inplace_fill_tensor(workspace.data(), bytes, &executor)) == 0);
}

TEST_CASE_METHOD(FillExample, "a CANN executor gives 561101 unless it holds work that has not run") {
  CHECK(run_scalar() == 561101);
  REQUIRE(prepare_scalar() == 0);
  CHECK(without_memory([&] { return prepare_scalar(); }) == 561101);
  CHECK(run_scalar() == 561101);  // the failed first phase dropped the earlier work

  REQUIRE(prepare_scalar() == 0);
  std::future<int> other_thread = std::async(std::launch::async, [&] { return run_scalar(); });
  const int first = run_scalar(), second = other_thread.get();
  CHECK(std::min(first, second) == 0);
  CHECK(std::max(first, second) == 561101);
}

TEST_CASE_METHOD(FillExample,
                 "a CANN fill uses the caller's pool without allocating, and gives 361001 if that throws") {
  x.resize(kManyElements);
  shape[0] = kManyElements;
  self.emplace(x.data(), shape);
  int64_t tasks = 0;
  kernels::Pool pool = counting_pool(tasks);
  REQUIRE(prepare_scalar() == 0);
  CHECK(without_memory([&] { return run_scalar(&pool); }) == 0);
  CHECK(tasks > 1);
  CHECK((x == Floats(kManyElements, 7)));

  REQUIRE(prepare_scalar() == 0);
  pool.run = nullptr;
  CHECK(run_scalar(&pool) == 161002);
  pool.run = [](void*, int64_t, void (*)(void*, int64_t), void*) { throw std::runtime_error("no thread"); };
  CHECK(run_scalar(&pool) == 361001);
}

}  // namespace
}  // namespace slicecheck::systems::cann
