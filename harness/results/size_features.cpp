#include <algorithm>

#include "harness/results/feature_list.h"

namespace slicecheck {
namespace {

// What a valid call reads of its input, or writes of its target: axes that give several elements.
struct Walk {
  reference::Layout layout;
  int64_t elements = 0;
  reference::Layout::Axis row{0, 0}, rows{0, 0};  // the last axis, and the one before

  Walk(const Call& call, const Ruling& ruling) {
    if (!ruling.valid() || has_steps(call.op)) return;
    layout = has_slice(call.op) ? selected_layout(input_layout(call), ruling.selection) : input_layout(call);
    elements = element_count(shape_of(layout));
    std::erase_if(layout.axes, [](reference::Layout::Axis axis) { return axis.size == 1; });
    if (elements == 0) layout = {};
    if (!layout.axes.empty()) row = layout.axes.back();
    if (layout.axes.size() > 1) rows = layout.axes[layout.axes.size() - 2];
  }
};

}  // namespace

Amounts amounts_of(const Call& call, const Ruling& ruling) {
  const Walk walk(call, ruling);
  const int64_t width = width_bytes(call.dtype), bytes = walk.elements * width, row_bytes = walk.row.size * width;
  const int64_t pitch_bytes = std::abs(walk.rows.stride) * width;
  Amounts amounts{walk.elements,
                  bytes,
                  (bytes + 31) / 32,
                  walk.row.size,
                  row_bytes,
                  (row_bytes + 31) / 32,
                  walk.row.size > 0 ? walk.elements / walk.row.size : 0,
                  pitch_bytes,
                  pitch_bytes - row_bytes,
                  std::abs(walk.row.stride) * width,
                  call.shape.empty() ? 0 : call.shape.back(),
                  element_count(call.shape)};
  for (size_t i = 0; i < amounts.size(); ++i) {
    const bool is_in_bytes = kAmountTexts[i].second.starts_with(" bytes");
    if (amounts[i] <= (is_in_bytes ? 64 : 8)) amounts[i] = 0;
  }
  return amounts;
}

void add_large_sizes(FeatureList& list, const Call& call, const Ruling& ruling) {
  const Walk walk(call, ruling);
  const int64_t width = width_bytes(call.dtype), farthest = buffer_elements(walk.layout) - 1;
  int64_t stride = 0;
  Ints strides;
  for (const reference::Layout::Axis& axis : walk.layout.axes)
    stride = std::max(stride, std::abs(strides.emplace_back(axis.stride)));
  for (const int power : {32, 31}) {
    for (const auto& [unit, scale] : {std::pair("elements", int64_t{1}), {"bytes", width}}) {
      list.add(farthest * scale >> power > 0, "an element in use is at least 2^{} {} in", power, unit);
      list.add(walk.layout.offset * scale >> power > 0, "the first element is at least 2^{} {} in", power, unit);
      list.add(stride * scale >> power > 0, "a loop steps by at least 2^{} {}", power, unit);
      list.add(buffer_elements(call.shape, call.view) * scale >> power > 0, "the buffer has at least 2^{} {}", power,
               unit);
    }
    list.add(std::ranges::any_of(call.shape, [&](int64_t size) { return size >> power > 0; }),
             "a dimension is at least 2^{}", power);
  }
  const int64_t buffer = buffer_elements(call.shape, call.view),
                lowest = walk.layout.offset - least_offset(shape_of(walk.layout), strides);
  for (const int64_t bytes : {16, 32, 64}) {
    list.add(buffer * width % bytes != 0, "the buffer's bytes are no multiple of {}", bytes);
    list.add(walk.elements > 0 && (buffer - 1 - farthest) * width < buffer * width % bytes,
             "an element in use is in a last, partial block of {} bytes", bytes);
    list.add(walk.elements > 0 && lowest * width < bytes, "an element in use is in the buffer's first {} bytes", bytes);
  }
  list.add_ladder(walk.elements * width, "the output has", " bytes", 23, 27);
  list.add_ladder(walk.row.size * width, "a row has", " bytes", 23, 26);
  for (int power = 20; power >= 6; --power) {
    const auto is_multiple = [&](int64_t elements) { return elements > 0 && elements * width % (1 << power) == 0; };
    list.add(is_multiple(walk.elements), "the output's bytes are a multiple of {}", fmt::group_digits(1 << power));
    list.add(is_multiple(walk.row.size), "a row's bytes are a multiple of {}", fmt::group_digits(1 << power));
  }
}

}  // namespace slicecheck
