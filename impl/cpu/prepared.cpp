#include "impl/cpu/prepared.h"

#include <cstring>

#include "impl/cpu/walk.h"

namespace slicecheck::impl::cpu {
namespace {

// A row of more elements repays the call of a kernel.
constexpr int64_t kMostUnrolled = 12;
// For a longer run, memcpy may use a string move.
constexpr int64_t kLongestMemcpyBytes = 2048;

void run_nothing(const void* /*prepared*/, const void* /*src*/, void* /*dst*/) {}

// One run of kPiece to twice kPiece bytes.
template <int kPiece>
void run_short(const void* state, const void* src, void* dst) {
  const Job& job = static_cast<const Prepared*>(state)->job;
  const std::byte* from = static_cast<const std::byte*>(src) + job.src_offset_bytes;
  std::byte* to = static_cast<std::byte*>(dst) + job.dst_offset_bytes;
  const int64_t last = job.run_bytes - kPiece;
  std::memcpy(to, from, kPiece);
  std::memcpy(to + last, from + last, kPiece);
}

template <int kPiece = 32>
Entry short_entry(int64_t bytes) {
  if constexpr (kPiece > 1) {
    if (bytes < kPiece) return short_entry<kPiece / 2>(bytes);
  }
  return run_short<kPiece>;
}

void run_memcpy(const void* state, const void* src, void* dst) {
  const Job& job = static_cast<const Prepared*>(state)->job;
  std::memcpy(static_cast<std::byte*>(dst) + job.dst_offset_bytes,
              static_cast<const std::byte*>(src) + job.src_offset_bytes, job.run_bytes);
}

// With no loop, which would take longer than the moves.
template <int kWidth, int kCount>
void run_few(const void* state, const void* src, void* dst) {
  const Job& job = static_cast<const Prepared*>(state)->job;
  const Axis row = job.loops[0];
  const std::byte* from = static_cast<const std::byte*>(src) + job.src_offset_bytes;
  std::byte* to = static_cast<std::byte*>(dst) + job.dst_offset_bytes;
#pragma GCC unroll 16
  for (int i = 0; i < kCount; ++i) std::memcpy(to + i * row.dst_stride_bytes, from + i * row.src_stride_bytes, kWidth);
}

template <int kWidth, int kCount = kMostUnrolled>
Entry few_entry(int64_t count) {
  if constexpr (kCount > 1) {
    if (count < kCount) return few_entry<kWidth, kCount - 1>(count);
  }
  return run_few<kWidth, kCount>;
}

template <bool kFill, bool kOneCall>
void run_job(const void* state, const void* src, void* dst) {
  const Prepared& prepared = *static_cast<const Prepared*>(state);
  const std::byte* from = kFill ? prepared.pattern.data() : static_cast<const std::byte*>(src);
  if constexpr (kOneCall) {
    run_kernel_once(prepared.job, from, static_cast<std::byte*>(dst));
  } else {
    run_scheduled(prepared.job, prepared.schedule, from, static_cast<std::byte*>(dst));
  }
}

template <bool kFill>
Entry job_entry(const Plan& plan, Prepared& prepared, const Pool* pool, int64_t streaming_bytes) {
  prepared.schedule = schedule_job(plan, prepared.job, pool, streaming_bytes);
  return is_one_kernel_call(prepared.job, prepared.schedule) ? run_job<kFill, true> : run_job<kFill, false>;
}

}  // namespace

Entry prepare_copy(const Plan& plan, Prepared& prepared, const Pool* pool, int64_t streaming_bytes) {
  prepared.schedule = {};
  if (plan.elements == 0) return run_nothing;
  Job& job = prepared.job;
  const int64_t bytes = plan.elements * plan.width_bytes;
  if (is_one_run(plan) && bytes <= kLongestMemcpyBytes) {
    choose_copy_by_rows(plan, job);
    job.run_bytes = bytes;
    prepared.schedule.paths = bit(Path::kSmall);
    return bytes <= 64 ? short_entry(bytes) : run_memcpy;
  }
  if (plan.rank == 1 && plan.elements <= kMostUnrolled) {
    choose_copy_by_rows(plan, job);
    prepared.schedule.paths = bit(Path::kFew);
    return with_width(plan.width_bytes, [&](auto width) { return few_entry<width>(plan.elements); });
  }
  choose_copy(plan, Use::kRepeatedly, job);
  return job_entry<false>(plan, prepared, pool, streaming_bytes);
}

Entry prepare_fill(const Plan& plan, const Pattern& pattern, Prepared& prepared, const Pool* pool,
                   int64_t streaming_bytes) {
  prepared.schedule = {};
  if (plan.elements == 0) return run_nothing;
  prepared.pattern = pattern;
  choose_fill(plan, Use::kRepeatedly, prepared.job);
  return job_entry<true>(plan, prepared, pool, streaming_bytes);
}

}  // namespace slicecheck::impl::cpu
