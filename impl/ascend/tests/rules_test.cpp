// Each kernel here takes a switch. With it off the kernel is right, and as near the limit as it can be. With it on, the
// kernel breaks one rule and no other.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <source_location>
#include <string>

#include "impl/ascend/tests/bench.h"

namespace slicecheck::ascend_sim {
namespace {

using namespace AscendC;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using enum HardEvent;

using Switched = void (*)(Core& k, uint16_t wrong);

struct RuleCheck {
  Rule rule;
  int cores = 1;  // the last is the one at fault

  // The message must start with the rule and `call`, and hold `words`.
  void operator()(const std::string& call, const std::string& words, Switched kernel,
                  std::source_location site = std::source_location::current()) const {
    INFO("the kernel at line " << site.line());
    Bench bench;
    CHECK_NOTHROW(bench.run(cores, [&](Core& k) { kernel(k, 0); }));
    try {
      bench.run(cores, [&](Core& k) { kernel(k, 1); });
      FAIL_CHECK("no fault was reported");
    } catch (const Fault& fault) {
      CHECK(name(fault.rule()) == name(rule));
      CHECK_THAT(fault.what(), StartsWith(std::string(name(rule)) + ": " + call) && ContainsSubstring(words) &&
                                   ContainsSubstring("on core " + std::to_string(cores - 1) + ":"));
    }
  }
};

DataCopyExtParams rows(uint32_t count, uint32_t bytes, uint32_t src_gap = 0, uint32_t dst_gap = 0) {
  return {static_cast<uint16_t>(count), bytes, src_gap, dst_gap, 0};
}

TEST_CASE("a parameter outside its range is reported" ON_CHIP) {
  const RuleCheck check{Rule::kRange};
  check("DataCopyPad (rules_test.cpp:", "blockCount is 4096, outside 0 to 4095",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.buffer(131072), k.x, rows(4095 + wrong, 1), {}); });
  check("DataCopy", "blockCount is 4096",
        [](Core& k, uint16_t wrong) { DataCopy(k.buffer(131072), k.x, DataCopyParams(4095 + wrong, 1, 0, 0)); });
  check("DataCopyPad", "blockLen is 2097152",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.y, k.buffer(32), rows(0, 2097151 + wrong)); });
  check("DataCopyPad", "no multiple of the element's 2 bytes",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.buffer<half>(32), k.input<half>(), rows(1, 4 + wrong), {}); });
  check("DataCopyPad", "rsv", [](Core& k, uint16_t wrong) { DataCopyPad(k.buffer(32), k.x, {1, 1, 0, 0, wrong}, {}); });
  check("DataCopyPad", "leftPadding is 9", [](Core& k, uint16_t wrong) {
    DataCopyPad(k.buffer<float>(96), k.input<float>(), rows(1, 4), {true, static_cast<uint8_t>(8 + wrong), 0, 0});
  });
  check("DataCopyPad", "rightPadding is 33", [](Core& k, uint16_t wrong) {
    DataCopyPad(k.buffer(96), k.x, rows(1, 4), {true, 0, static_cast<uint8_t>(32 + wrong), 0});
  });
  check("DataCopyPad", "paddingValue", [](Core& k, uint16_t wrong) {
    DataCopyPad(k.buffer<int64_t>(32), k.input<int64_t>(), rows(1, 8), {true, 1, 0, wrong});
  });
  check("SetFlag", "event id is 8", [](Core& /*k*/, uint16_t wrong) {
    SetFlag<S_V>(7 + wrong);
    WaitFlag<S_V>(7);
  });
  check("PipeBarrier", "PIPE_S",
        [](Core& /*k*/, uint16_t wrong) { wrong ? PipeBarrier<PIPE_S>() : PipeBarrier<PIPE_V>(); });
  check("Gather", "shares memory with the source", [](Core& k, uint16_t wrong) {
    const auto data = k.filled<float>(64);
    Gather(data[wrong ? 0 : 8], data, k.filled<uint32_t>(32), 0, 8);
  });
  check("Adds", "overlaps", [](Core& k, uint16_t wrong) {
    const auto data = k.filled<int32_t>(128);
    Adds(data[8 * wrong], data, 1, 16);
  });
  check("Cast", "CAST_NONE", [](Core& k, uint16_t wrong) {
    Cast(k.buffer<half>(64), k.filled(32), wrong ? RoundMode::CAST_RINT : RoundMode::CAST_NONE, 32);
  });
