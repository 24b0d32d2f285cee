// One call of a backend on guarded buffers, and the verdict on it.
#pragma once

#include <slicecheck/backend.h>

#include <cstdint>
#include <optional>

#include "harness/execute/abi_call.h"
#include "harness/execute/answer.h"
#include "harness/execute/arena.h"
#include "harness/execute/heartbeat.h"
#include "harness/execute/input_data.h"
#include "harness/execute/outcome.h"
#include "harness/execute/sparse_buffer.h"

namespace slicecheck {

inline constexpr std::string_view kCopiesInputReason = "a buffer above 2 GiB needs a backend that does not copy it";

// Of the element with this row-major number, such as "[2, 0]".
std::string subscript(const Ints& shape, int64_t number);

struct Setting {
  GuardSide side = GuardSide::kBack;
  int data_pattern = 0;
  int mode = 0;
  int threads = 0;
};

class Trial {
 public:
  Trial(const slicecheck_backend& backend, Heartbeat& heartbeat) : backend_(backend), heartbeat_(heartbeat) {}

  // `call` is the case's own, or its translation.
  Outcome run(const Case& c, const Call& call, const Answer& answer, Setting setting);

  // These describe the last run: its wrong elements, its input, and an element of its output if that had the right
  // shape.
  const Difference& difference() const { return difference_; }
  const uint8_t* input() const { return pristine_; }
  const uint8_t* output_element(int64_t number) const {
    return result_ == nullptr ? nullptr : result_ + number * width_;
  }

  // The bytes of input() that can be read, and of a sparse input's, how many the backend had no need of.
  std::vector<SparseBuffer::Range> input_ranges() const;
  size_t stray_bytes() const { return sparse_ ? sparse_->stray_bytes() : 0; }

  // An element of the input's buffer under this data pattern.
  Element input_under(const Case& c, const Answer& answer, int data_pattern, int64_t position);

  // What the backend said of it.
  uint64_t paths() const { return paths_; }
  const slicecheck_model& model() const { return model_; }

  // Of an unspecified case: the result's shape, or the first element filled.
  const Ints& output_shape() const { return output_.requested ? output_.shape : target_shape_; }
  const Element& filled() const { return filled_; }

  // Which guard holds the address, or null. Safe in a signal handler.
  const char* guard_at(const void* address) const;

 private:
  struct Output {
    bool requested = false;
    int32_t dtype = 0, rank = 0;
    Ints shape;
    uint8_t* data = nullptr;
    size_t bytes = 0;
  };

  static void* make_output(const slicecheck_call* call, int32_t dtype, int32_t rank, const int64_t* shape) noexcept;
  slicecheck_result call_backend(const slicecheck_call& call) noexcept;
  uint8_t* place(Arena& arena, const uint8_t* contents, size_t bytes);
  bool place_inputs(const Case& c, const Answer& answer, int data_pattern);
  std::optional<int64_t> first_change();
  std::optional<Outcome> check_memory(const Answer& answer);
  Outcome judge_shape(const Answer& answer, const char* message);
  Outcome judge_output(const Answer& answer, const char* message);
  static const char* case_json(const slicecheck_call* call) noexcept;
  Outcome judge_elements(const Answer& answer);
  uint64_t digest(const Answer& answer);

  const slicecheck_backend& backend_;
  Heartbeat& heartbeat_;
  InputData data_;
  AbiCall abi_;
  GuardedLists lists_;
  std::optional<SparseBuffer> sparse_;
  Arena input_arena_{backend_.alignment_bytes, backend_.padding_bytes};
  Arena value_arena_{backend_.alignment_bytes, backend_.padding_bytes};
  Arena output_arena_{backend_.alignment_bytes, backend_.padding_bytes};

  const Call* call_ = nullptr;
  std::string call_text_;
  GuardSide side_ = GuardSide::kBack;
  int64_t width_ = 1;
  const uint8_t* pristine_ = nullptr;  // a large input that is only read is its own, once it is seen not to have changed
  uint8_t *input_ = nullptr, *value_ = nullptr;  // the value's is null if it has no buffer of its own
  size_t input_bytes_ = 0, value_bytes_ = 0, output_limit_bytes_ = 0;
  Output output_;
  Ints target_shape_;
  Bytes gathered_;
  const uint8_t* result_ = nullptr;
  Difference difference_;
  Element filled_{};
  uint64_t paths_ = 0;
  slicecheck_model model_{};
};

}  // namespace slicecheck
