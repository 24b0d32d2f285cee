// One function a dialect. resolve() has checked the dtype and the indices' width.
#pragma once

#include "reference/call.h"
#include "reference/ruling.h"

namespace slicecheck::reference {

Ruling slice_numpy(const Call& call);
Ruling slice_torch(const Call& call);
Ruling slice_tf(const Call& call);
Ruling slice_cann(const Call& call);
Ruling slice_onnx(const Call& call);
Ruling slice_infinitensor(const Call& call);
Ruling slice_openvino(const Call& call);
Ruling slice_cldnn(const Call& call);
Ruling slice_acl(const Call& call);

}  // namespace slicecheck::reference