#if __NPU_ARCH__ == 2201
  check("Gather", "count is 16384", [](Core& k, uint16_t wrong) {
    Gather(k.buffer<float>(65536), k.filled<float>(32), k.filled<uint32_t>(65536), 0, 16383 + wrong);
  });
  check("Duplicate", "count is -1", [](Core& k, uint16_t wrong) { Duplicate(k.buffer<float>(32), 0.F, -wrong); });
#else
  check("Duplicate", "count is 0", [](Core& k, uint16_t wrong) { Duplicate(k.buffer<float>(32), 0.F, 1 - wrong); });
  check("Gather", "offset is 65536", [](Core& k, uint16_t wrong) {
    Gather(k.buffer(32), k.filled(65568), k.filled<uint32_t>(32, 65535 + wrong), 0, 1);
  });
  check("DataCopyPad", "srcStride is -9",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.buffer(64), k.x[32], {2, 8, -8 - wrong, 0, 0}, {}); });
  check("DataCopyPad", "dstStride is -1",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.y, k.filled(64), {2, 8, 0, -wrong, 0}); });
  check("DataCopyPad", "dstStride is 65536",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.buffer(32), k.x, rows(1, 8, 0, 65535 + wrong), {}); });
  check("DataCopy", "loopSize is 0", [](Core& k, uint16_t wrong) {
    NdDmaDci();
    DataCopy<uint8_t, 1>(k.buffer(32), k.x, {{{1}, {1}, {1U - wrong}}, 0});
  });
  check("DataCopy", "loopDstStride is 1048576", [](Core& k, uint16_t wrong) {
    NdDmaDci();
    DataCopy<uint8_t, 1>(k.buffer(32), k.x, {{{1}, {1048575U + wrong}, {1}}, 0});
  });
  check("DataCopy", "axis 1 lands inside axis 0", [](Core& k, uint16_t wrong) {
    NdDmaDci();
    DataCopy<uint8_t, 2>(k.buffer(32), k.x, {{{1, 8}, {2, 8U - 3 * wrong}, {4, 2}}, 0});
  });
  check("SetLoopModePara", "size is 2097152", [](Core& /*k*/, uint16_t wrong) {
    SetLoopModePara({2097151U + wrong, 1, 0, 0, 0, 0}, DataCopyMVType::OUT_TO_UB);
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
  });
  check("DataCopyPad", "rows overlap in the unified buffer", [](Core& k, uint16_t wrong) {
    SetLoopModePara({2, 1, 64, 64U - 32 * wrong, 0, 0}, DataCopyMVType::OUT_TO_UB);
    DataCopyPad(k.buffer(256), k.x, rows(1, 64), {});
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
  });
  check("DataCopyPad", "rows overlap in global memory", [](Core& k, uint16_t wrong) {
    SetLoopModePara({2, 1, 0, 8U - wrong, 0, 0}, DataCopyMVType::UB_TO_OUT);
    DataCopyPad(k.y, k.filled(64), rows(2, 8, 0, 100));
    ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
  });
#endif
}

