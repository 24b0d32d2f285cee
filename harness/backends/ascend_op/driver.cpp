// The backend around an operator project: its own shape inference, tiling and kernel, on the simulator.
#include <slicecheck/ascend.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "harness/backends/ascend_op/operands.h"
#include "harness/backends/support.h"

namespace slicecheck::ascend_op {
namespace {

using backends::kDone;

constexpr size_t kMostPaths = 64;

// A graph gives a fill the shape that the operator infers. A single call brings its own.
constexpr std::array<const char*, 3> kFillModes{"inferred-shape", "given-shape", nullptr};

std::string text_of(const gert::Shape& shape) {
  std::string text;
  for (size_t axis = 0; axis < std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum); ++axis)
    text += (axis == 0 ? "" : ", ") + std::to_string(shape.GetDim(axis));
  return "[" + text + "]";
}

ascend_sim::Chip chip() {
  return mapping().arch == ascend_sim::kAscend950.arch ? ascend_sim::kAscend950 : ascend_sim::kAtlasA2;
}

// The vendor's released Slice takes up to a cache line more of the 950's unified buffer than its tiling is told of.
ascend_sim::Chip with_slack(ascend_sim::Chip told) {
  if (told.arch == ascend_sim::kAscend950.arch) told.buffer_bytes += 256;
  return told;
}

class Driver {
 public:
  Driver();

  slicecheck_result slice(const slicecheck_call& call);
  slicecheck_result fill(const slicecheck_call& call);
  slicecheck_result write_slice(const slicecheck_call& call);

  slicecheck_backend backend{};

 private:
  void offer_op();
  void list_paths();
  // As in the toolkit, an input that has the output's name is the same memory.
  bool is_output(size_t input) const {
    return mapping().op != Op::kSlice && op_.inputs[input].name == op_.outputs[0].name;
  }
  slicecheck_result answer(slicecheck_status status, const std::string& message);
  slicecheck_result failure_of(const char* step);
  slicecheck_result infer_shape();
  slicecheck_result require_inferred(const gert::Shape& target, const char* what);
  slicecheck_result tile_and_launch(const slicecheck_call& call, void* output);
  std::vector<uint8_t*> place_arguments(const slicecheck_call& call, void* output);

