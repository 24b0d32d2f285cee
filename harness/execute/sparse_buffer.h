// A large input that has memory only where it is used. Any other page gets its data when it is first touched, so a
// backend sees the same as in a dense buffer.
#pragma once

#include <atomic>
#include <csignal>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "harness/execute/heartbeat.h"
#include "harness/execute/input_data.h"

namespace slicecheck {

// One at a time in a process, since it handles SIGSEGV while it lasts.
class SparseBuffer {
 public:
  using Range = std::pair<size_t, size_t>;  // of bytes

  // A backend that touches more than this beside the pages in use ends its process, which then `wants_dense`.
  static constexpr size_t kMostStrayBytes = size_t{8} << 20;

  struct Form {
    reference::Layout used;
    int64_t width, tensor_elements, elements;  // the last with the value's
    bool has_copy;                             // without one, pristine() is the buffer itself
    bool operator==(const Form&) const = default;
  };

  // `data` has been chosen. Throws std::bad_alloc if there is not so much address space.
  SparseBuffer(const InputData& data, Form form, Heartbeat& heartbeat);
  SparseBuffer(const SparseBuffer&) = delete;
  SparseBuffer& operator=(const SparseBuffer&) = delete;
  ~SparseBuffer();

  // Whether it is what a new buffer of this form would be, but for its data.
  bool is_like_new(const Form& form) const;
  // Gives it the data that is now chosen.
  void rewrite();
  // Makes one element of pristine() right, wherever it lies.
  void back_pristine(int64_t position) { data_.write(position, 1, pristine() + position * width_); }

  uint8_t* buffer() const { return guarded_.get() + guard_bytes_; }
  // What the buffer held, where it has memory, and then all of the value's.
  uint8_t* pristine() const { return form_.has_copy ? pristine_.get() : buffer(); }
  const std::vector<Range>& backed() const { return backed_; }
  size_t stray_bytes() const { return strays_ * page_bytes_; }

  // Whether the rest of the last page has changed.
  bool is_damaged(size_t padding_bytes) const;
  // Safe in a signal handler.
  std::optional<GuardSide> guard_at(const void* address) const;

 private:
  struct Unmap {
    size_t bytes;
    void operator()(uint8_t* mapping) const;
  };
  using Mapping = std::unique_ptr<uint8_t, Unmap>;

  static Mapping reserve(size_t bytes, int protection);
  static void on_fault(int signal, siginfo_t* info, void* context);
  std::vector<Range> pages_in_use() const;
  void write_pages(Range pages);
  bool open(Range pages);
  void back_stray(size_t at);

  const InputData& data_;
  Heartbeat& heartbeat_;
  Form form_;
  size_t width_, bytes_, page_bytes_, mapped_bytes_, guard_bytes_;
  Mapping guarded_, pristine_;
  std::vector<Range> backed_;
  size_t strays_ = 0;
  std::atomic_flag is_backing_;
  struct sigaction handler_before_{};
};

}  // namespace slicecheck