TEST_CASE("an unaligned address is reported" ON_CHIP) {
  const RuleCheck check{Rule::kAlignment};
  check("DataCopyPad", "the destination starts at byte 33",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.buffer(96)[32 + wrong], k.x[1], rows(1, 3), {}); });
  check("DataCopy", "the source starts at byte 16",
        [](Core& k, uint16_t wrong) { DataCopy(k.y, k.filled(96)[16 * wrong], 32); });
  check("Duplicate", "the destination", [](Core& k, uint16_t wrong) { Duplicate(k.buffer<float>(64)[wrong], 0.F, 1); });
  check("DataCopy", "global address is 1 past a multiple of 4", [](Core& k, uint16_t wrong) {
    k.x_address += 4 + wrong;
    DataCopy(k.buffer<float>(32), k.input<float>(), 8);
  });
  check("Gather", "the offset table", [](Core& k, uint16_t wrong) {
    Gather(k.buffer<float>(32), k.filled<float>(32), k.filled<uint32_t>(64)[wrong], 0, 1);
  });
  check("Gather", "an offset is no multiple", [](Core& k, uint16_t wrong) {
    Gather(k.buffer<float>(32), k.filled<float>(32), k.filled<uint32_t>(32, 4 + 2 * wrong), 0, 1);
  });
  check("Gather", "the base", [](Core& k, uint16_t wrong) {
    Gather(k.buffer<half>(32), k.filled<half>(32), k.filled<uint32_t>(32), 2 + wrong, 1);
  });
#if __NPU_ARCH__ == 3510
  check("SetLoopModePara", "stride in the unified buffer is 33", [](Core& /*k*/, uint16_t wrong) {
    SetLoopModePara({2, 1, 32U + wrong, 7, 0, 0}, DataCopyMVType::UB_TO_OUT);
    ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
  });
  RuleCheck{Rule::kLoopAlignment}("DataCopyPad", "past a multiple of 32", [](Core& k, uint16_t wrong) {
    SetLoopModePara({2, 1, 7, 32, 0, 0}, DataCopyMVType::OUT_TO_UB);
    DataCopyPad(k.buffer(64), k.x[32 + wrong], rows(1, 3), {});
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
  });
#endif
}

TEST_CASE("an overfull buffer or queue is reported" ON_CHIP) {
  const RuleCheck check{Rule::kOverfull};
  check("InitBuffer", "the unified buffer has " + std::to_string(kChip.buffer_bytes), [](Core& k, uint16_t wrong) {
    TQue<TPosition::VECIN, 1> queue;
    k.pipe.InitBuffer(queue, 2, kChip.buffer_bytes / 2 + wrong);
  });
  check("InitBuffer", "only 64 buffers", [](Core& k, uint16_t wrong) {
    for (int i = 0; i < 64 + wrong; ++i) k.buffer(32);
  });
  check("InitBuffer", "have 9 buffers", [](Core& k, uint16_t wrong) {
    TQue<TPosition::VECIN, 1> first, second;
    TQue<TPosition::VECOUT, 1> elsewhere;
    k.pipe.InitBuffer(first, 4, 32);
    k.pipe.InitBuffer(elsewhere, 8, 32);
    k.pipe.InitBuffer(second, 4 + wrong, 32);
  });
  check("EnQue", "depth of 2", [](Core& k, uint16_t wrong) {
    TQue<TPosition::VECIN, 2> queue;
    k.pipe.InitBuffer(queue, 3, 32);
    for (int i = 0; i < 2 + wrong; ++i) queue.EnQue(queue.AllocTensor<float>());
    for (int i = 0; i < 2; ++i) queue.DeQue<float>();
  });
}

