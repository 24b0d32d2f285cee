#include "harness/base/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <vector>

#include "harness/base/input_error.h"

namespace slicecheck {
namespace {

struct Aliases {
  std::string_view name;
  std::array<std::string_view, 4> plain_forms;
};

// Where systems differ, as on float and int, these follow C and PyTorch.
constexpr auto kAliases = std::to_array<Aliases>({
    {"bool", {"boolean"}},
    {"int8", {"i8", "s8"}},
    {"int16", {"i16", "s16", "short"}},
    {"int32", {"i32", "s32", "int"}},
    {"int64", {"i64", "s64", "long"}},
    {"uint8", {"u8"}},
    {"uint16", {"u16"}},
    {"uint32", {"u32"}},
    {"uint64", {"u64"}},
    {"float16", {"fp16", "f16", "half"}},
    {"bfloat16", {"bf16"}},
    {"float32", {"fp32", "f32", "float", "single"}},
    {"float64", {"fp64", "f64", "double"}},
    {"complex32", {"c32", "chalf"}},
    {"complex64", {"c64", "cfloat"}},
    {"complex128", {"c128", "cdouble"}},
    {"float8_e4m3fn", {"e4m3fn", "fp8e4m3fn", "f8e4m3fn"}},
    {"float8_e5m2", {"e5m2", "fp8e5m2", "f8e5m2"}},
    {"float8_e8m0", {"e8m0", "fp8e8m0", "f8e8m0", "float8e8m0fnu"}},
    {"hifloat8", {"hif8"}},
    {"tf", {"tensorflow"}},
    {"torch", {"pytorch"}},
});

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

// Lower case, without a library's prefix or what stands between words: "np.Float_16" is "float16".
std::string plain_form(std::string_view typed) {
  for (const std::string_view prefix : {"torch.", "numpy.", "np.", "jnp.", "tf.", "ml_dtypes.", "dt_", "acl_"}) {
    if (same_name(typed.substr(0, prefix.size()), prefix)) typed.remove_prefix(prefix.size());
  }
  if (typed.ends_with("_t")) typed.remove_suffix(2);
  std::string text;
  for (const unsigned char letter : typed.substr(0, 64)) {
    if (letter != '_' && letter != ' ' && (letter != '-' || text.empty()))
      text += static_cast<char>(std::tolower(letter));
  }
  return text;
}

struct Spelling {
  std::string text;
  size_t position;
};

// The plain forms of the names, and then of their aliases.
std::vector<Spelling> spellings_of(std::span<const std::string_view> names) {
  std::vector<Spelling> spellings;
  for (const std::string_view name : names) spellings.push_back({plain_form(name), spellings.size()});
  for (const auto& [name, aliases] : kAliases) {
    const size_t position = std::ranges::find(names, name) - names.begin();
    for (const std::string_view alias : aliases) {
      if (position < names.size() && !alias.empty()) spellings.push_back({std::string(alias), position});
    }
  }
  return spellings;
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, same_letter); }

bool is_near(std::string_view typed, std::string_view name) {
  return edit_distance(typed.substr(0, 64), name) <= std::min<size_t>(name.size() / 2, 2);
}

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names) {
  const std::string plain = plain_form(typed);
  const Spelling nearest = std::ranges::min(
      spellings_of(names), {}, [&](const Spelling& spelling) { return edit_distance(plain, spelling.text); });
  return names[nearest.position];
}

std::string suggest(std::string_view typed, std::span<const std::string_view> names) {
  return fmt::format("the nearest is \"{}\" (known: {})", nearest_name(typed, names), fmt::join(names, ", "));
}

size_t look_up(std::string_view typed, std::span<const std::string_view> names, std::string_view what) {
  const auto exact = std::ranges::find_if(names, [&](std::string_view name) { return same_name(name, typed); });
  if (exact != names.end()) return exact - names.begin();
  const std::vector<Spelling> spellings = spellings_of(names);
  const auto found = std::ranges::find(spellings, plain_form(typed), &Spelling::text);
  if (found == spellings.end() || std::ranges::count(kAliases, names[found->position], &Aliases::name) == 0)
    throw InputError(fmt::format("unknown {} {:?}; {}", what, typed.substr(0, 64), suggest(typed, names)));
  return found->position;
}

}  // namespace slicecheck
