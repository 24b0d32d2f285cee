// Looks up names as people type them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace slicecheck {

// In any letter case.
bool same_name(std::string_view a, std::string_view b);
// Whether a slip or two of the fingers makes one of the other.
bool is_near(std::string_view typed, std::string_view name);

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names);

// The end of a message about an unknown name: the nearest known one, and then all of them.
std::string suggest(std::string_view typed, std::span<const std::string_view> names);

// The position of the name, in any letter case. A dtype has other spellings too, such as fp16 and torch.half. Throws
// InputError, calling it a `what`, if there is none.
size_t look_up(std::string_view typed, std::span<const std::string_view> names, std::string_view what);

}  // namespace slicecheck