TEST_CASE("an access out of bounds is reported" ON_CHIP) {
  const RuleCheck check{Rule::kBounds};
  check("DataCopyPad", "reads 9 bytes from byte 131064 of an input of 131072",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.buffer(32), k.x[kGlobalBytes - 8], rows(1, 8 + wrong), {}); });
  check("DataCopy", "from byte -1 of an input",
        [](Core& k, uint16_t wrong) { DataCopy(k.buffer(32), k.x[-uint64_t{wrong}], 32); });
  check("DataCopyPad", "of an output",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.y, k.filled(64), rows(2, 1, 0, kGlobalBytes - 2 + wrong)); });
  check("DataCopy", "writes to an input",
        [](Core& k, uint16_t wrong) { DataCopy(wrong ? k.x : k.y, k.filled(32), 32); });
  check("DataCopy", "has no buffer",
        [](Core& k, uint16_t wrong) { DataCopy(k.buffer(32), wrong ? GlobalTensor<uint8_t>() : k.x, 32); });
  check("DataCopyPad", "bytes 0 to 95 of a local buffer of 64", [](Core& k, uint16_t wrong) {
    const auto local = k.buffer(64);
    k.buffer(64);  // the unified buffer has room
    DataCopyPad(local, k.x, rows(2 + wrong, 1), {});
  });
  check("DataCopy", "the source needs", [](Core& k, uint16_t wrong) { DataCopy(k.y, k.filled(32), 32 + 32 * wrong); });
  check("Duplicate", "the destination needs",
        [](Core& k, uint16_t wrong) { Duplicate(k.buffer<float>(32), 0.F, 8 + wrong); });
  check("Gather", "the source needs", [](Core& k, uint16_t wrong) {
    Gather(k.buffer<float>(32), k.filled<float>(32), k.filled<uint32_t>(32, 24), 4 + 4 * wrong, 1);
  });
  check("SetValue", "local buffer", [](Core& k, uint16_t wrong) { k.buffer(32).SetValue(31 + wrong, 0); });
  check("GetValue", "an input", [](Core& k, uint16_t wrong) { k.x.GetValue(kGlobalBytes - 1 + wrong); });
}

TEST_CASE("undefined bytes are reported where they reach the output, or steer the kernel" ON_CHIP) {
  const RuleCheck check{Rule::kUndefined};
  check("DataCopyPad", "never written", [](Core& k, uint16_t wrong) {
    const auto local = k.buffer<float>(32);
    Duplicate(local, 1.F, 3);
    k.show(local, 12 + wrong);
  });
  check("DataCopyPad", "filler", [](Core& k, uint16_t wrong) {
    const auto local = k.filled(32);
    DataCopyPad(local, k.x, rows(1, 5), {});
    k.show(local, 5 + wrong);
  });
  check("DataCopyPad", "filler", [](Core& k, uint16_t wrong) {
    const auto local = k.buffer(32);
    DataCopyPad(local, k.x, rows(1, 5), {wrong == 0, 3, 0, 9});
    k.show(local, 8);
  });
  check("DataCopyPad", "filler", [](Core& k, uint16_t wrong) {  // through every kind of vector call
    const auto local = k.buffer(32), narrow = k.buffer(32);
    const auto wide = k.buffer<half>(64), gathered = k.buffer<half>(32), moved = k.buffer<half>(32);
    const auto offsets = k.filled<uint32_t>(32, 8 + 2 * wrong);
    DataCopyPad(local, k.x, rows(1, 5), {});
    PipeBarrier<PIPE_ALL>();
    Cast(wide, local, RoundMode::CAST_NONE, 32);
    PipeBarrier<PIPE_V>();
    Gather(gathered, wide, offsets, 0, 1);
    PipeBarrier<PIPE_V>();
    Adds(gathered, gathered, half{1}, 1);
    PipeBarrier<PIPE_V>();
    DataCopy(moved, gathered, 16);
    PipeBarrier<PIPE_V>();
    Cast(narrow, moved, RoundMode::CAST_NONE, 16);
    k.show(narrow, 1);
  });
  check("Gather", "takes an offset", [](Core& k, uint16_t wrong) {
    const auto offsets = k.buffer<uint32_t>(32);
    offsets.SetValue(0, 0);
    Gather(k.buffer<float>(32), k.filled<float>(32), offsets, 0, 1 + wrong);
  });
  check("GetValue", "never written", [](Core& k, uint16_t wrong) {
    const auto local = k.buffer(32);
    local.SetValue(0, 1);
    local.GetValue(wrong);
  });
  const Switched relies_on_core_0 = [](Core& k, uint16_t wrong) {
    const auto local = GetBlockIdx() == 1 && wrong ? k.buffer(32) : k.filled(32);
    DataCopy(k.y[32 * GetBlockIdx()], local, 32);
  };
  RuleCheck{Rule::kUndefined, 2}("DataCopy", "never written", relies_on_core_0);
}

