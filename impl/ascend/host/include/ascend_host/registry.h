// Where an operator's host code leaves its definition and its functions, as it is loaded.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ascend_host/contexts.h"

namespace slicecheck::ascend_host {

// An input, output or attribute.
struct Operand {
  std::string name;
  bool optional = false;
  std::vector<ge::DataType> types;  // one for each combination that the operator takes
  std::vector<int64_t> preset;      // an attribute's default
  std::optional<float> real;        // that of one which is a float
};

// An argument of the kernel's template, and the values that it may have.
struct TemplateArgument {
  std::string name;
  int bits;
  bool by_position;  // whether the key holds a value's position in the list, or the value
  std::vector<uint64_t> values;
};
using TemplateArguments = std::vector<TemplateArgument>;

struct Operator {
  bool defined = false;
  std::vector<Operand> inputs, outputs, attributes;
  std::map<std::string, std::string> settings;

  ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
  ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
  std::shared_ptr<void> compile_info;

  TemplateArguments template_arguments;
  std::vector<TemplateArguments> selections;  // those of their combinations that are compiled
};

struct Registry {
  std::map<std::string, Operator> operators;
  // The name of the struct that is registered under each name, and every struct as a kernel declares it, in order.
  std::map<std::string, std::string> tiling_classes;
  std::vector<std::string> tiling_structs;
  std::string first_error;  // that the host code has logged in this call
};

Registry& registry();

[[gnu::format(printf, 1, 2)]] void log_error(const char* format, ...);

}  // namespace slicecheck::ascend_host

#define ASCEND_HOST_JOIN(a, b) a##b
#define ASCEND_HOST_NUMBERED(a, b) ASCEND_HOST_JOIN(a, b)
#define ASCEND_HOST_UNIQUE ASCEND_HOST_NUMBERED(ascend_host_registered_, __COUNTER__)

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace gert {

class OpImplRegisterV2 {
 public:
  explicit OpImplRegisterV2(const char* name) : operator_(&slicecheck::ascend_host::registry().operators[name]) {}

  OpImplRegisterV2& InferShape(ge::graphStatus (*function)(InferShapeContext*)) {
    operator_->infer_shape = function;
    return *this;
  }
  OpImplRegisterV2& Tiling(ge::graphStatus (*function)(TilingContext*), size_t /*most_bytes*/ = 0) {
    operator_->tile = function;
    return *this;
  }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(ge::graphStatus (*function)(TilingParseContext*)) {
    operator_->parse = function;
    operator_->compile_info = std::make_shared<CompileInfo>();
    return *this;
  }
  // Types come from the definition, and the host gets the values of all small inputs.
  OpImplRegisterV2& InferDataType(ge::graphStatus (* /*function*/)(InferDataTypeContext*)) { return *this; }
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }

 private:
  slicecheck::ascend_host::Operator* operator_;
};

}  // namespace gert
// NOLINTEND(readability-identifier-naming)

#define IMPL_OP(name) \
  [[maybe_unused]] static const gert::OpImplRegisterV2 ASCEND_HOST_UNIQUE = gert::OpImplRegisterV2(#name)
#define IMPL_OP_INFERSHAPE(name) IMPL_OP(name)
#define IMPL_OP_OPTILING(name) IMPL_OP(name)
