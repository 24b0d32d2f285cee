// Shapes, tensors and attributes, as an operator's host code gets them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <vector>

#include "ascend_host/types.h"

// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method): the names are the vendor's
namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  Shape() = default;
  Shape(std::initializer_list<int64_t> sides) {
    for (const int64_t side : sides) AppendDim(side);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }
  // An axis past the rank is no error.
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? sides_[axis] : kInvalidDimValue; }
  void SetDim(size_t axis, int64_t side) {
    if (axis >= kMaxDimNum) return;
    sides_[axis] = side;
    rank_ = std::max(rank_, axis + 1);
  }
  Shape& AppendDim(int64_t side) {
    SetDim(rank_, side);
    return *this;
  }
  const int64_t& operator[](size_t axis) const { return sides_.at(axis); }
  int64_t& operator[](size_t axis) { return sides_.at(axis); }

  int64_t GetShapeSize() const {
    int64_t elements = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(elements, GetDim(axis), &elements)) return kInvalidDimValue;
    }
    return elements;
  }
  bool operator==(const Shape& other) const {
    return rank_ == other.rank_ &&
           std::equal(sides_.begin(), sides_.begin() + std::min(rank_, kMaxDimNum), other.sides_.begin());
  }

 private:
  size_t rank_ = 0;
  std::array<int64_t, kMaxDimNum> sides_{};
};

// Only views have strides, and no tensor here is one.
struct Stride : Shape {};

// Every tensor here is plain ND, so its two shapes are one.
struct StorageShape {
  const Shape& GetOriginShape() const { return shape_; }
  const Shape& GetStorageShape() const { return shape_; }
  const Shape& GetShape() const { return shape_; }

  Shape shape_;
};

struct CompileTimeTensorDesc {
  ge::Format GetOriginFormat() const { return ge::FORMAT_ND; }
  ge::Format GetStorageFormat() const { return ge::FORMAT_ND; }
  const CompileTimeTensorDesc& GetFormat() const { return *this; }
  ge::DataType GetDataType() const { return type_; }

  ge::DataType type_ = ge::DT_UNDEFINED;
};

struct Tensor : StorageShape, CompileTimeTensorDesc {
  const StorageShape& GetShape() const { return *this; }
  int64_t GetShapeSize() const { return shape_.GetShapeSize(); }
  size_t GetSize() const { return GetShapeSize() * ge::GetSizeByDataType(type_); }
  const void* GetAddr() const { return data_; }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(data_);
  }

  const void* data_ = nullptr;  // null for the tensors of data, which are on the device
  bool given_ = true;           // false for an optional input that the call leaves out
};

struct ContinuousVector {
  size_t GetSize() const { return numbers_.size(); }
  const void* GetData() const { return numbers_.data(); }

  std::vector<int64_t> numbers_;
};

template <class T>
struct TypedContinuousVector : ContinuousVector {
  const T* GetData() const { return numbers_.data(); }
};

struct RuntimeAttrs {
  struct Value {
    int64_t number = 0;
    bool flag = false;
    float real = 0;
    TypedContinuousVector<int64_t> list;
  };

  size_t GetAttrNum() const { return values_.size(); }
  template <class T>
  const T* GetAttrPointer(size_t index) const {
    if (index >= values_.size()) return nullptr;
    if constexpr (std::is_base_of_v<ContinuousVector, T>) {
      return &values_[index].list;
    } else if constexpr (std::is_same_v<T, bool>) {
      return &values_[index].flag;
    } else if constexpr (std::is_same_v<T, float>) {
      return &values_[index].real;
    } else {
      static_assert(std::is_integral_v<T>, "attributes are integers, floats, booleans and lists of integers");
      return reinterpret_cast<const T*>(&values_[index].number);
    }
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }

  std::vector<Value> values_;
};

}  // namespace gert
// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
