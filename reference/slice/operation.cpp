// Slice: a new tensor of the selected elements.
#include "reference/dialects.h"
#include "reference/operations.h"

namespace slicecheck::reference {

const Semantics* slice_semantics(Dialect dialect) { return &row_of(dialect).slice; }

ElementMap slice_map(const Call& /*call*/, const Inputs& inputs, const Ruling& ruling) {
  return {.shape = output_shape(ruling.selection), .sources = selected_layout(inputs.tensor, ruling.selection)};
}

}  // namespace slicecheck::reference
