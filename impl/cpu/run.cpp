#include "impl/cpu/run.h"

#include <hwy/base.h>

#include <algorithm>

#include "impl/cpu/kernels.h"

namespace slicecheck::impl::cpu {
namespace {

// Steps through the outer axes like an odometer, and hands the two innermost to the kernel.
void run_part(const Plan& plan, Kernel kernel, const void* src, void* dst, int64_t begin, int64_t end) {
  const int inner = plan.rank - 1;
  const Plan::Axis row = plan.axes[inner], rows = inner > 0 ? plan.axes[inner - 1] : Plan::Axis{1, 0, 0};
  std::array<int64_t, kMaxRank> at{};
  int64_t src_bytes = plan.src_offset_bytes, dst_bytes = plan.dst_offset_bytes;
  const auto move = [&](int axis, int64_t distance) {
    at[axis] += distance;
    src_bytes += distance * plan.axes[axis].src_stride_bytes;
    dst_bytes += distance * plan.axes[axis].dst_stride_bytes;
  };
  int64_t skipped = begin;
  for (int axis = inner; skipped > 0; skipped /= plan.axes[axis--].extent) move(axis, skipped % plan.axes[axis].extent);

  for (int64_t left = end - begin; left > 0;) {
    const int64_t length = std::min(row.extent - at[inner], left);
    const bool whole_rows = inner > 0 && length == row.extent;
    int64_t count = whole_rows ? rows.extent - at[inner - 1] : 1;
    if (count * length > left) count = left / length;
    kernel(static_cast<const std::byte*>(src) + src_bytes, static_cast<std::byte*>(dst) + dst_bytes,
           {count, rows.src_stride_bytes, rows.dst_stride_bytes}, {length, row.src_stride_bytes, row.dst_stride_bytes});
    left -= count * length;

    int axis = whole_rows ? inner - 1 : inner;
    move(axis, whole_rows ? count : length);
    for (; axis > 0 && at[axis] == plan.axes[axis].extent; --axis) {
      move(axis, -at[axis]);
      move(axis - 1, 1);
    }
  }
}

// Whether each axis steps past all that lies inside it. If not, two threads might write one byte.
bool writes_are_disjoint(const Plan& plan) {
  int64_t span_bytes = plan.width_bytes;
  for (int axis = plan.rank - 1; axis >= 0; --axis) {
    if (plan.axes[axis].dst_stride_bytes < span_bytes) return false;
    span_bytes += (plan.axes[axis].extent - 1) * plan.axes[axis].dst_stride_bytes;
  }
  return true;
}

void run(const Plan& plan, Kernel kernel, const void* src, void* dst, const Pool* pool) {
  if (pool == nullptr || plan.elements * plan.width_bytes < kParallelBytes || !writes_are_disjoint(plan)) {
    return run_part(plan, kernel, src, dst, 0, plan.elements);
  }
  const auto workers = int64_t{pool->workers};
  const int64_t share = hwy::DivCeil(plan.elements, workers * 64) * 64;  // whole cache lines of a dense output
  auto part = [&](int64_t task) {
    run_part(plan, kernel, src, dst, task * share, std::min((task + 1) * share, plan.elements));
  };
  pool->run(
      pool->context, hwy::DivCeil(plan.elements, share),
      [](void* call, int64_t task) { (*static_cast<decltype(part)*>(call))(task); }, &part);
}

}  // namespace

void copy(const Plan& plan, const void* src, void* dst, const Pool* pool) {
  if (plan.elements > 0) run(plan, copy_kernel(plan.width_bytes, plan.axes[plan.rank - 1]), src, dst, pool);
}

void fill(const Plan& plan, const Pattern& pattern, void* dst, const Pool* pool) {
  if (plan.elements > 0) run(plan, fill_kernel(plan.width_bytes, plan.axes[plan.rank - 1]), pattern.data(), dst, pool);
}

void copy_part(const Plan& plan, const void* src, void* dst, int64_t begin, int64_t end) {
  if (begin < end) run_part(plan, copy_kernel(plan.width_bytes, plan.axes[plan.rank - 1]), src, dst, begin, end);
}

}  // namespace slicecheck::impl::cpu
