// The right answer to a case, and how a backend's buffers compare with it.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/execute/outcome.h"
#include "harness/model/sparse.h"

namespace slicecheck {

// From the case's `expect` as far as that goes, and otherwise from the reference. With neither sources nor a constant,
// only the shape is fixed.
struct Answer : reference::ElementMap {
  Answer(const Case& c, const Ruling& ruling, bool translated, std::optional<SparsePart> its_sparse_part = {});

  // Where the result of an op in place lies.
  const reference::Layout& target() const { return is_of_slice() ? sparse->used : inputs.tensor; }
  // Whether it holds only an assignment's slice, and all else must stay as it was.
  bool is_of_slice() const { return sparse && sparse->is_slice_of_target; }

  const Ints& buffer_shape() const { return padded_shape ? *padded_shape : shape; }

  Validity validity;
  Dtype dtype;
  bool in_place;
  bool is_sum;
  Inputs inputs;
  std::optional<SparsePart> sparse;  // if the input is to be
  reference::Padding padding;  // none in a translation
  std::optional<Ints> padded_shape;
  bool any_nan = false;  // whether a copy may give one NaN for another, as a constant always may
};

struct Difference {
  WrongElements wrong;
  int64_t first = 0;     // the first wrong element, row-major
  int64_t position = 0;  // of its source in the inputs' buffers, or kZero
  Element expected{}, got{};
  uint64_t digest = 0;  // of the wrong elements and their places; baselines store it
};

// Where the layout's element of this row-major number lies.
int64_t position_of(const reference::Layout& layout, int64_t number);

// The reverse: the first element that lies there, if any does.
std::optional<int64_t> number_at(const reference::Layout& layout, int64_t position);

// The one comparison, for every op. `input` has both buffers. `result` is row-major, and has the answer's shape.
Difference compare(const Answer& answer, const uint8_t* input, const uint8_t* result);

// The layout's elements, row-major.
Bytes gather(const reference::Layout& layout, Dtype dtype, const uint8_t* buffer);

// Moves the result of an op in place out of its buffer, and leaves what was there `before`. Whatever then still differs
// lies outside the view.
Bytes take_target(const Answer& answer, const uint8_t* before, uint8_t* buffer);

// Moves the result out of a padded buffer, and leaves canaries in its place.
Bytes take_interior(const Answer& answer, uint8_t* buffer);

// Of a valid call.
Ints result_shape(const Call& call, const Ruling& ruling);

// The reference's answer to a call that is not unspecified. A longer `take` is left out.
Expect expect_of(const Call& call, const Ruling& ruling, int64_t longest_take);

// A shape alone agrees with that shape and any elements.
bool agree(Dtype dtype, const Expect& a, const Expect& b);

// Whether the case's `expect`, if it has one, is the reference's answer.
bool agrees_with_reference(const Case& c);

// The case with the reference's answer as its `expect`, where the reference has one. A long `take` is left out.
Case with_expect(Case c);

}  // namespace slicecheck
