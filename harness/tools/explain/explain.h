// A case in words and pictures: which rules decide it, what it selects, and how the other dialects say it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/casefile/reader.h"

namespace slicecheck {

struct Spelling {
  std::optional<Call> call;     // with exactly the same answer
  std::string why;              // there is none
  std::optional<Call> nearest;  // if so, perhaps a call that gives the same elements in another shape
};

// `ruling` is the valid ruling on `call`.
Spelling spelling_in(Dialect dialect, const Call& call, const Ruling& ruling);

// Lines of at most 100 characters, and at most 80 of them, for any shape.
std::vector<std::string> axis_lines(const Ints& shape, const Selection& selection);
std::vector<std::string> grid_lines(const Ints& shape, const Selection& selection);
// The result of a valid call that lists its sources, with where each element comes from.
std::vector<std::string> source_lines(const Call& call, const Ruling& ruling);
// Which elements of a view's buffer a valid call reads or writes.
std::vector<std::string> buffer_lines(const Call& call, const Ruling& ruling);

// How the case's `expect` differs from the reference's answer, given that it does.
std::string disagreement_text(const Case& c);

std::string explanation(const FiledCase& filed);

}  // namespace slicecheck
