#include "reference/operations.h"
#include "reference/slice/common.h"

namespace slicecheck::reference {

Inputs inputs_of(const Call& call) {
  Inputs inputs{input_layout(call)};
  inputs.elements = inputs.tensor_elements = has_input(call.op) ? buffer_elements(inputs.tensor) : 0;
  if (call.value.index) {
    const Ruling part = apply_index(call.shape, *call.value.index, Trace());
    if (part.valid()) inputs.value = sliced_layout(inputs.tensor, part.selection);
  } else if (has_value(call.op)) {
    Layout& value = inputs.value.emplace(layout_of(call.value.shape, call.value.view));
    inputs.elements += buffer_elements(value);
    value.offset += inputs.tensor_elements;
  }
  return inputs;
}

}  // namespace slicecheck::reference
