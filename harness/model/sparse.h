// A large input of which a call uses little is sparse: it takes address space, and memory only for the pages in use.
#pragma once

#include <optional>

#include "harness/model/case.h"

namespace slicecheck {

// A buffer up to this size is never sparse.
inline constexpr int64_t kMaxSmallBytes = int64_t{8} << 20;

inline int64_t input_bytes(const Call& call) {
  return has_input(call.op) ? buffer_elements(call.shape, call.view) * width_bytes(call.dtype) : 0;
}

// It can only be sparse.
inline bool is_huge(const Call& call) { return input_bytes(call) > kMaxTensorBytes; }

struct SparsePart {
  reference::Layout used;
  // Whether that is only the slice of an assignment, whose target is too large to compare.
  bool is_slice_of_target = false;
  int64_t bytes = 0;  // of its pages, or more
};

// Nothing if the buffer is small, or the call uses over an eighth of it, or more than 8,192 pieces of it.
std::optional<SparsePart> sparse_part(const Call& call, const Ruling& ruling);
// The same, and nothing for a case that gives its data, or each element of a target.
std::optional<SparsePart> sparse_part(const Case& c, const Ruling& ruling);

// The layout as pieces of memory that hardly share pages: where each starts, and how many elements each spans.
std::pair<reference::Layout, int64_t> pieces_of(const reference::Layout& layout, int64_t width);

// Of the largest tensor or buffer that the call has, where a sparse one counts as its pages.
int64_t work_bytes(const Call& call);

// Whether a case file can hold the input's shape and view, as far as that shows without the arguments. Any numbers are
// safe here, and with those that pass so is the reference.
bool has_input_in_limits(const Call& call);

// The same, and what is huge is sparse.
bool has_sizes_in_limits(const Case& c);

}  // namespace slicecheck