  const ascend_host::Operator& op_ = ascend_host::registry().operators.at(mapping().name);
  ascend_sim::Device device_{with_slack(ascend_sim::with_users_switches(chip()))};
  Operands operands_{op_};
  gert::Node node_;
  bool parsed_ = false;
  std::string version_, message_;
  std::vector<uint64_t> keys_;
  std::vector<std::string> path_names_;
  std::vector<const char*> paths_;
};

Driver& driver() {
  static Driver driver;
  return driver;
}

Driver::Driver() {
  const Mapping& map = mapping();
  node_.name_ = map.name;
  node_.platform_ = {chip()};
  node_.compile_info_ = op_.compile_info.get();
  version_ = std::string(map.name) + ", simulated " + device_.chip().name;

  backend.abi_version = SLICECHECK_ABI_VERSION;
  backend.struct_size = sizeof backend;
  backend.version = version_.c_str();
  backend.limits = {map.min_rank, map.max_rank, map.max_elements, 0, SLICECHECK_NO_VIEWS, 0};
  for (int32_t dtype = 0; type_of(dtype) != ge::DT_UNDEFINED; ++dtype) {
    if (std::ranges::count(op_.outputs[0].types, type_of(dtype)) > 0) backend.dtypes |= SLICECHECK_BIT(dtype);
  }
  // An operator that takes a dtype which its dialect lacks is not at fault.
  for (const int32_t dtype : {SLICECHECK_COMPLEX32, SLICECHECK_FLOAT8_E8M0, SLICECHECK_HIFLOAT8,
                              SLICECHECK_FLOAT8_E4M3FN, SLICECHECK_FLOAT8_E5M2}) {
    const bool in_tf = dtype == SLICECHECK_FLOAT8_E4M3FN || dtype == SLICECHECK_FLOAT8_E5M2;
    if (map.dialect == Dialect::kOnnx || (map.dialect == Dialect::kTf && !in_tf))
      backend.dtypes &= ~SLICECHECK_BIT(dtype);
  }
  if (backend.dtypes == 0) throw std::invalid_argument("its dialect has none of its dtypes");
  offer_op();
  list_paths();
}

void Driver::offer_op() {
  const Mapping& map = mapping();
  uint32_t own = 0, translated = 0;
  if (map.dialect == Dialect::kPlain) {
    const auto is_step = [](const Source& source) { return source.role == Role::kStrides; };
    translated = SLICECHECK_BIT(map.op == Op::kGradient ? SLICECHECK_TORCH : SLICECHECK_NUMPY);
    backend.limits.refusals |= SLICECHECK_NO_NEGATIVE_STEPS | SLICECHECK_NO_BROADCASTS | SLICECHECK_NO_ALIASES;
    backend.limits.max_step =
        std::ranges::any_of(map.inputs, is_step) || std::ranges::any_of(map.attributes, is_step) ? 0 : 1;
  } else {
    own = SLICECHECK_BIT(map.dialect == Dialect::kTf     ? SLICECHECK_TF
                         : map.dialect == Dialect::kCann ? SLICECHECK_CANN
                                                         : SLICECHECK_ONNX);
  }
  const auto write_slice = [](const slicecheck_call* call) { return driver().write_slice(*call); };
  switch (map.op) {
    case Op::kSlice:
      backend.slice = [](const slicecheck_call* call) { return driver().slice(*call); };
      backend.slice_dialects = own;
      backend.translated_slice_dialects = translated;
      break;
    case Op::kFill:
      backend.fill = [](const slicecheck_call* call) { return driver().fill(*call); };
      backend.translated_fill_dialects = backends::kAllFillDialects;
      backend.limits.refusals |= SLICECHECK_NO_CONVERSIONS;
      if (std::ranges::count(map.attributes, Role::kValue, &Source::role) > 0)
        backend.limits.refusals |= SLICECHECK_NO_NAN_PAYLOADS;
      backend.modes = op_.infer_shape != nullptr ? kFillModes.data() : nullptr;
      break;
    case Op::kAssign:
      backend.assign = write_slice;
      backend.assign_dialects = own;
      backend.translated_assign_dialects = translated;
      break;
    case Op::kGradient:
      backend.gradient = write_slice;
      backend.gradient_dialects = own;
      backend.translated_gradient_dialects = translated;
      break;
  }
}

void Driver::list_paths() {
  std::set<uint64_t> keys;
  for (const Kernel* kernel : mapping().kernels) {
    if (kernel != nullptr) keys.insert(kernel->keys().begin(), kernel->keys().end());
  }
  keys_.assign(keys.begin(), keys.end());
  keys_.resize(std::min(keys_.size(), kMostPaths));
  for (const uint64_t key : keys_) path_names_.push_back("key " + std::to_string(key));
  for (const std::string& name : path_names_) paths_.push_back(name.c_str());
  paths_.push_back(nullptr);
  backend.paths = paths_.data();
}

slicecheck_result Driver::answer(slicecheck_status status, const std::string& message) {
  return {status, (message_ = message).c_str()};
}

slicecheck_result Driver::failure_of(const char* step) {
  const std::string& logged = ascend_host::registry().first_error;
  return answer(SLICECHECK_REJECTED, step + (logged.empty() ? " failed" : ": " + logged));
}

slicecheck_result Driver::infer_shape() {
  ascend_host::registry().first_error.clear();
  gert::InferShapeContext context(node_);
  return op_.infer_shape(&context) == ge::GRAPH_SUCCESS ? kDone : failure_of("InferShape");
}

slicecheck_result Driver::require_inferred(const gert::Shape& target, const char* what) {
  if (op_.infer_shape == nullptr) return kDone;
  if (const slicecheck_result inferred = infer_shape(); inferred.status != SLICECHECK_DONE) return inferred;
  const gert::Shape& shape = node_.outputs_[0].shape_;
  if (shape == target) return kDone;
  return answer(SLICECHECK_CRASHED, "InferShape gives " + text_of(shape) + " for " + what + " of " + text_of(target));
}

// The kernel's arguments are the inputs, the output, the workspace and the tiling data.
std::vector<uint8_t*> Driver::place_arguments(const slicecheck_call& call, void* output) {
  uint8_t* y = device_.output(output, node_.outputs_[0].GetSize());
  std::vector<uint8_t*> arguments;
  for (size_t i = 0; i < node_.inputs_.size(); ++i) {
    const gert::Tensor& input = node_.inputs_[i];
    const Role role = mapping().inputs[i].role;
    const void* data = role == Role::kValue && mapping().op != Op::kFill ? call.value->data : input.data_;
    // Only the shape of a gradient's forward input counts, so it is as dirty as the output.
    if (role == Role::kTensor) data = mapping().op == Op::kGradient ? output : call.tensor.data;
    arguments.push_back(!input.given_ ? nullptr : is_output(i) ? y : device_.input(data, input.GetSize()));
  }
  // A kernel gets what is left once the library calls have their part.
  const size_t asked = node_.workspaces_[0], reserved = platform_ascendc::PlatformAscendC::GetLibApiWorkSpaceSize();
  uint8_t* workspace = device_.workspace(asked >= reserved ? asked - reserved : asked);
  arguments.insert(arguments.end(),
                   {y, workspace, device_.input(node_.tiling_.GetData(), node_.tiling_.GetCapacity())});
  return arguments;
}

// The toolkit neither tiles nor launches for an empty output.
slicecheck_result Driver::tile_and_launch(const slicecheck_call& call, void* output) {
  if (node_.outputs_[0].GetShapeSize() == 0) return kDone;
  ascend_host::registry().first_error.clear();
  gert::TilingParseContext parse_context(node_);
  parsed_ = parsed_ || op_.parse == nullptr || op_.parse(&parse_context) == ge::GRAPH_SUCCESS;
  if (!parsed_) return failure_of("TilingParse");

  node_.tiling_ = {};
  node_.workspaces_ = {};
  node_.key_ = node_.cores_ = 0;
  gert::TilingContext context(node_);
  if (op_.tile(&context) != ge::GRAPH_SUCCESS) return failure_of("Tiling");
  const auto path = std::ranges::find(keys_, node_.key_);
  if (path != keys_.end()) *call.paths |= uint64_t{1} << (path - keys_.begin());

  return ascend_sim::simulate(call, device_, [&] {
    const std::vector<uint8_t*> arguments = place_arguments(call, output);
    bool compiled = true;
    device_.launch(static_cast<int>(node_.cores_),
                   [&] { compiled = operands_.kernel().launch(node_.key_, arguments.data()); });
    return compiled ? kDone : answer(SLICECHECK_CRASHED, "no kernel has the tiling key " + std::to_string(node_.key_));
  });
}

slicecheck_result Driver::slice(const slicecheck_call& call) {
  if (const char* refusal = operands_.spell(call, node_)) return backends::unsupported(refusal);
  if (op_.infer_shape == nullptr) {
    node_.outputs_[0].shape_ = operands_.plain_shape();
  } else if (const slicecheck_result inferred = infer_shape(); inferred.status != SLICECHECK_DONE) {
    return inferred;
  }
  void* output = backends::make_output(call, operands_.output_shape(node_.outputs_[0].shape_));
  return output != nullptr ? tile_and_launch(call, output) : backends::kNoOutput;
}

slicecheck_result Driver::fill(const slicecheck_call& call) {
  if (const char* refusal = operands_.spell(call, node_)) return backends::unsupported(refusal);
  const gert::Shape target = toolkit_shape(call.tensor);
  if (call.mode == 0) {
    if (const slicecheck_result inferred = require_inferred(target, "a fill"); inferred.status != SLICECHECK_DONE)
      return inferred;
  }
  node_.outputs_[0].shape_ = target;
  return tile_and_launch(call, call.tensor.data);
}

// An assignment, in place or into a copy, or a gradient.
slicecheck_result Driver::write_slice(const slicecheck_call& call) {
  if (const char* refusal = operands_.spell(call, node_)) return backends::unsupported(refusal);
  const gert::Shape target = toolkit_shape(call.tensor);
  const char* what = mapping().op == Op::kAssign ? "an assignment" : "a gradient";
  if (const slicecheck_result inferred = require_inferred(target, what); inferred.status != SLICECHECK_DONE)
    return inferred;
  if (target.GetShapeSize() == 0)
    return backends::unsupported("an empty output is not tiled, and the checks are there");
  node_.outputs_[0].shape_ = target;
  bool in_place = false;
  for (size_t i = 0; i < op_.inputs.size(); ++i) in_place |= is_output(i) && mapping().inputs[i].role == Role::kTensor;
  void* output = in_place && mapping().op == Op::kAssign ? call.tensor.data
                                                         : backends::make_output(call, backends::shape_of(call.tensor));
  return output != nullptr ? tile_and_launch(call, output) : backends::kNoOutput;
}

}  // namespace
}  // namespace slicecheck::ascend_op

const slicecheck_backend* slicecheck_get_backend() {
  return slicecheck::ascend_sim::detail::loaded([] { return &slicecheck::ascend_op::driver().backend; });
}
