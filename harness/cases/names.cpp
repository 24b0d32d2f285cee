#include "harness/cases/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

#include "harness/cases/input_error.h"

namespace slicecheck {
namespace {

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

// Insertions and deletions only, so that a name with a part left out is nearer than one with other letters.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (same_letter(letter, b[j - 1]) ? 0 : 2);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view typed, std::span<const std::string_view> names) {
  const auto nearest =
      std::ranges::min(names, {}, [&](std::string_view name) { return edit_distance(typed.substr(0, 64), name); });
  return fmt::format("the nearest is \"{}\" (known: {})", nearest, fmt::join(names, ", "));
}

size_t look_up(std::string_view typed, std::span<const std::string_view> names, std::string_view what) {
  const auto found =
      std::ranges::find_if(names, [&](std::string_view name) { return std::ranges::equal(name, typed, same_letter); });
  if (found == names.end())
    throw InputError(fmt::format("unknown {} {:?}; {}", what, typed.substr(0, 64), suggest(typed, names)));
  return found - names.begin();
}

}  // namespace slicecheck
