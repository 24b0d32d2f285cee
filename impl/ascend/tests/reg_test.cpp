// What the 950's Reg:: calls compute, and which of their accesses are faults.
#include <catch2/catch_test_macros.hpp>

#include "impl/ascend/tests/faults.h"

#if __NPU_ARCH__ == 3510
namespace slicecheck::ascend_sim {
namespace {

using namespace AscendC;
using Bytes = std::vector<uint8_t>;

template <class T>
T* pointer(const LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.GetPhyAddr());  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
Reg::MaskReg first(uint32_t lanes) {
  return Reg::UpdateMask<T>(lanes);
}

// A buffer that holds 0, 1, 2 and so on.
LocalTensor<uint8_t> counting(Core& k, uint32_t bytes) {
  const auto local = k.buffer(bytes);
  DataCopy(local, k.x, bytes);
  PipeBarrier<PIPE_ALL>();
  return local;
}

TEST_CASE("UpdateMask counts down by a register's lanes") {
  uint32_t left = 70;
  Reg::UpdateMask<int32_t>(left);
  CHECK(left == 6);
  Reg::UpdateMask<int32_t>(left);
  CHECK(left == 0);
}

TEST_CASE("registers compute in integers, and lanes outside the mask become 0") {
  Bench bench;
  bench.run(1, [](Core& k) {
    const auto out = k.filled<int32_t>(32, 0x63636363);
    Reg::RegTensor<int32_t> a, b;
    Reg::MaskReg all = Reg::CreateMask<int32_t>(), negative;
    Reg::Arange(a, -3);
    Reg::Muls(a, a, 5, all);  // -15 -10 -5 0 5 10
    Reg::Duplicate(b, 2);
    Reg::Div(a, a, b, all);  // -7 -5 -2 0 2 5
    Reg::Compares<int32_t, CMPMODE::LT>(negative, a, 0, all);
    Reg::Sub(b, b, a, all);  // 9 7 4 2 0 -3
    Reg::Select(a, b, a, negative);
    Reg::Adds(a, a, 10, first<int32_t>(5));
    Reg::StoreAlign<int32_t, Reg::StoreDist::DIST_PACK4_B32>(pointer(out), a, first<int32_t>(6));
    k.show(out, 7);
  });
  CHECK(bench.first_bytes(7) == Bytes{19, 17, 14, 10, 12, 0, 99});
}

TEST_CASE("Reg::Gather widens bytes, and a packed store narrows them") {
  const auto reverse = [](uint32_t lanes) {
    return [=](Core& k) {
      const auto in = counting(k, 32), out = k.buffer(32);
      Reg::RegTensor<uint16_t> indices, data;
      Reg::Arange<uint16_t, Reg::IndexOrder::DECREASE_ORDER>(indices, -125);
      Reg::Gather(data, pointer(in), indices, Reg::CreateMask<uint16_t>());
      Reg::StoreAlign<uint16_t, Reg::StoreDist::DIST_PACK_B16>(pointer(out), data, first<uint8_t>(2 * lanes));
      k.show(out, lanes);
    };
  };
  Bench bench;
  bench.run(1, reverse(3));
  CHECK(bench.first_bytes(3) == Bytes{2, 1, 0});
  CHECK(broken_rule(reverse(4)) == "undefined");
}

TEST_CASE("unaligned stores keep their last part of a block until StoreUnAlignPost") {
  const auto rows = [](bool post) {
    return [=](Core& k) {
      const auto in = counting(k, 256), out = k.buffer(96);
      uint8_t *from = pointer(in) + 3, *to = pointer(out);
      Reg::RegTensor<uint8_t> data;
      Reg::UnalignReg loads, stores;
      Reg::LoadUnAlignPre(loads, from);
      for (int row = 0; row < 7; ++row) {
        Reg::LoadUnAlign(data, loads, from, 30);
        Reg::StoreUnAlign(to, data, stores, 11);
      }
      if (post) Reg::StoreUnAlignPost(to, stores, 0);
      k.show(out, 77);
    };
  };
  Bench bench;
  bench.run(1, rows(true));
  for (int i = 0; i < 77; ++i) CHECK(bench.y[i] == 3 + i / 11 * 30 + i % 11);
  CHECK(broken_rule(rows(false)) == "undefined");
}

TEST_CASE("a load races only in the lanes that are used") {
  const auto copy = [](uint32_t lanes) {
    return [=](Core& k) {
      const auto in = counting(k, 256), out = k.buffer(256);
      DataCopy(in[64], k.x, 32);
      Reg::RegTensor<uint8_t> data;
      Reg::LoadAlign(data, pointer(in), Reg::CreateAddrReg<uint8_t>(2, 16));
      Reg::StoreAlign(pointer(out), data, first<uint8_t>(lanes));
    };
  };
  CHECK(broken_rule(copy(32)) == "none");
  CHECK(broken_rule(copy(33)) == "race");
}

TEST_CASE("a store must be aligned, and its lanes inside the buffer") {
  const auto store = [](int offset, uint32_t lanes) {
    return broken_rule([=](Core& k) {
      const auto out = k.buffer(64);
      k.buffer(256);
      Reg::StoreAlign(pointer(out) + offset, Reg::RegTensor<uint8_t>(), first<uint8_t>(lanes));
    });
  };
  CHECK(store(32, 32) == "none");
  CHECK(store(32, 33) == "bounds");
  CHECK(store(16, 1) == "alignment");
  CHECK(store(4096, 0) == "none");
}

}  // namespace
}  // namespace slicecheck::ascend_sim
#endif
