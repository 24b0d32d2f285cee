// Spells a call as the operator's inputs and attributes.
#pragma once

#include <slicecheck/ascend.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "harness/backends/ascend_op/mapping.h"

#include "ascend_host/registry.h"

namespace slicecheck::ascend_op {

ge::DataType type_of(int32_t dtype);
gert::Shape toolkit_shape(const DLTensor& tensor);

class Operands {
 public:
  explicit Operands(const ascend_host::Operator& op) : op_(op) {}

  // Fills in the node's inputs, outputs and attributes. Returns why the operator cannot be given the call, or null.
  const char* spell(const slicecheck_call& call, gert::Node& node);

  const Kernel& kernel() const { return *mapping().kernels[combination_]; }

  // That of a plain slice, which keeps an axis for a pick and has no new axes.
  gert::Shape plain_shape() const {
    gert::Shape shape;
    for (const Axis& axis : axes_) shape.AppendDim(axis.count);
    return shape;
  }

  // The shape that the call's own dialect gives to an output of the operator: a plain slice has lost its picks and
  // new axes.
  std::vector<int64_t> output_shape(const gert::Shape& inferred) const;

 private:
  struct Axis : ascend_sim::Slice::Axis {
    int64_t end;
  };
  using Numbers = std::vector<int64_t>;

  const char* resolve_plain(const slicecheck_call& call);
  std::optional<Numbers> list_of(const slicecheck_call& call, Role role, bool optional) const;
  std::optional<Numbers> numbers_of(const slicecheck_call& call, const Source& source, bool optional) const;
  bool choose_combination(const slicecheck_call& call);

  const ascend_host::Operator& op_;
  std::vector<Axis> axes_;
  std::span<const slicecheck_item> index_;
  std::vector<std::optional<Numbers>> inputs_;
  size_t combination_ = 0;
};

}  // namespace slicecheck::ascend_op
