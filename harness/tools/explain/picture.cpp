#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "harness/execute/answer.h"
#include "harness/report/finding_text.h"
#include "harness/tools/explain/explain.h"

namespace slicecheck {
namespace {

constexpr int64_t kStripMarks = 24, kBufferMarks = 64, kMostDrawnBuffer = int64_t{1} << 26;
constexpr int64_t kMostRows = 12, kMostPlanes = 3, kGridWidth = 72, kMostListedSources = 1 << 20;
constexpr int64_t kGap = -1;  // stands for positions that are left out

// Where the position comes in the cut, or -1.
int64_t place_in(const Cut& cut, int64_t position) {
  if (cut.count == 0 || (position - cut.start) % cut.step != 0) return -1;
  const int64_t place = (position - cut.start) / cut.step;
  return place >= 0 && place < cut.count ? place : -1;
}

int64_t position_at(const Cut& cut, int64_t place) { return cut.start + place * cut.step; }

// One mark for each position, or for each run of them if there are too many. below(n) counts the chosen ones below n.
template <class Below>
std::string strip(int64_t size, int64_t most_marks, Below below) {
  const int64_t marks = std::min(size, most_marks);
  std::string text;
  for (int64_t i = 0; i < marks; ++i) {
    const int64_t from = i * size / marks, to = (i + 1) * size / marks, chosen = below(to) - below(from);
    text += chosen == 0 ? '.' : chosen == to - from ? '#' : ':';
  }
  return text;
}

std::string axis_strip(int64_t size, const Cut& cut) {
  const int64_t low = cut.count == 0 ? 0 : std::min(cut.start, position_at(cut, cut.count - 1));
  const int64_t step = cut.count > 1 ? std::abs(cut.step) : 1;
  return strip(size, kStripMarks,
               [&](int64_t end) { return end <= low ? 0 : std::min(cut.count, (end - low - 1) / step + 1); });
}

std::string cut_text(int64_t size, const Cut& cut) {
  if (cut.kind == Cut::Kind::kPick) return fmt::format("{}, and the axis is dropped", cut.start);
  if (cut.count == 0) return "none";
  if (cut.count == size && (cut.step == 1 || size == 1)) return "all";
  Ints first;
  for (int64_t place = 0; place < (cut.count > 4 ? 2 : cut.count); ++place) first.push_back(position_at(cut, place));
  if (cut.count <= 4) return fmt::to_string(fmt::join(first, ", "));
  return fmt::format("{}, ... {} ({} in all)", fmt::join(first, ", "), position_at(cut, cut.count - 1), cut.count);
}

// All the positions of an axis if they fit, and otherwise those where the cut starts and ends, with gaps between.
Ints shown_positions(int64_t size, const Cut& cut, int64_t most) {
  std::set<int64_t> kept;
  Ints shown;
  const auto keep = [&](int64_t position) {
    if (position < 0 || position >= size) return;
    std::set<int64_t> more = kept;
    more.insert(position);
    Ints laid;
    int64_t next = 0;
    for (const int64_t at : more) {
      if (at > next) laid.push_back(at == next + 1 ? next : kGap);
      laid.push_back(at);
      next = at + 1;
    }
    if (size > next) laid.push_back(size == next + 1 ? next : kGap);
    if (std::ssize(laid) > most) return;
    kept = std::move(more);
    shown = std::move(laid);
  };
  const int64_t last = position_at(cut, cut.count - 1), onward = cut.step > 0 ? 1 : -1;
  for (const int64_t position : {cut.start, last, position_at(cut, cut.count > 1 ? 1 : 0), cut.start - onward,
                                 last + onward, int64_t{0}, size - 1})
    keep(position);
  for (int64_t i = 1; i < (size <= most ? size : 4); ++i) {
    for (const int64_t position : {cut.start + i * onward, last - i * onward}) keep(position);
    if (size <= most) keep(i);
  }
  return shown;
}

size_t digits(int64_t number) { return fmt::formatted_size("{}", number); }

}  // namespace

std::vector<std::string> axis_lines(const Ints& shape, const Selection& selection) {
  const int64_t longest = shape.empty() ? 0 : std::ranges::max(shape);
  std::vector<std::string> lines;
  size_t axis = 0;
  for (const Cut& cut : selection) {
    if (cut.kind == Cut::Kind::kNewAxis) {
      lines.emplace_back("a new axis of size 1");
      continue;
    }
    lines.push_back(fmt::format("axis {:<{}}  size {:<{}}  {:<{}}  {}", axis, digits(std::ssize(shape) - 1),
                                shape[axis], digits(longest), axis_strip(shape[axis], cut),
                                std::min(longest, kStripMarks), cut_text(shape[axis], cut)));
    ++axis;
  }
  if (longest > kStripMarks)
    lines.emplace_back("On a long axis a mark is several positions, of which # takes all, : some and . none.");
  return lines;
}

std::vector<std::string> grid_lines(const Ints& shape, const Selection& selection) {
  const int64_t outputs = element_count(output_shape(selection));
  if (shape.empty() || outputs == 0) return {};
  Selection cuts = selection;
  std::erase_if(cuts, [](const Cut& cut) { return cut.kind == Cut::Kind::kNewAxis; });
  const size_t outer = shape.size() - std::min<size_t>(shape.size(), 2);
  const bool has_rows = shape.size() > 1;
  const Cut across = cuts.back(), down = has_rows ? cuts[outer] : Cut::whole(1);
  const int64_t height = has_rows ? shape[outer] : 1, planes = outputs / (across.count * down.count);
  const size_t cell = 1 + std::max({digits(outputs - 1), digits(shape.back() - 1), size_t{2}}),
               margin = has_rows ? digits(height - 1) : 0;
  const Ints columns = shown_positions(shape.back(), across, std::max<int64_t>(kGridWidth / cell, 5));
  const Ints rows = shown_positions(height, down, kMostRows);
  const auto label = [](int64_t position) { return position == kGap ? "~" : std::to_string(position); };
  const auto line = [&](const std::string& head, auto text_at) {
    std::string text = fmt::format("{:>{}} |", head, margin);
    for (const int64_t column : columns) text += fmt::format("{:>{}}", column == kGap ? "~" : text_at(column), cell);
    return text;
  };

  std::vector<std::string> lines{"Each selected element shows its place in the output."};
  for (int64_t plane = 0; plane < planes; ++plane) {
    if (plane == 1 && planes > kMostPlanes) {
      lines.push_back(fmt::format("~ {} more planes", planes - 2));
      plane = planes - 1;
    }
    Ints at(outer);
    for (int64_t axis = std::ssize(at), rest = plane; axis-- > 0; rest /= cuts[axis].count)
      at[axis] = position_at(cuts[axis], rest % cuts[axis].count);
    if (outer > 0) lines.push_back(fmt::format("x[{}]", fmt::join(at, ", ")));
    lines.push_back(line("", label));
    lines.push_back(std::string(margin + 1, '-') + "+" + std::string(cell * columns.size(), '-'));
    for (const int64_t row : rows) {
      const int64_t row_place = place_in(down, row);
      lines.push_back(
          row == kGap ? fmt::format("{:>{}} |", "~", margin) : line(has_rows ? label(row) : "", [&](int64_t column) {
            const int64_t place = place_in(across, column);
            return row_place < 0 || place < 0 ? "."
                                              : std::to_string((plane * down.count + row_place) * across.count + place);
          }));
    }
  }
  return lines;
}

std::vector<std::string> source_lines(const Call& call, const Ruling& ruling) {
  const Expect result = expect_of(call, ruling, kMostListedSources);
  if (!result.take || result.take->empty()) return {};
  const Inputs inputs = inputs_of(without_views(call));
  const int64_t width = result.shape.empty() ? 1 : result.shape.back(), rows = std::ssize(*result.take) / width;
  const size_t cell = digits(inputs.elements) + 2;
  const int64_t columns = std::min<int64_t>(width, kGridWidth / cell);
  std::vector<std::string> lines{
      "The result's rows, by where each element comes from: the input, v the value, - a zero."};
  for (int64_t row = 0; row < std::min(rows, 2 * kMostRows); ++row) {
    std::string& line = lines.emplace_back();
    for (int64_t column = 0; column < columns; ++column)
      line += fmt::format("{:>{}}", source_label(inputs, (*result.take)[row * width + column]), cell);
    if (columns < width) line += " ~";
  }
  if (rows > 2 * kMostRows) lines.push_back(fmt::format("~ {} more rows", rows - 2 * kMostRows));
  return lines;
}

std::vector<std::string> buffer_lines(const Call& call, const Ruling& ruling) {
  const reference::Layout input = input_layout(call);
  const int64_t size = buffer_elements(input);
  if (size == 0 || std::max(size, element_count(call.shape)) > kMostDrawnBuffer) return {};
  std::vector<bool> used(size);
  const auto use = [&](int64_t at) {
    if (at != reference::kZero) used[at] = true;
  };
  if (has_steps(call.op)) {
    std::ranges::for_each(row_of(call.op).map(call, inputs_of(call), ruling).listed_sources.value(), use);
  } else {
    for_each_position(has_slice(call.op) ? selected_layout(input, ruling.selection) : input, use);
  }
  const int64_t marks = std::min(size, kBufferMarks);
  std::map<int64_t, int64_t> below{{0, 0}};
  for (int64_t i = 0; i < marks; ++i) {
    const int64_t from = i * size / marks, to = (i + 1) * size / marks;
    below[to] = below[from] + std::count(used.begin() + from, used.begin() + to, true);
  }
  return {strip(size, kBufferMarks, [&](int64_t end) { return below[end]; }),
          fmt::format("It {} {} of the buffer's {} elements.", is_in_place(call.op) ? "writes" : "reads", below[size],
                      size)};
}

}  // namespace slicecheck