template <pipe_t kPipe>
void access(Core& k, const LocalTensor<uint8_t>& local, bool writes) {
  if (kPipe == PIPE_S) writes ? local.SetValue(0, 1) : void(local.GetValue(0));
  if (kPipe == PIPE_MTE2) DataCopy(local, k.x, 32);
  if (kPipe == PIPE_MTE3) DataCopy(k.y, local, 32);
  const auto words = local.ReinterpretCast<int32_t>();
  if (kPipe == PIPE_V) writes ? Duplicate(words, 1, 8) : Adds(k.buffer<int32_t>(32), words, 1, 8);
}

// The first pipe writes if it can, and the second writes if the first cannot or it must.
template <HardEvent kEvent, pipe_t kFirst, pipe_t kSecond>
void check_flag(const std::string& flag) {
  RuleCheck{Rule::kRace}("", "with no " + flag + " flag", [](Core& k, uint16_t wrong) {
    const auto local = k.filled(32);
    access<kFirst>(k, local, true);
    if (!wrong) sync<kEvent>();
    access<kSecond>(k, local, kFirst == PIPE_MTE3);
  });
}

TEST_CASE("each of the twelve flags is missed where two pipes share a buffer" ON_CHIP) {
  check_flag<S_V, PIPE_S, PIPE_V>("S_V");
  check_flag<S_MTE2, PIPE_S, PIPE_MTE2>("S_MTE2");
  check_flag<S_MTE3, PIPE_S, PIPE_MTE3>("S_MTE3");
  check_flag<V_S, PIPE_V, PIPE_S>("V_S");
  check_flag<V_MTE2, PIPE_V, PIPE_MTE2>("V_MTE2");
  check_flag<V_MTE3, PIPE_V, PIPE_MTE3>("V_MTE3");
  check_flag<MTE2_S, PIPE_MTE2, PIPE_S>("MTE2_S");
  check_flag<MTE2_V, PIPE_MTE2, PIPE_V>("MTE2_V");
  check_flag<MTE2_MTE3, PIPE_MTE2, PIPE_MTE3>("MTE2_MTE3");
  check_flag<MTE3_S, PIPE_MTE3, PIPE_S>("MTE3_S");
  check_flag<MTE3_V, PIPE_MTE3, PIPE_V>("MTE3_V");
  check_flag<MTE3_MTE2, PIPE_MTE3, PIPE_MTE2>("MTE3_MTE2");
}

template <class Queue>
void copy_through(Core& k) {
  Queue queue;
  k.pipe.InitBuffer(queue, 2, 32);
  for (int tile = 0; tile < 5; ++tile) {
    auto local = queue.template AllocTensor<uint8_t>();
    DataCopy(local, k.x[32 * tile], 32);
    queue.EnQue(local);
    local = queue.template DeQue<uint8_t>();
    DataCopy(k.y[32 * tile], local, 32);
    queue.FreeTensor(local);
  }
}

