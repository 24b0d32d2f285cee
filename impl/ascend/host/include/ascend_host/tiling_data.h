// BEGIN_TILING_DATA_DEF: a class with setters on the host, and a plain struct in the kernel.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "ascend_host/registry.h"

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace optiling {

// Fields are laid out as in C, and a struct takes a multiple of 8 bytes.
class TilingDef {
 public:
  explicit TilingDef(const char* name) : name_(name) {}

  size_t GetDataSize() const { return (bytes_ + 7) / 8 * 8; }
  void SaveToBuffer(void* buffer, size_t capacity) const {
    if (GetDataSize() > capacity) return;
    for (const Field& field : fields_) {
      const char* value = reinterpret_cast<const char*>(this) + field.host_offset;
      char* target = static_cast<char*>(buffer) + field.offset;
      if (field.is_struct) {
        reinterpret_cast<const TilingDef*>(value)->SaveToBuffer(target, field.bytes);
      } else {
        std::memcpy(target, value, field.bytes);
      }
    }
  }

  // Registers the kernel's struct, after those inside it.
  const char* declare() const {
    std::string text = std::string("struct alignas(8) ") + name_ + " {";
    for (const Field& field : fields_) {
      if (field.is_struct)
        reinterpret_cast<const TilingDef*>(reinterpret_cast<const char*>(this) + field.host_offset)->declare();
      text += std::string(" ") + field.declaration + (field.count > 0 ? "[" + std::to_string(field.count) + "];" : ";");
    }
    text += " };";
    std::vector<std::string>& structs = slicecheck::ascend_host::registry().tiling_structs;
    if (std::ranges::count(structs, text) == 0) structs.push_back(text);
    return name_;
  }

 protected:
  template <class T>
  bool add_field(const char* declaration, const T* member, size_t count) {
    constexpr bool kIsStruct = std::is_base_of_v<TilingDef, T>;
    size_t bytes = sizeof(T) * std::max<size_t>(count, 1);
    if constexpr (kIsStruct) bytes = member->GetDataSize();
    const size_t offset = (bytes_ + alignof(T) - 1) / alignof(T) * alignof(T);
    fields_.push_back({declaration, count, reinterpret_cast<const char*>(member) - reinterpret_cast<const char*>(this),
                       offset, bytes, kIsStruct});
    bytes_ = offset + bytes;
    return true;
  }

 private:
  struct Field {
    const char* declaration;
    size_t count;  // of an array
    ptrdiff_t host_offset;
    size_t offset, bytes;
    bool is_struct;
  };

  const char* name_;
  std::vector<Field> fields_;
  size_t bytes_ = 0;
};

}  // namespace optiling
// NOLINTEND(readability-identifier-naming)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define BEGIN_TILING_DATA_DEF(name)   \
  struct name : optiling::TilingDef { \
    name() : TilingDef(#name) {}
#define END_TILING_DATA_DEF }
#define TILING_DATA_FIELD_DEF(type, name)          \
  void set_##name(type value) { name##_ = value; } \
  type get_##name() const { return name##_; }      \
  type name##_{};                                  \
  bool name##_added_ = add_field(#type " " #name, &name##_, 0);
#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                     \
  void set_##name(const type* values) { std::memmove(name##_, values, sizeof name##_); } \
  type* get_##name() { return name##_; }                                                 \
  type name##_[count]{};                                                                 \
  bool name##_added_ = add_field(#type " " #name, name##_, count);
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) \
  type name;                                     \
  bool name##_added_ = add_field(#type " " #name, &name, 0);
#define REGISTER_TILING_DATA_CLASS(name, type)            \
  [[maybe_unused]] static const bool ASCEND_HOST_UNIQUE = \
      slicecheck::ascend_host::registry().tiling_classes.emplace(#name, type().declare()).second;
// NOLINTEND(bugprone-macro-parentheses)
