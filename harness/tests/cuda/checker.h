// Holds a backend to the reference. It stands in for the harness's judge, which needs libraries that a machine with a
// GPU may lack.
#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "harness/execute/abi_call.h"
#include "harness/execute/answer.h"
#include "harness/execute/arena.h"
#include "harness/execute/input_data.h"

namespace slicecheck {

class Checker {
 public:
  explicit Checker(const slicecheck_backend& backend) : backend_(backend) {}

  // Returns what is wrong, or nothing. Each buffer begins its skew into its memory.
  std::string check(const Case& c, const Answer& answer, int mode, size_t input_skew_bytes, size_t output_skew_bytes) {
    const uint8_t* pristine = data_.buffer(c, answer.inputs, 0);
    const size_t width = width_bytes(c.call.dtype), tensor_bytes = answer.inputs.tensor_elements * width;
    const std::span input = place(input_memory_, input_skew_bytes, answer.inputs.elements * width);
    std::copy_n(pristine, input.size(), input.begin());
    output_skew_bytes_ = output_skew_bytes;
    shape_.reset();

    slicecheck_call& call = abi_.prepare(c.call, answer.inputs, input.data(), input.data() + tensor_bytes);
    call.mode = mode;
    call.make_output = make_output;
    call.host = this;
    call.paths = &paths_;
    const auto [status, message] = (backend_.*kEntryPoints[ordinal(c.call.op)].function)(&call);
    if (status != SLICECHECK_DONE && status != SLICECHECK_REJECTED) return message;

    // A dense target has no memory that is not its own, and may be too large to copy.
    const size_t own_bytes = answer.in_place && !c.call.view ? tensor_bytes : 0;
    Bytes taken = answer.in_place && c.call.view ? take_target(answer, pristine, input.data()) : Bytes();
    if (!std::equal(input.data() + own_bytes, input.data() + input.size(), pristine + own_bytes))
      return "it wrote to memory that is not its own";
    if (answer.validity == Validity::kUnspecified) return {};
    if (answer.validity == Validity::kInvalid) return status == SLICECHECK_DONE ? "it accepted an invalid call" : "";
    if (status == SLICECHECK_REJECTED) return std::string("it rejected a valid call: ") + message;

    if (!answer.in_place && shape_ != answer.buffer_shape()) return "the shape is wrong";
    if (answer.padded_shape) {
      taken = take_interior(answer, output_.data());
      if (std::ranges::count(output_, kCanary) != std::ssize(output_)) return "it wrote to the output's padding";
    }
    const Difference difference =
        compare(answer, pristine, !taken.empty() ? taken.data() : (answer.in_place ? input : output_).data());
    if (difference.wrong.count == 0) return {};
    return std::to_string(difference.wrong.count) + " of " + std::to_string(element_count(answer.shape)) +
           " elements are wrong, first element " + std::to_string(difference.first);
  }

  uint64_t paths() const { return paths_; }

 private:
  static std::span<uint8_t> place(Bytes& memory, size_t skew_bytes, size_t bytes) {
    if (memory.size() <= skew_bytes + bytes) {
      memory = Bytes();  // first, so that two of the largest are never held
      memory.resize(skew_bytes + bytes + 1);
    }
    return std::span(memory).subspan(skew_bytes, bytes);
  }

  static void* make_output(const slicecheck_call* call, int32_t dtype, int32_t rank, const int64_t* shape) {
    Checker& self = *static_cast<Checker*>(call->host);
    const int64_t elements = element_count(self.shape_.emplace(shape, shape + rank));
    self.output_ =
        place(self.output_memory_, self.output_skew_bytes_, elements * width_bytes(static_cast<Dtype>(dtype)));
    std::ranges::fill(self.output_, kCanary);
    return self.output_.data();
  }

  const slicecheck_backend& backend_;
  AbiCall abi_;
  InputData data_;
  Bytes input_memory_, output_memory_;
  uint64_t paths_ = 0;

  // Of the case in hand.
  size_t output_skew_bytes_ = 0;
  std::optional<Ints> shape_;
  std::span<uint8_t> output_;
};

}  // namespace slicecheck
