#include "harness/faults/fault.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace slicecheck::faults {

std::string select_faults(std::string_view names) {
#define SLICECHECK_NAME(enumerator, name) name,
  static constexpr auto kNames = std::to_array<std::string_view>({SLICECHECK_FAULTS(SLICECHECK_NAME)});
#undef SLICECHECK_NAME
  selected_faults.reset();
  for (const auto part : std::views::split(names, ',')) {
    const std::string_view name(part.begin(), part.end());
    const size_t index = std::ranges::find(kNames, name) - kNames.begin();
    if (index == kNames.size()) return "FAULT names an unknown fault: '" + std::string(name) + "'";
    selected_faults.set(index);
  }
  return {};
}

}  // namespace slicecheck::faults
