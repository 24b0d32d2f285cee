#include "harness/tools/bench/touch.h"

#include "harness/worker/stopwatch.h"

namespace slicecheck {
namespace {

constexpr int64_t kTouchedLineBytes = 64;
constexpr size_t kShortestSeries = 16;

// Which lines some elements lie in. None lies in two, since the memory starts a page.
class LineMarks {
 public:
  LineMarks(int64_t elements, int64_t width) : width_(width), marks_(elements * width / kTouchedLineBytes + 1) {}

  void mark(int64_t position) { marks_[static_cast<uint64_t>(position * width_) / kTouchedLineBytes] = 1; }
  void mark(const reference::Layout& layout) {
    for_each_position(layout, [this](int64_t position) { mark(position); });
  }

  CacheLines lines() const {
    std::vector<uint32_t> all;
    for (size_t line = 0; line < marks_.size(); ++line) {
      if (marks_[line] != 0) all.push_back(line);
    }
    CacheLines lines;
    for (size_t first = 0; first < all.size();) {
      size_t end = first + 1;
      const int64_t step = end < all.size() ? all[end] - all[first] : 1;
      while (end < all.size() && all[end] - all[end - 1] == step) ++end;
      if (end - first < kShortestSeries) {
        lines.others.push_back(all[first++]);
        continue;
      }
      lines.series.push_back(
          {all[first] * kTouchedLineBytes, step * kTouchedLineBytes, static_cast<int64_t>(end - first)});
      first = end;
    }
    return lines;
  }

 private:
  int64_t width_;
  std::vector<uint8_t> marks_;
};

template <class Byte, class Visit>
void visit_lines(const CacheLines& lines, volatile Byte* memory, Visit visit) {
  for (const auto [first_bytes, stride_bytes, count] : lines.series) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) visit(memory[first_bytes + i * stride_bytes]);
  }
#pragma GCC unroll 4
  for (const uint32_t line : lines.others) visit(memory[line * kTouchedLineBytes]);
}

}  // namespace

int64_t CacheLines::size() const {
  int64_t count = std::ssize(others);
  for (const Series& one : series) count += one.count;
  return count;
}

Touch::Touch(const Call& call, const WorkloadMemory& memory)
    : input_(memory.input()), target_(is_in_place(call.op) ? memory.input() : memory.output()) {
  const Ruling ruling = reference::resolve(call);
  const Answer answer({call}, ruling, false);
  const int64_t width = width_bytes(call.dtype);
  const reference::Layout result = answer.in_place ? answer.inputs.tensor : reference::dense_layout(answer.shape);
  LineMarks read(answer.inputs.elements, width), written(buffer_elements(result), width);
  written.mark(answer.in_place && has_slice(call.op) ? selected_layout(result, ruling.selection) : result);
  if (answer.inputs.value) {
    read.mark(*answer.inputs.value);
  } else if (answer.sources) {
    read.mark(*answer.sources);
  } else if (answer.listed_sources) {
    for (const int64_t position : *answer.listed_sources) {
      if (position != reference::kZero) read.mark(position);
    }
  }
  read_ = read.lines();
  written_ = written.lines();
}

std::vector<double> Touch::take_turn() const {
  return slicecheck::take_turn([this] {
    visit_lines(read_, input_, [](const volatile uint8_t& byte) { [[maybe_unused]] const uint8_t loaded = byte; });
    visit_lines(written_, target_, [](volatile uint8_t& byte) { byte = 3; });
  });
}

}  // namespace slicecheck
