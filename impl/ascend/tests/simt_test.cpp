// The 950's SIMT threads and their division.
#include <catch2/catch_test_macros.hpp>
#include <limits>

#include "impl/ascend/tests/faults.h"

#if __NPU_ARCH__ == 3510
namespace slicecheck::ascend_sim {
namespace {

using namespace AscendC;

void count_thread(uint8_t* counts) { ++counts[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x]; }
void copy_byte(uint8_t* to, const uint8_t* from) { *to = *from; }

TEST_CASE("each SIMT thread of each core runs once") {
  Bench bench;
  bench.run(2, [](Core& k) { asc_vf_call<count_thread>(dim3(3, 2), k.y.GetPhyAddr(0)); });
  std::vector<uint8_t> expected(12, 0xef);
  expected.push_back(0xee);
  CHECK(bench.first_bytes(13) == expected);
  CHECK(broken_rule([](Core& k) { asc_vf_call<count_thread>(dim3(2049), k.y.GetPhyAddr(0)); }) == "range");
}

TEST_CASE("SIMT threads can read the unified buffer, and cannot write to it") {
  const auto copy = [](bool in) {
    return broken_rule([=](Core& k) {
      auto* local = reinterpret_cast<uint8_t*>(k.filled(32, 1).GetPhyAddr());  // NOLINT(performance-no-int-to-ptr)
      uint8_t* global = k.y.GetPhyAddr(0);
      Simt::VF_CALL<copy_byte>(dim3(1), in ? local : global, in ? global : local);
    });
  };
  CHECK(copy(false) == "none");
  CHECK(copy(true) == "not-simulated");
}

TEST_CASE("a local tensor's elements can be named with parentheses") {
  Bench bench;
  bench.run(1, [](Core& k) {
    const LocalTensor<uint8_t> local = k.filled(32);
    local(1) = __umulhi(0x80000000, 14);
    local(2) = local(1);
    k.show(local, cce::dim3(4).x);
  });
  CHECK(bench.first_bytes(4) == std::vector<uint8_t>{0, 7, 7, 0});
  CHECK(broken_rule([](Core& k) { k.filled(32)(32) = 1; }) == "bounds");
  CHECK(broken_rule([](Core& k) { k.y.SetValue(0, k.buffer(32)(0)); }) == "undefined");
}

template <class T>
void check_quotients() {
  constexpr T kMost = std::numeric_limits<T>::max() / 2;
  for (const T divisor : {T{1}, T{2}, T{3}, T{7}, T{641}, T{65536}, kMost / 2 + 2, kMost}) {
    T magic = 0, shift = 0;
    GetUintDivMagicAndShift(magic, shift, divisor);
    for (const T dividend : {T{0}, divisor - 1, divisor, T{1000003}, kMost - 1, kMost})
      CHECK(Simt::UintDiv(dividend, magic, shift) == dividend / divisor);
  }
}

TEST_CASE("UintDiv is exact up to the greatest signed number") {
  Bench().run(1, [](Core& /*k*/) {
    check_quotients<uint32_t>();
    check_quotients<uint64_t>();
  });
}

}  // namespace
}  // namespace slicecheck::ascend_sim
#endif
