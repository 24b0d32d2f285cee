// Picks a function for the chosen CPU target. Highway's own dispatch asks its shared library where that choice is kept,
// and a local static's guard makes its function save registers. Either would be a fifth of a tiny call.
#pragma once

#include <hwy/targets.h>

#include <atomic>
#include <cstddef>

namespace slicecheck::impl::cpu {

// A call from an earlier static initialiser finds no target chosen, and so gets the table's function that chooses.
inline constinit hwy::ChosenTarget no_target;
inline constinit std::atomic<const hwy::ChosenTarget*> current_target = &no_target;
inline const bool kTargetIsFound = (current_target = &hwy::GetChosenTarget()) != nullptr;

template <class Function, size_t kSize>
Function dispatched(const Function (&table)[kSize]) {
  return table[kSize > 1 ? current_target.load(std::memory_order_acquire)->GetIndex() : 0];
}

}  // namespace slicecheck::impl::cpu