TEST_CASE("a race is reported with both calls and the flag or barrier that is missing" ON_CHIP) {
  const RuleCheck check{Rule::kRace};
  check("DataCopy", "reads what DataCopy (rules_test.cpp:", [](Core& k, uint16_t wrong) {
    wrong ? copy_through<TQue<TPosition::VECIN, 1>>(k)
          : copy_through<TQueBind<TPosition::VECIN, TPosition::VECOUT, 1>>(k);
  });
  check("DataCopy", "no MTE2_MTE3", [](Core& k, uint16_t wrong) {  // the flag is set too early
    const auto local = k.filled(32);
    if (wrong) SetFlag<MTE2_MTE3>(0);
    DataCopy(local, k.x, 32);
    if (!wrong) SetFlag<MTE2_MTE3>(0);
    WaitFlag<MTE2_MTE3>(0);
    DataCopy(k.y, local, 32);
  });
  check("DataCopy", "no MTE2_MTE3", [](Core& k, uint16_t wrong) {  // flags chain, but only in order
    const auto local = k.buffer(32);
    DataCopy(local, k.x, 32);
    if (wrong) sync<V_MTE3>();
    sync<MTE2_V>();
    if (!wrong) sync<V_MTE3>();
    DataCopy(k.y, local, 32);
  });
  check("DataCopy", "no MTE2_MTE3", [](Core& k, uint16_t wrong) {  // a wait of the scalar pipe holds back all calls
    const auto local = k.buffer(32);
    DataCopy(local, k.x, 32);
    wrong ? sync<MTE2_V>() : sync<MTE2_S>();
    DataCopy(k.y, local, 32);
  });
  check("DataCopy", "no PipeBarrier<PIPE_MTE2>", [](Core& k, uint16_t wrong) {
    const auto local = k.buffer(32);
    DataCopy(local, k.x, 32);
    wrong ? PipeBarrier<PIPE_V>() : PipeBarrier<PIPE_MTE2>();
    DataCopy(local, k.x, 32);
  });
  check("DataCopyPad", "no PipeBarrier<PIPE_MTE3>", [](Core& k, uint16_t wrong) {
    const auto local = k.filled(64);
    DataCopyPad(k.y[4], local, rows(2, 4, 0, 4));  // the next copy goes between these rows
    DataCopyPad(k.y[8], local, rows(1, 4));
    if (!wrong) PipeBarrier<PIPE_MTE3>();
    DataCopyPad(k.y[15], local, rows(1, 4));
  });
  check("DataCopy", "writes to global memory, with no MTE3_MTE2", [](Core& k, uint16_t wrong) {
    DataCopy(k.y, k.filled(32), 32);
    if (!wrong) sync<MTE3_MTE2>();
    DataCopy(k.buffer(32), k.y, 32);
  });
  check("Gather", "no MTE2_V", [](Core& k, uint16_t wrong) {  // only the blocks that it takes from count
    const auto source = k.filled<float>(96);
    const auto offsets = k.filled<uint32_t>(32);
    offsets.SetValue(1, wrong ? 32 : 64);
    sync<S_V>();
    DataCopy(source[8], k.input<float>(), 8);
    Gather(k.buffer<float>(32), source, offsets, 0, 2);
  });
}

void dependent_vector_calls(Core& k, uint16_t no_barrier) {
  const auto local = k.buffer<float>(32);
  Duplicate(local, 1.F, 8);
  if (!no_barrier) PipeBarrier<PIPE_V>();
  Muls(local, local, 2.F, 8);
}

TEST_CASE("dependent vector calls need a barrier unless the chip or the compiler orders them" ON_CHIP) {
  if (kChip.arch == kAtlasA2.arch) {
    RuleCheck{Rule::kRace}("Muls", "no PipeBarrier<PIPE_V>", dependent_vector_calls);
  } else {
    CHECK_NOTHROW(Bench().run(1, [](Core& k) { dependent_vector_calls(k, 1); }));
  }
  Chip chip = kChip;
  chip.auto_sync = true;
  CHECK_NOTHROW(Bench(chip).run(1, [](Core& k) {
    dependent_vector_calls(k, 1);
    const auto local = k.buffer(32);
    DataCopy(local, k.x, 32);
    local.SetValue(0, local.GetValue(1));
    DataCopy(k.y, local, 32);
  }));
  CHECK_THROWS_AS(Bench(chip).run(1, copy_through<TQue<TPosition::VECIN, 1>>), Fault);
}

