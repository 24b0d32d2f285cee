// Linked with an operator's host code, it prints what that has registered, as JSON for build.py.
#include <iomanip>
#include <iostream>

#include "ascend_host/template_arguments.h"

namespace slicecheck::ascend_host {
namespace {

void print(const std::string& text) { std::cout << std::quoted(text); }
void print(uint64_t number) { std::cout << number; }
void print(ge::DataType type) { print(ge::TypeUtils::DataTypeToSerialString(type)); }
void print(const Operand& operand);
void print(const Operator& op);

template <class T>
void print(const std::vector<T>& list) {
  std::cout << '[';
  for (size_t i = 0; i < list.size(); ++i) {
    std::cout << (i > 0 ? "," : "");
    print(list[i]);
  }
  std::cout << ']';
}

template <class T>
void print(const std::map<std::string, T>& map) {
  std::cout << '{';
  for (auto entry = map.begin(); entry != map.end(); ++entry) {
    std::cout << (entry != map.begin() ? "," : "") << std::quoted(entry->first) << ':';
    print(entry->second);
  }
  std::cout << '}';
}

template <class T, class... Rest>
void print_fields(char before, const char* name, const T& value, const Rest&... rest) {
  std::cout << before << std::quoted(name) << ':';
  print(value);
  if constexpr (sizeof...(rest) > 0) {
    print_fields(',', rest...);
  } else {
    std::cout << '}';
  }
}

void print(const Operand& operand) {
  print_fields('{', "name", operand.name, "optional", uint64_t{operand.optional}, "types", operand.types);
}

// The template's arguments, by the key that picks them.
std::map<std::string, std::vector<uint64_t>> instances(const Operator& op) {
  std::map<std::string, std::vector<uint64_t>> by_key;
  for (const TemplateArguments& selection : op.selections) {
    std::vector<std::vector<uint64_t>> lists(1);
    for (const TemplateArgument& declared : op.template_arguments) {
      const auto selected = std::ranges::find(selection, declared.name, &TemplateArgument::name);
      std::vector<std::vector<uint64_t>> longer;
      for (const std::vector<uint64_t>& list : lists) {
        for (const uint64_t value : (selected != selection.end() ? *selected : declared).values)
          longer.emplace_back(list).push_back(value);
      }
      lists = std::move(longer);
    }
    for (const std::vector<uint64_t>& list : lists)
      by_key[std::to_string(tiling_key(op.template_arguments, list))] = list;
  }
  return by_key;
}

void print(const Operator& op) {
  print_fields('{', "defined", uint64_t{op.defined}, "tiles", uint64_t{op.tile != nullptr}, "infers",
               uint64_t{op.infer_shape != nullptr}, "inputs", op.inputs, "outputs", op.outputs, "attributes",
               op.attributes, "settings", op.settings, "instances", instances(op));
}

}  // namespace
}  // namespace slicecheck::ascend_host

// NOLINTNEXTLINE(bugprone-exception-escape): only a want of memory throws here
int main() {
  using namespace slicecheck::ascend_host;
  print_fields('{', "operators", registry().operators, "classes", registry().tiling_classes, "structs",
               registry().tiling_structs);
}
