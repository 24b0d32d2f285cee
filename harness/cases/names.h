// Looks up names as people type them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace slicecheck {

// The end of a message about an unknown name: the nearest known one, and then all of them.
std::string suggest(std::string_view typed, std::span<const std::string_view> names);

// The position of the name, in any letter case. Throws InputError, calling it a `what`, if there is none.
size_t look_up(std::string_view typed, std::span<const std::string_view> names, std::string_view what);

}  // namespace slicecheck
