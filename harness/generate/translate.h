// Says a valid call in another dialect.
#pragma once

#include <optional>

#include "harness/model/case.h"

namespace slicecheck {

// The plainest call in `dialect` that has the same answer, if the reference finds one exact. `ruling` is the valid
// ruling on `call`. A fill keeps its unconverted value. Output padding, which changes no answer, is dropped.
std::optional<Call> translate(const Call& call, const Ruling& ruling, Dialect dialect);

// A valid slice word for word, as a converter would write it without knowing the sizes, if that has the same answer.
std::optional<Call> literal_spelling(Dialect dialect, const Call& call, const Ruling& ruling);

// The entries in the order of their axes, as NumPy items with the same numbers. NumPy may read them otherwise.
Index index_as_written(const Call& call);

// A NumPy index for a valid slice. It keeps the call's own numbers where NumPy reads them alike, and otherwise its
// steps, since a fault may lie in just those.
std::optional<Index> numpy_index(const Call& call, const Ruling& ruling);

// Whether two selections of one input give the same output.
bool same_output(const Selection& a, const Selection& b);

}  // namespace slicecheck
