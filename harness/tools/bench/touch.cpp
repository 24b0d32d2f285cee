#include "harness/tools/bench/touch.h"

#include <algorithm>
#include <span>

#include "harness/worker/stopwatch.h"

namespace slicecheck {
namespace {

constexpr int64_t kTouchedLineBytes = 64;
constexpr size_t kShortestSeries = 16, kFetchedRoundsAhead = 16;
constexpr int64_t kFewestFetchedLines = 1024;
// Inside L1 no order matters, and from memory the plain ones win.
constexpr int64_t kFewestScrambledLines = 512, kMostScrambledLines = 1 << 18;

// Which lines some elements lie in. None lies in two, since the memory starts a page.
class LineMarks {
 public:
  LineMarks(int64_t elements, int64_t width) : width_(width), marks_(elements * width / kTouchedLineBytes + 1) {}

  void mark(int64_t position) { marks_[static_cast<uint64_t>(position * width_) / kTouchedLineBytes] = 1; }
  void mark(const reference::Layout& layout) {
    for_each_position(layout, [this](int64_t position) { mark(position); });
  }

  CacheLines lines() const {
    CacheLines lines;
    std::vector<uint32_t>& all = lines.all;
    for (size_t line = 0; line < marks_.size(); ++line) {
      if (marks_[line] != 0) all.push_back(line * kTouchedLineBytes);
    }
    for (size_t first = 0; first < all.size();) {
      size_t end = first + 1;
      const int64_t step = end < all.size() ? all[end] - all[first] : kTouchedLineBytes;
      while (end < all.size() && all[end] - all[end - 1] == step) ++end;
      if (end - first < kShortestSeries) {
        lines.others.push_back(all[first++]);
        continue;
      }
      lines.series.push_back({all[first], step, static_cast<int64_t>(end - first)});
      first = end;
    }
    return lines;
  }

 private:
  int64_t width_;
  std::vector<uint8_t> marks_;
};

// Visits [0, count) by fours, in a Gray code of those. Steps that are never equal keep the processor from fetching
// lines that are not wanted.
template <class Visit>
void visit_scrambled(size_t count, Visit visit) {
  const size_t rounded = count / 16 * 16;
  for (size_t block = 0; block < rounded; block += 4) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) visit((block ^ (block >> 1 & 12)) + i);
  }
  for (size_t at = rounded; at < count; ++at) visit(at);
}

template <class Byte, class Visit>
void visit_lines(const CacheLines& lines, volatile Byte* memory, Visit visit) {
  for (const auto [first_bytes, stride_bytes, count] : lines.series) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) visit(memory[first_bytes + i * stride_bytes]);
  }
#pragma GCC unroll 4
  for (const uint32_t line : lines.others) visit(memory[line]);
}

template <class Byte, class Visit>
void visit_lines_scrambled(const CacheLines& lines, volatile Byte* memory, Visit visit) {
  for (const CacheLines::Series series : lines.series)
    visit_scrambled(series.count, [=](size_t i) { visit(memory[series.first_bytes + i * series.stride_bytes]); });
  visit_scrambled(lines.others.size(), [=, others = lines.others.data()](size_t i) { visit(memory[others[i]]); });
}

void load_byte(const volatile uint8_t& byte) { [[maybe_unused]] const uint8_t loaded = byte; }
void store_byte(volatile uint8_t& byte) { byte = 3; }

void touch_lines(std::span<const uint32_t> read, const uint8_t* input, std::span<const uint32_t> written,
                 uint8_t* target) {
  for (const uint32_t line : read) load_byte(input[line]);
  for (const uint32_t line : written) store_byte(target[line]);
}

