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

std::string text_of(const std::vector<int64_t>& shape) {
  std::string text;
  for (const int64_t side : shape) text += (text.empty() ? "" : ", ") + std::to_string(side);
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

  slicecheck_backend backend{};

 private:
  void list_paths();
  slicecheck_result answer(slicecheck_status status, const std::string& message);
  slicecheck_result failure_of(const char* step);
  slicecheck_result infer_shape();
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
  if (map.dialect == Dialect::kFill) {
    backend.fill = [](const slicecheck_call* call) { return driver().fill(*call); };
    backend.translated_fill_dialects = backends::kAllFillDialects;
    backend.limits.refusals |= SLICECHECK_NO_CONVERSIONS;
    if (std::ranges::count(map.attributes, Role::kValue, &Source::role) > 0)
      backend.limits.refusals |= SLICECHECK_NO_NAN_PAYLOADS;
    backend.modes = op_.infer_shape != nullptr ? kFillModes.data() : nullptr;
  } else if (map.dialect == Dialect::kPlain) {
    const auto is_step = [](const Source& source) { return source.role == Role::kStrides; };
    backend.translated_slice_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY);
    backend.limits.refusals |= SLICECHECK_NO_NEGATIVE_STEPS;
    backend.limits.max_step =
        std::ranges::any_of(map.inputs, is_step) || std::ranges::any_of(map.attributes, is_step) ? 0 : 1;
  } else {
    backend.slice_dialects = SLICECHECK_BIT(map.dialect == Dialect::kTf     ? SLICECHECK_TF
                                            : map.dialect == Dialect::kCann ? SLICECHECK_CANN
                                                                            : SLICECHECK_ONNX);
  }
  if (map.dialect != Dialect::kFill) backend.slice = [](const slicecheck_call* call) { return driver().slice(*call); };
  list_paths();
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

// The kernel's arguments are the inputs, the output, the workspace and the tiling data.
std::vector<uint8_t*> Driver::place_arguments(const slicecheck_call& call, void* output) {
  uint8_t* y = device_.output(output, node_.outputs_[0].GetSize());
  std::vector<uint8_t*> arguments;
  for (size_t i = 0; i < node_.inputs_.size(); ++i) {
    const gert::Tensor& input = node_.inputs_[i];
    const bool is_tensor = mapping().inputs[i].role == Role::kTensor;
    arguments.push_back(!input.given_ ? nullptr
                        : op_.inputs[i].name == op_.outputs[0].name && call.fill != nullptr
                            ? y
                            : device_.input(is_tensor ? call.tensor.data : input.data_, input.GetSize()));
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
  gert::Shape& shape = node_.outputs_[0].shape_;
  if (call.mode == 0 && op_.infer_shape != nullptr) {
    if (const slicecheck_result inferred = infer_shape(); inferred.status != SLICECHECK_DONE) return inferred;
    if (shape != target) {
      return answer(SLICECHECK_CRASHED, "InferShape gives " + text_of(operands_.output_shape(shape)) +
                                            " for a fill of " + text_of(operands_.output_shape(target)));
    }
  }
  shape = target;
  return tile_and_launch(call, call.tensor.data);
}

}  // namespace
}  // namespace slicecheck::ascend_op

const slicecheck_backend* slicecheck_get_backend() {
  return slicecheck::ascend_sim::detail::loaded([] { return &slicecheck::ascend_op::driver().backend; });
}
