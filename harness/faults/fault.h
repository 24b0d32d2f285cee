// The switches of the planted faults. With none on, the kernels in this folder are correct.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

#include "harness/faults/fault_list.h"

namespace slicecheck::faults {

enum class Fault : uint8_t {
#define SLICECHECK_ENUMERATOR(enumerator, name) enumerator,
  SLICECHECK_FAULTS(SLICECHECK_ENUMERATOR)
#undef SLICECHECK_ENUMERATOR
};
using enum Fault;

inline std::bitset<256> selected_faults;

inline bool on(Fault fault) { return selected_faults[static_cast<size_t>(fault)]; }

// Switches on just the faults in a comma list. Returns what is wrong with the list, or nothing.
std::string select_faults(std::string_view names);

}  // namespace slicecheck::faults
