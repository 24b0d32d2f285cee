// A right operator, in the layout of ops-math: y is the box of x that starts at `offsets` and has the shape `size`.
#include "register/op_def_registry.h"

namespace ops {
namespace {

struct Slice : OpDef {
  explicit Slice(const char* name) : OpDef(name) {
    const std::vector data{ge::DT_INT8, ge::DT_FLOAT, ge::DT_FLOAT};
    const std::vector indices{ge::DT_INT64, ge::DT_INT64, ge::DT_INT32};
    Input("x").ParamType(REQUIRED).DataType(data);
    Input("offsets").ParamType(REQUIRED).ValueDepend(REQUIRED).DataType(indices);
    Input("size").ParamType(REQUIRED).ValueDepend(REQUIRED).DataType(indices);
    Output("y").ParamType(REQUIRED).DataType(data);
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(Slice);

}  // namespace
}  // namespace ops
