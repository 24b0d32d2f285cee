// What an operator's shape inference and tiling are called with. Members that end in _ are for whoever calls them.
#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "ascend_host/platform.h"
#include "ascend_host/tensors.h"

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace gert {

struct TilingData {
  void* GetData() { return bytes_.data(); }
  size_t GetCapacity() const { return bytes_.size(); }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }

  alignas(8) std::array<uint8_t, 4096> bytes_{};
  size_t size_ = 0;
};

// One call of an operator.
struct Node {
  const char* name_ = nullptr;
  std::vector<Tensor> inputs_, outputs_;
  RuntimeAttrs attributes_;
  fe::PlatFormInfos platform_{};
  void* compile_info_ = nullptr;

  TilingData tiling_;
  uint64_t key_ = 0;
  uint32_t cores_ = 0;
  std::array<size_t, 16> workspaces_{};
};

class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(Node& node) : node_(node) {}

  const char* GetNodeName() const { return node_.name_; }
  const char* GetNodeType() const { return node_.name_; }
  const ExtendedKernelContext* GetComputeNodeInfo() const { return this; }
  size_t GetInputsNum() const { return std::ranges::count(node_.inputs_, true, &Tensor::given_); }
  size_t GetOutputsNum() const { return node_.outputs_.size(); }
  size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  const RuntimeAttrs* GetAttrs() const { return &node_.attributes_; }
  fe::PlatFormInfos* GetPlatformInfo() const { return &node_.platform_; }

  // The plain forms count the inputs that are given, and the others those that are defined.
  const Tensor* GetInputTensor(size_t index) const {
    for (const Tensor& input : node_.inputs_) {
      if (input.given_ && index-- == 0) return &input;
    }
    return nullptr;
  }
  const Tensor* GetOptionalInputTensor(size_t index) const {
    return index < node_.inputs_.size() && node_.inputs_[index].given_ ? &node_.inputs_[index] : nullptr;
  }
  const Tensor* GetRequiredInputTensor(size_t index) const { return GetOptionalInputTensor(index); }
  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t index) const { return GetOptionalInputTensor(index); }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t index) const { return GetOptionalInputTensor(index); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return output(index); }

 protected:
  Tensor* output(size_t index) const { return index < node_.outputs_.size() ? &node_.outputs_[index] : nullptr; }

  Node& node_;
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return shape_of(GetInputTensor(index)); }
  const Shape* GetOptionalInputShape(size_t index) const { return shape_of(GetOptionalInputTensor(index)); }
  const Shape* GetRequiredInputShape(size_t index) const { return GetOptionalInputShape(index); }
  Shape* GetOutputShape(size_t index) { return output(index) != nullptr ? &output(index)->shape_ : nullptr; }

 private:
  static const Shape* shape_of(const Tensor* tensor) { return tensor != nullptr ? &tensor->shape_ : nullptr; }
};

// It is never called: the types come from the definition.
class InferDataTypeContext : public ExtendedKernelContext {
 public:
  ge::DataType GetInputDataType(size_t index) const { return GetInputTensor(index)->type_; }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    output(index)->type_ = type;
    return ge::GRAPH_SUCCESS;
  }
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  template <class T>
  T* GetCompiledInfo() const {
    return static_cast<T*>(node_.compile_info_);
  }
};

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const StorageShape* GetInputShape(size_t index) const { return GetInputTensor(index); }
  const StorageShape* GetOptionalInputShape(size_t index) const { return GetOptionalInputTensor(index); }
  const StorageShape* GetRequiredInputShape(size_t index) const { return GetOptionalInputTensor(index); }
  const StorageShape* GetOutputShape(size_t index) const { return output(index); }
  static bool InputIsView(size_t /*index*/) { return false; }
  static const Stride* GetInputStride(size_t /*index*/) { return nullptr; }
  template <class T = void>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(node_.compile_info_);
  }

  TilingData* GetRawTilingData() { return &node_.tiling_; }
  template <class T>
  T* GetTilingData() {
    static_assert(sizeof(T) <= sizeof node_.tiling_.bytes_, "tiling data has up to 4096 bytes");
    node_.tiling_.SetDataSize(sizeof(T));
    return static_cast<T*>(node_.tiling_.GetData());
  }
  size_t* GetWorkspaceSizes(size_t count) {
    return count <= node_.workspaces_.size() ? node_.workspaces_.data() : nullptr;
  }
  uint64_t GetTilingKey() const { return node_.key_; }
  uint32_t GetBlockDim() const { return node_.cores_; }
  ge::graphStatus SetTilingKey(uint64_t key) {
    node_.key_ = key;
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus SetBlockDim(uint32_t cores) {
    node_.cores_ = cores;
    return ge::GRAPH_SUCCESS;
  }
  // These choose how a device schedules the cores and splits their memory, which changes nothing here.
  static ge::graphStatus SetScheduleMode(uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }
  static ge::graphStatus SetLocalMemorySize(uint32_t /*bytes*/) { return ge::GRAPH_SUCCESS; }
};

}  // namespace gert
// NOLINTEND(readability-identifier-naming)
