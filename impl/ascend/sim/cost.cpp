#include "impl/ascend/sim/cost.h"

#include <algorithm>

#include "impl/ascend/sim/fault.h"

namespace slicecheck::ascend_sim::detail {
namespace {

// The vendor publishes that a copy off a multiple of 512 loses up to 30% of the bandwidth.
constexpr double kSkewedShare = 0.7;

// It publishes none of these, so they are assumptions. It does say that full bandwidth needs copies of 16 KiB, which
// is taken to mean that starting a copy costs a tenth of such a one.
constexpr double kCopyStartBytes = 1638;
constexpr double kCycleSeconds = 1 / 1.65e9;
constexpr double kVectorBytesPerCycle = 256, kVectorStartCycles = 20, kScalarAccessCycles = 4;

double weighed_bytes(const Traffic& traffic) {
  return static_cast<double>(traffic.calls) * kCopyStartBytes + static_cast<double>(traffic.row_bytes) +
         static_cast<double>(traffic.skewed_bytes) * (1 / kSkewedShare - 1);
}

// Reads and writes share the core's part of the bandwidth. Vector work overlaps them, and scalar work does not.
double seconds_of(const Chip& chip, const Usage& core) {
  const double copies = (weighed_bytes(core.in) + weighed_bytes(core.out)) * chip.cores / chip.bytes_per_second;
  const double vector_cycles = static_cast<double>(core.vector_calls) * kVectorStartCycles +
                               static_cast<double>(core.vector_bytes) / kVectorBytesPerCycle;
  return std::max(copies, vector_cycles * kCycleSeconds) +
         static_cast<double>(core.scalar_accesses) * kScalarAccessCycles * kCycleSeconds;
}

}  // namespace

void Traffic::add(uintptr_t address, const Rows& rows) {
  ++calls;
  uintptr_t last_block = UINTPTR_MAX;
  rows.for_each([&](int64_t row, int64_t /*local*/) {
    const uintptr_t begin = address + row, first = begin / kBlockBytes;
    const bool shares_block = first == last_block;
    last_block = (begin + rows.row_bytes() - 1) / kBlockBytes;
    const uint64_t touched = (last_block - first + 1) * kBlockBytes;
    bytes += touched - (shares_block ? kBlockBytes : 0);
    row_bytes += touched;
    skewed_bytes += begin % 512 != 0 ? touched : 0;
  });
}

Cost model_cost(const Chip& chip, std::span<const Usage> cores) {
  Cost cost;
  for (const Usage& core : cores) {
    cost.busy_cores += core.out.calls > 0 ? 1 : 0;
    cost.calls += core.in.calls + core.out.calls + core.vector_calls + core.scalar_accesses;
    cost.read_bytes += core.in.bytes;
    cost.written_bytes += core.out.bytes;
    cost.modelled_seconds = std::max(cost.modelled_seconds, seconds_of(chip, core));
  }
  return cost;
}

}  // namespace slicecheck::ascend_sim::detail