// With kLoads of 0, the number of loads before each store is not a constant.
template <size_t kLoads, size_t kRoundsAhead>
void mix_lines(std::span<const uint32_t> read, const uint8_t* input, std::span<const uint32_t> written,
               uint8_t* target) {
  const size_t loads = kLoads > 0 ? kLoads : read.size() / written.size();
  const size_t rounds = std::min(written.size(), read.size() / loads) - kRoundsAhead;
#pragma GCC unroll 4
  for (size_t round = 0; round < rounds; ++round) {
    for (size_t at = round * loads; at < (round + 1) * loads; ++at) {
      if constexpr (kRoundsAhead > 0) __builtin_prefetch(input + read[at + kRoundsAhead * loads]);
      load_byte(input[read[at]]);
    }
    if constexpr (kRoundsAhead > 0) __builtin_prefetch(target + written[round + kRoundsAhead]);
    store_byte(target[written[round]]);
  }
  touch_lines(read.subspan(rounds * loads), input, written.subspan(rounds), target);
}

template <size_t kLoads>
void mix_scrambled(std::span<const uint32_t> read, const uint8_t* input, std::span<const uint32_t> written,
                   uint8_t* target) {
  const size_t rounds = std::min(written.size(), read.size() / kLoads);
  visit_scrambled(rounds, [=](size_t round) {
    for (size_t i = 0; i < kLoads; ++i) load_byte(input[read[round * kLoads + i]]);
    store_byte(target[written[round]]);
  });
  touch_lines(read.subspan(rounds * kLoads), input, written.subspan(rounds), target);
}

// A store after each load, for as many of each.
void mix_series(std::span<const CacheLines::Series> read, const uint8_t* input, CacheLines::Series written,
                uint8_t* target) {
  uint8_t* line = target + written.first_bytes;
  for (const auto [first_bytes, stride_bytes, count] : read) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i, line += written.stride_bytes) {
      load_byte(input[first_bytes + i * stride_bytes]);
      store_byte(*line);
    }
  }
}

template <size_t kRoundsAhead>
auto mixer_for(int64_t loads) {
  return loads <= 1   ? mix_lines<1, kRoundsAhead>
         : loads == 2 ? mix_lines<2, kRoundsAhead>
         : loads == 3 ? mix_lines<3, kRoundsAhead>
                      : mix_lines<0, kRoundsAhead>;
}

}  // namespace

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

std::vector<Touch::Way> Touch::ways() const {
  const bool mixes = lines_written() > 0 && 2 * lines_read() >= lines_written();
  const int64_t lines = lines_read() + lines_written();
  const bool scrambles = lines >= kFewestScrambledLines && lines <= kMostScrambledLines;
  std::vector ways{Way::kLoadsFirst};
  if (mixes) ways.push_back(Way::kMixed);
  if (mixes && lines_written() >= kFewestFetchedLines) ways.push_back(Way::kFetched);
  if (lines_read() == lines_written() && read_.others.empty() && written_.others.empty() && written_.series.size() == 1)
    ways.push_back(Way::kMixedSeries);
  if (scrambles) ways.push_back(Way::kScrambled);
  if (scrambles && mixes && loads_for_store() <= 2) ways.push_back(Way::kMixedScrambled);
  return ways;
}

std::vector<double> Touch::take_turn(Way way) const {
  const auto load = [](const volatile uint8_t& byte) { load_byte(byte); };
  const auto store = [](volatile uint8_t& byte) { store_byte(byte); };
  if (way == Way::kLoadsFirst) {
    return slicecheck::take_turn([&] {
      visit_lines(read_, input_, load);
      visit_lines(written_, target_, store);
    });
  }
  if (way == Way::kScrambled) {
    return slicecheck::take_turn([&] {
      visit_lines_scrambled(read_, input_, load);
      visit_lines_scrambled(written_, target_, store);
    });
  }
  if (way == Way::kMixedSeries)
    return slicecheck::take_turn([&] { mix_series(read_.series, input_, written_.series.front(), target_); });
  const int64_t loads = loads_for_store();
  auto mix = way == Way::kMixed ? mixer_for<0>(loads) : mixer_for<kFetchedRoundsAhead>(loads);
  if (way == Way::kMixedScrambled) mix = loads <= 1 ? mix_scrambled<1> : mix_scrambled<2>;
  return slicecheck::take_turn([&] { mix(read_.all, input_, written_.all, target_); });
}

}  // namespace slicecheck
