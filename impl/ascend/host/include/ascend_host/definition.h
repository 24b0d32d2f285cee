// OpDef, with which an operator lists its operands, their types and its chips. What only guides a graph compiler is
// accepted and dropped.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "ascend_host/registry.h"

// The names of the chip that the operator is built for, as a list of strings.
#ifndef ASCEND_HOST_CHIPS
#define ASCEND_HOST_CHIPS
#endif

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace ops {

enum Option : uint8_t { IGNORE, OPTIONAL, REQUIRED };

// A handle, which lasts until the next operand is added.
class OpParamDef {
 public:
  explicit OpParamDef(slicecheck::ascend_host::Operand& operand) : operand_(operand) {}

  OpParamDef& ParamType(Option option) {
    operand_.optional = option == OPTIONAL;
    return *this;
  }
  OpParamDef& DataType(const std::vector<ge::DataType>& types) {
    operand_.types = types;
    return *this;
  }
  OpParamDef& Format(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& ValueDepend(Option /*option*/) { return *this; }
  OpParamDef& AutoContiguous() { return *this; }
  OpParamDef& Scalar() { return *this; }

 private:
  slicecheck::ascend_host::Operand& operand_;
};

class OpAttrDef {
 public:
  explicit OpAttrDef(slicecheck::ascend_host::Operand& operand) : operand_(operand) {}

  OpAttrDef& AttrType(Option option) {
    operand_.optional = option == OPTIONAL;
    return *this;
  }
  OpAttrDef& Int() { return *this; }
  OpAttrDef& Int(int64_t preset) {
    operand_.preset = {preset};
    return *this;
  }
  OpAttrDef& Float(float preset = 0) {
    operand_.real = preset;
    return *this;
  }
  OpAttrDef& Bool(bool preset = false) { return Int(preset ? 1 : 0); }
  OpAttrDef& ListInt(const std::vector<int64_t>& preset = {}) {
    operand_.preset = preset;
    return *this;
  }

 private:
  slicecheck::ascend_host::Operand& operand_;
};

struct OpAICoreConfig {
  OpAICoreConfig& DynamicCompileStaticFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    settings_[key] = value;
    return *this;
  }
  // On this chip, these stand for the definition's operands of the same names.
  OpParamDef Input(const char* name) { return OpParamDef(inputs_[name]); }
  OpParamDef Output(const char* name) { return OpParamDef(outputs_[name]); }

  std::map<std::string, std::string> settings_;
  std::map<std::string, slicecheck::ascend_host::Operand> inputs_, outputs_;
};

class OpDef {
 public:
  explicit OpDef(const char* name) : operator_(slicecheck::ascend_host::registry().operators[name]) {
    operator_.defined = true;
  }

  OpParamDef Input(const char* name) { return OpParamDef(add(operator_.inputs, name)); }
  OpParamDef Output(const char* name) { return OpParamDef(add(operator_.outputs, name)); }
  OpAttrDef Attr(const char* name) { return OpAttrDef(add(operator_.attributes, name)); }
  OpDef& SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
    operator_.infer_shape = function;
    return *this;
  }
  OpDef& SetInferDataType(ge::graphStatus (* /*function*/)(gert::InferDataTypeContext*)) { return *this; }

  OpDef& AICore() { return *this; }
  OpDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
    operator_.tile = function;
    return *this;
  }
  OpDef& AddConfig(const char* chip, const OpAICoreConfig& config = {}) {
    for (const auto& [key, value] : config.settings_) operator_.settings[chip + ("/" + key)] = value;
    if (std::ranges::count(std::vector<std::string>{ASCEND_HOST_CHIPS}, chip) == 0) return *this;
    take_types(operator_.inputs, config.inputs_);
    take_types(operator_.outputs, config.outputs_);
    return *this;
  }

 private:
  static slicecheck::ascend_host::Operand& add(std::vector<slicecheck::ascend_host::Operand>& operands,
                                               const char* name) {
    operands.emplace_back().name = name;
    return operands.back();
  }
  static void take_types(std::vector<slicecheck::ascend_host::Operand>& operands,
                         const std::map<std::string, slicecheck::ascend_host::Operand>& own) {
    for (slicecheck::ascend_host::Operand& operand : operands) {
      const auto found = own.find(operand.name);
      if (found != own.end() && !found->second.types.empty()) operand.types = found->second.types;
    }
  }

  slicecheck::ascend_host::Operator& operator_;
};

}  // namespace ops
// NOLINTEND(readability-identifier-naming)

#define OP_ADD(name, ...) static const name ASCEND_HOST_UNIQUE(#name)
