// Compiles the kernels for each CPU target, and picks the chosen target's. Each -inl.h file is included once for each.
// They share this file because Highway's headers take as long to read as most kernels take to compile.
#include "impl/cpu/kernels.h"

#include <hwy/targets.h>

#include <atomic>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/cpu/kernels.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h must come first.
#include "impl/cpu/contiguous-inl.h"
#include "impl/cpu/masked-inl.h"
#include "impl/cpu/moves-inl.h"
#include "impl/cpu/pack-inl.h"
#include "impl/cpu/permute-inl.h"
#include "impl/cpu/shuffle-inl.h"
#include "impl/cpu/steps-inl.h"
#include "impl/cpu/transpose-inl.h"

#if HWY_ONCE
namespace slicecheck::impl::cpu {
namespace {

// Highway's own dispatch asks its shared library where the choice of target is kept, and a local static's guard makes
// its function save registers. Either would be a fifth of a tiny call. A call from an earlier static initialiser finds
// no target chosen, and so gets the table's function that chooses.
constinit hwy::ChosenTarget no_target;
constinit std::atomic<const hwy::ChosenTarget*> current_target = &no_target;
[[maybe_unused]] const bool kTargetIsFound = (current_target = &hwy::GetChosenTarget()) != nullptr;

template <class Function, size_t kSize>
Function dispatched(const Function (&table)[kSize]) {
  return table[kSize > 1 ? current_target.load(std::memory_order_acquire)->GetIndex() : 0];
}

}  // namespace

HWY_EXPORT(choose_contiguous);
HWY_EXPORT(copy_by_vectors);
HWY_EXPORT(fill_from_words);
HWY_EXPORT(drain);
HWY_EXPORT(chosen_target);
HWY_EXPORT(choose_masked);
HWY_EXPORT(choose_move);
HWY_EXPORT(choose_pack);
HWY_EXPORT(choose_permute);
HWY_EXPORT(choose_shuffle);
HWY_EXPORT(choose_step);
HWY_EXPORT(choose_across);

Kernel contiguous_kernel(Path path, Reach reach) {
  return dispatched(HWY_DISPATCH_TABLE(choose_contiguous))(path, reach);
}

void copy_small(const std::byte* src, std::byte* dst, int64_t bytes) {
  dispatched(HWY_DISPATCH_TABLE(copy_by_vectors))(src, dst, bytes);
}

void fill_small(Pattern pattern, std::byte* dst, int64_t bytes, int64_t width_bytes) {
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(pattern);
  dispatched(HWY_DISPATCH_TABLE(fill_from_words))(low, high, dst, bytes, width_bytes);
}

void stream_lines(const std::byte* src, std::byte* dst, int64_t bytes, const Fetch& fetch) {
  dispatched(HWY_DISPATCH_TABLE(drain))(src, dst, bytes, fetch);
}
void finish_streaming() { hwy::FlushStream(); }
const char* target_name() { return dispatched(HWY_DISPATCH_TABLE(chosen_target))(); }

Kernel masked_kernel(Path path) { return dispatched(HWY_DISPATCH_TABLE(choose_masked))(path); }

Kernel move_kernel(Path path, int64_t run_bytes, int depth) {
  return dispatched(HWY_DISPATCH_TABLE(choose_move))(path, run_bytes, depth);
}

Kernel permute_kernel(Path path, int loads, bool in_pairs, int64_t group_bytes) {
  return dispatched(HWY_DISPATCH_TABLE(choose_permute))(path, loads, in_pairs, group_bytes);
}

Kernel shuffle_kernel(int loads) { return dispatched(HWY_DISPATCH_TABLE(choose_shuffle))(loads); }

Kernel pack_kernel(int64_t group_stride_bytes) {
  return dispatched(HWY_DISPATCH_TABLE(choose_pack))(group_stride_bytes);
}

Kernel step_kernel(int width_bytes, int64_t step) {
  return dispatched(HWY_DISPATCH_TABLE(choose_step))(width_bytes, step);
}

Kernel across_kernel(Path path, int width_bytes, int64_t planes) {
  return dispatched(HWY_DISPATCH_TABLE(choose_across))(path, width_bytes, planes);
}

}  // namespace slicecheck::impl::cpu
#endif
