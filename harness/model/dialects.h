// How each dialect writes a slice, and what it can say.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "harness/model/case.h"

namespace slicecheck {

// Which arguments it has, and what it calls them.
struct Syntax {
  enum class Masks : uint8_t { kNone, kBits, kLists };

  std::string_view begin, end, strides;  // empty in a dialect that takes an index
  std::string_view sizes;                // a key that may stand for `end`, with no strides
  bool strides_required = false, axes = false, index_dtype = false, padding = false;
  Masks masks = Masks::kNone;
  std::array<bool, reference::kMaskCount> has_mask{};
  bool ranks_masks = false;  // any masks may share an entry, where the highest wins; a shrink's stride must be positive
  bool zero_strides = false;  // a stride that is not used may be 0

  bool takes_index() const { return begin.empty(); }
};

inline constexpr std::array<std::string_view, reference::kMaskCount> kMaskKeys{
    "begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"};

// What it can select, so that a selection is drawn and spelled within it.
struct Grammar {
  int64_t min_rank = 0, max_rank = 8;
  bool picks = true, new_axes = true, backward = true, empty = true;
  bool open_bounds = true;  // omitted, or masked
  bool wraps = true;        // a negative index counts from the back
  bool clamps_above = true, clamps_below = true;
  bool early_begin_is_first = false;  // a backward begin before the axis selects element 0
  bool late_begin_is_last = false;    // a forward begin past the axis selects the last element
  bool reshapes = false;              // a new axis makes the call a reshape, which pushes out a trailing 1

  bool has_fixed_rank() const { return min_rank == max_rank; }
};

// How the entries of its lists are matched with axes.
enum class Entries : uint8_t {
  kIndex,        // as in NumPy
  kMaskedLists,  // the same, in lists
  kMaskedAxes,   // named axes, with masks by position
  kNamedAxes,
  kEveryAxis,
  kInnermostFirst
};

struct DialectDescriptor {
  constexpr DialectDescriptor(Entries its_entries, Syntax its_syntax, Grammar its_grammar)
      : entries(its_entries), syntax(its_syntax), grammar(its_grammar) {}

  Entries entries;
  Syntax syntax;
  Grammar grammar;
};

const DialectDescriptor& descriptor_of(Dialect dialect);
inline const Syntax& syntax_of(Dialect dialect) { return descriptor_of(dialect).syntax; }
inline const Grammar& grammar_of(Dialect dialect) { return descriptor_of(dialect).grammar; }

// The axis that an entry is about, counting only those that take one.
inline int64_t axis_at(const Call& call, int64_t entry) {
  return descriptor_of(call.dialect).entries == Entries::kInnermostFirst ? std::ssize(call.shape) - 1 - entry : entry;
}

}  // namespace slicecheck
