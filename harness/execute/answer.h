// The right answer to a case, and how a backend's buffers compare with it.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/execute/outcome.h"
#include "harness/model/case.h"
#include "reference/layout.h"

namespace slicecheck {

// From the case's `expect` as far as that goes, and otherwise from the reference.
struct Answer {
  Answer(const Case& c, const Ruling& ruling, bool translated);

  const Ints& buffer_shape() const { return padded_shape ? *padded_shape : shape; }

  Validity validity;
  Dtype dtype;
  reference::Layout input;
  Ints shape;                  // of a slice's output without its padding, or of a fill's target
  reference::Padding padding;  // none in a translation
  std::optional<Ints> padded_shape;
  // Where each output element lies in the input buffer: a list, a layout, or with neither, not fixed.
  std::optional<Ints> listed_sources;
  std::optional<reference::Layout> sources;
  Element element{};     // of a fill
  bool any_nan = false;  // whether a slice may give one NaN for another
};

struct Difference {
  int64_t wrong = 0, total = 0;
  int64_t first = 0;     // the first wrong element, row-major
  int64_t position = 0;  // in the input buffer: of a slice, its source; of a fill, itself
  Element expected{}, got{};
  WrongElements elements;
  uint64_t digest = 0;  // of the wrong elements and their places; baselines store it
};

// Where the layout's element of this row-major number lies.
int64_t position_of(const reference::Layout& layout, int64_t number);

// `output` has the answer's shape, without padding.
Difference compare_slice(const Answer& answer, const uint8_t* input, const uint8_t* output);

// Also puts the view's elements back as they were `before`, so that whatever still differs lies in a gap.
Difference compare_fill(const Answer& answer, const uint8_t* before, uint8_t* target);

// Moves the result out of a padded buffer, and leaves canaries in its place.
Bytes take_interior(const Answer& answer, uint8_t* buffer);

// Whether the case's `expect`, if it has one, is the reference's answer.
bool agrees_with_reference(const Case& c);

// The case with the reference's answer as its `expect`, where the reference has one. A long `take` is left out.
Case with_expect(Case c);

}  // namespace slicecheck
