// A primitive in the shape of clDNN's strided_slice (2019 R1), and enough of a topology to run it on the CPU.
// What has no Status throws std::invalid_argument. The masks work as clDNN's header says, also where its code differs.
// A bound outside its axis is refused, and so is padding after a shrink. A slice's input must be an InputLayout.
#pragma once

#include <slicecheck/kernels.h>
#include <slicecheck/systems/cldnn_desc.h>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace slicecheck::systems::cldnn {

using PrimitiveId = std::string;
using Mask = std::vector<uint8_t>;

struct Padding {
  // Batch, feature, x, y, as in clDNN: the last two are the other way round from a shape. Signs are ignored.
  std::array<int32_t, 4> lower{}, upper{};
  float filling_value = 0;  // carried along, and never written: the primitive leaves the border alone
  bool operator==(const Padding&) const = default;
};

// A tensor that arrives at each run.
struct InputLayout {
  PrimitiveId id;
  DLDataType dtype{};              // float32 or float16
  std::array<int64_t, 4> shape{};  // batch, feature, y, x
};

// A constant list of indices, in the order of a shape.
struct Data {
  PrimitiveId id;
  std::vector<int32_t> values;
};

struct StridedSlice {
  StridedSlice(PrimitiveId id, PrimitiveId input, PrimitiveId begin_id, PrimitiveId end_id, PrimitiveId strides_id,
               Mask begin_mask, Mask end_mask, Mask new_axis_mask, Mask shrink_axis_mask,
               const Padding& output_padding = {});
  explicit StridedSlice(const slicecheck_cldnn_strided_slice_desc& desc);

  // It points into this descriptor, and lasts until that changes.
  slicecheck_cldnn_strided_slice_desc to_desc() const&;
  slicecheck_cldnn_strided_slice_desc to_desc() const&& = delete;

  bool operator==(const StridedSlice&) const = default;

  PrimitiveId id, input, begin_id, end_id, strides_id;
  // In the order of a shape, and padded with 0. A 1 in one of the first two means "ignore this bound".
  Mask begin_mask, end_mask, new_axis_mask, shrink_axis_mask;
  Padding output_padding;
};

// Primitives by id, added in any order.
class Topology {
 public:
  using Primitive = std::variant<InputLayout, Data, StridedSlice>;

  void add(Primitive primitive);
  const Primitive& at(const PrimitiveId& id) const;

 private:
  std::map<PrimitiveId, Primitive> primitives_;
};

struct Layout {
  DLDataType dtype{};
  std::vector<int64_t> shape, buffer_shape;  // of the result, and of that with its border
};

// One StridedSlice of a topology, checked and resolved. It does not need the topology afterwards.
class Network {
 public:
  Network(const Topology& topology, const PrimitiveId& output);
  Network(const Network&) = default;  // and no move, which would leave an empty one behind
  Network& operator=(const Network&) = default;

  const Layout& output_layout() const;
  // `buffer` has the layout's buffer_shape. Only the result's own elements are written.
  kernels::Status execute(const kernels::ConstTensor& input, const kernels::Tensor& buffer,
                          const kernels::Pool* pool = nullptr) const;

 private:
  struct Program;
  std::shared_ptr<const Program> program_;
};

}  // namespace slicecheck::systems::cldnn