TEST_CASE("a wait that would hang is reported" ON_CHIP) {
  const RuleCheck check{Rule::kHang};
  check("WaitFlag", "flag 1 of MTE2_V has not been set", [](Core& /*k*/, uint16_t wrong) {
    SetFlag<MTE2_V>(0);
    WaitFlag<MTE2_V>(wrong);
  });
  check("WaitFlag", "V_MTE2", [](Core& /*k*/, uint16_t wrong) {
    SetFlag<V_MTE2>(0);
    for (int i = 0; i <= wrong; ++i) WaitFlag<V_MTE2>(0);
  });
  check("DeQue", "empty", [](Core& k, uint16_t wrong) {
    TQue<TPosition::VECOUT, 1> queue;
    k.pipe.InitBuffer(queue, 1, 32);
    const auto local = queue.AllocTensor<float>();
    if (!wrong) queue.EnQue(local);
    queue.DeQue<float>();
  });
  check("AllocTensor", "all 2 buffers", [](Core& k, uint16_t wrong) {
    TQue<TPosition::VECIN, 1> queue;
    k.pipe.InitBuffer(queue, 2, 32);
    for (int i = 0; i < 2 + wrong; ++i) queue.AllocTensor<float>();
  });
  check("PipeBarrier", "not ended", [](Core& /*k*/, uint16_t wrong) {
    for (int64_t i = 0; i < 10; i += 1 - wrong) PipeBarrier<PIPE_V>();
  });
}

TEST_CASE("two cores on one byte are reported" ON_CHIP) {
  const RuleCheck check{Rule::kTwoCores, 2};
  check("DataCopyPad", "writes byte 5 of an output, which core 0 writes",
        [](Core& k, uint16_t wrong) { DataCopyPad(k.y[5 * GetBlockIdx()], k.filled(32), rows(1, 5 + wrong)); });
  check("DataCopyPad", "reads byte 4 of an output, which core 0 writes", [](Core& k, uint16_t wrong) {
    GetBlockIdx() == 0 ? DataCopyPad(k.y, k.filled(32), rows(1, 5))
                       : DataCopyPad(k.buffer(32), k.y[5 - wrong], rows(1, 5), {});
  });
  check("DataCopyPad", "which core 0 reads", [](Core& k, uint16_t wrong) {
    GetBlockIdx() == 0 ? DataCopyPad(k.buffer(32), k.y, rows(1, 5), {})
                       : DataCopyPad(k.y[5 - wrong], k.filled(32), rows(1, 5));
  });
  check("SetValue", "64-byte lines", [](Core& k, uint16_t wrong) { k.y.SetValue((64 - wrong) * GetBlockIdx(), 1); });
}

TEST_CASE("a misused flag, queue or mode is reported" ON_CHIP) {
  const RuleCheck check{Rule::kProtocol};
  check("SetFlag", "is still set", [](Core& /*k*/, uint16_t wrong) {
    for (int i = 0; i <= wrong; ++i) SetFlag<V_S>(0);
    WaitFlag<V_S>(0);
  });
  check("the kernel's end", "nothing waited for the flag of SetFlag", [](Core& /*k*/, uint16_t wrong) {
    SetFlag<V_S>(0);
    if (!wrong) WaitFlag<V_S>(0);
  });
  check("SetFlag", "is still set by EnQue", [](Core& k, uint16_t wrong) {
    TQue<TPosition::VECIN, 1> queue;
    k.pipe.InitBuffer(queue, 1, 32);
    queue.EnQue(queue.AllocTensor<float>());
    const TEventID id = wrong ? TEventID{EVENT_ID0} : GetTPipePtr()->FetchEventID(MTE2_V);
    SetFlag<MTE2_V>(id);
    WaitFlag<MTE2_V>(id);
    queue.DeQue<float>();
  });
  check("AllocEventID", "all 8 ids", [](Core& k, uint16_t wrong) {
    k.pipe.ReleaseEventID<S_V>(k.pipe.AllocEventID<S_V>());
    for (int i = 0; i < 8 + wrong; ++i) k.pipe.AllocEventID<S_V>();
  });
  check("FreeTensor", "not one that the kernel holds", [](Core& k, uint16_t wrong) {
    TQue<TPosition::VECIN, 1> queue;
    k.pipe.InitBuffer(queue, 1, 32);
    auto local = queue.AllocTensor<float>();
    for (int i = 0; i <= wrong; ++i) queue.FreeTensor(local);
  });
  check("AllocTensor", "no InitBuffer", [](Core& k, uint16_t wrong) {
    TQue<TPosition::VECIN, 1> queue;
    if (!wrong) k.pipe.InitBuffer(queue, 1, 32);
    queue.AllocTensor<float>();
  });
  RuleCheck{Rule::kTwoPipes}("TPipe", "another TPipe", [](Core& /*k*/, uint16_t wrong) {
    if (wrong) const TPipe second;
  });
#if __NPU_ARCH__ == 3510
  check("the kernel's end", "loop mode", [](Core& /*k*/, uint16_t wrong) {
    SetLoopModePara({1, 1, 0, 0, 0, 0}, DataCopyMVType::OUT_TO_UB);
    ResetLoopModePara(wrong ? DataCopyMVType::UB_TO_OUT : DataCopyMVType::OUT_TO_UB);
  });
  RuleCheck{Rule::kNdDmaAlignment}("DataCopy", "byte 33", [](Core& k, uint16_t wrong) {
    NdDmaDci();
    DataCopy<uint8_t, 1>(k.buffer(64)[32 + wrong], k.x, {{{1}, {1}, {1}}, 0});
  });
  RuleCheck{Rule::kNdDmaCache}("DataCopy", "NdDmaDci", [](Core& k, uint16_t wrong) {
    if (!wrong) NdDmaDci();
    DataCopy<uint8_t, 1>(k.buffer(32), k.x, {{{1}, {1}, {1}}, 0});
  });
#endif
}

