// The bytes that one copy moves: equal rows, in nested loops.
#pragma once

#include <array>
#include <cstdint>

namespace slicecheck::ascend_sim::detail {

class Rows {
 public:
  struct Axis {
    int64_t count, global_stride_bytes, local_stride_bytes;  // no stride is negative
  };

  explicit Rows(int64_t row_bytes) : row_bytes_(row_bytes) {}

  // Wraps one more loop around the others.
  void repeat(Axis axis) {
    if (axis.count != 1) axes_.at(rank_++) = axis;
  }

  int64_t row_bytes() const { return row_bytes_; }

  // A float, because the parameters of a wrong call can multiply to more than an integer holds.
  double count() const {
    double rows = 1;
    for (size_t axis = 0; axis < rank_; ++axis) rows *= static_cast<double>(axes_[axis].count);
    return rows;
  }

  // From the first row's start to the last row's start.
  int64_t reach(int64_t Axis::* stride) const {
    int64_t bytes = 0;
    for (size_t axis = 0; axis < rank_; ++axis) bytes += (axes_[axis].count - 1) * (axes_[axis].*stride);
    return bytes;
  }

  // Calls visit(offset in global memory, offset in the unified buffer) for each row.
  template <class Visit>
  void for_each(Visit visit) const {
    const Axis inner = rank_ > 0 ? axes_[0] : Axis{1, 0, 0};
    std::array<int64_t, kMostAxes> at{};
    for (int64_t global = 0, local = 0;;) {
      for (int64_t i = 0; i < inner.count; ++i)
        visit(global + i * inner.global_stride_bytes, local + i * inner.local_stride_bytes);
      size_t axis = 1;
      for (; axis < rank_ && ++at[axis] == axes_[axis].count; ++axis) {
        global -= (at[axis] - 1) * axes_[axis].global_stride_bytes;
        local -= (at[axis] - 1) * axes_[axis].local_stride_bytes;
        at[axis] = 0;
      }
      if (axis >= rank_) return;
      global += axes_[axis].global_stride_bytes;
      local += axes_[axis].local_stride_bytes;
    }
  }

 private:
  static constexpr size_t kMostAxes = 5;

  int64_t row_bytes_;
  size_t rank_ = 0;
  std::array<Axis, kMostAxes> axes_{};  // innermost first
};

}  // namespace slicecheck::ascend_sim::detail