TEST_CASE("with two-pipes off, TPipes can be copied, and can have buffers in turn" ON_CHIP) {
  Chip chip = kChip;
  chip.rules_off = bit_of(Rule::kTwoPipes);
  const auto rule_of = [&](const std::function<void(Core&)>& kernel) -> std::string_view {
    try {
      Bench(chip).run(1, kernel);
    } catch (const Fault& fault) {
      return name(fault.rule());
    }
    return "none";
  };
  const auto use_copy = [](const TPipe& first) {
    TPipe second;
    second = first;
    TBuf<> whole;
    second.InitBuffer(whole, kChip.buffer_bytes);
    CHECK(GetTPipePtr() == &second);
  };
  CHECK(rule_of([&](Core& k) {
          use_copy(k.pipe);
          k.buffer(32);
          k.pipe.Reset();
          use_copy(k.pipe);
        }) == "none");
  CHECK(rule_of([&](Core& k) {
          k.buffer(32);
          use_copy(k.pipe);
        }) == "not-simulated");
  CHECK(rule_of([](Core& k) {
          TPipe second;
          TBuf<> scratch;
          second.InitBuffer(scratch, 32);
          k.pipe.Reset();
          k.buffer(32);
        }) == "not-simulated");
}

#if __NPU_ARCH__ == 3510
TEST_CASE("with nddma-alignment off, NDDMA writes from any element, and keeps the rest of the block") {
  Bench bench(kAscend950);
  bench.run(1, [](Core& k) {
    const LocalTensor<uint8_t> local = k.filled(32);
    DataCopy<uint8_t, 1>(local[1], k.x[5], {{{1}, {2}, {2}}, 0});
    k.show(local, 5);
  });
  CHECK(bench.first_bytes(5) == std::vector<uint8_t>{0, 5, 0, 6, 0});
}
#endif

TEST_CASE("a launch on no core is a fault, and one on more than the chip has is not simulated" ON_CHIP) {
  const auto rule_of = [](int cores) -> std::string_view {
    try {
      Bench().run(cores, [](Core& /*k*/) {});
    } catch (const Fault& fault) {
      return name(fault.rule());
    }
    return "none";
  };
  CHECK(rule_of(0) == "range");
  CHECK(rule_of(kChip.cores) == "none");
  CHECK(rule_of(kChip.cores + 1) == "not-simulated");
}

}  // namespace
}  // namespace slicecheck::ascend_sim
