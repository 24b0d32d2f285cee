#include "impl/cuda/launch.h"

#include <algorithm>
#include <bit>
#include <span>

#include "impl/cuda/division.h"
#include "impl/cuda/layout.h"
#include "impl/cuda/tiling.h"
#include "impl/cuda/variants.h"

namespace slicecheck::impl::cuda {
namespace {

// From here on, few of a row's vectors are partial, and tiles gain nothing.
constexpr int64_t kLongRowBytes = 128;

size_t number_of(Variant variant) { return std::ranges::find(kVariants, variant) - kVariants.begin(); }

// Offsets count in `scale_bytes`, which divides every stride.
template <class Index>
void set_walk(Walk<Index>& walk, const Layout& layout, std::span<const Plan::Axis> axes, int scale_bytes) {
  const auto scaled = [shift = std::countr_zero<unsigned>(scale_bytes)](int64_t bytes) {
    return static_cast<Index>(bytes >> shift);
  };
  const Plan::Axis innermost = axes.empty() ? Plan::Axis{} : axes.front();
  walk.src_origin = scaled(static_cast<int64_t>(layout.src - layout.source.begin));
  walk.src_step = scaled(innermost.src_stride_bytes);
  walk.dst_step = scaled(innermost.dst_stride_bytes);
  walk.outer_axes = 0;
  for (size_t k = 1; k < axes.size(); ++k) {
    const Plan::Axis &inner = axes[k - 1], &axis = axes[k];
    walk.axes[walk.outer_axes++] = {divisor_of<Index>(inner.extent),
                                    scaled(axis.src_stride_bytes - inner.extent * inner.src_stride_bytes),
                                    scaled(axis.dst_stride_bytes - inner.extent * inner.dst_stride_bytes)};
  }
}

// A copy or a fill, on its way to a launch.
struct Job {
  const Layout& layout;
  const Tuning& tuning;
  bool fill;
  Vector pattern;

  bool needs_wide(int64_t items, int scale_bytes) const {
    const uint64_t reach_bytes = std::max(layout.source.end - layout.source.begin, layout.dst_bytes);
    return tuning.always_wide || items > INT32_MAX || reach_bytes > uint64_t{UINT32_MAX} * scale_bytes;
  }

  // Returns the number of blocks.
  template <class Index>
  int64_t set_items(Items<Index>& items, int64_t count, int batch) const {
    items = {pattern, layout.source, layout.dst, static_cast<Index>(count), count >= tuning.batched_items};
    return divide_up(count, int64_t{kBlockThreads} * (items.batched ? batch : 1));
  }

  void by_units(Launch& launch) const {
    const auto set = [&](auto& arguments) {
      launch.blocks = set_items(arguments.items, layout.units, kUnitBatch);
      set_walk(arguments.walk, layout, std::span(layout.axes).first(layout.rank), layout.unit_bytes);
    };
    const bool wide = needs_wide(layout.units, layout.unit_bytes);
    launch.variant = number_of({fill ? Method::kFillUnits : Method::kCopyUnits, layout.unit_bytes, wide});
    wide ? set(launch.arguments.wide_units) : set(launch.arguments.units);
  }

  void by_rows(Launch& launch) const {
    const auto outer = std::span(layout.axes).subspan(1, layout.rank - 1);
    uint64_t stride_bits = 0;
    for (const Plan::Axis& axis : outer) stride_bits |= axis.dst_stride_bytes;
    const int64_t row_vectors = Layout::vectors_met(layout.dst, stride_bits, layout.row_bytes);
    const int64_t count = layout.units / layout.axes[0].extent * row_vectors;
    const auto set = [&]<class Index>(RowArguments<Index>& arguments) {
      launch.blocks = set_items(arguments.items, count, kRowBatch);
      arguments.row_bytes = layout.row_bytes;
      arguments.row_vectors = row_vectors;
      arguments.per_row = divisor_of<Index>(row_vectors);
      set_walk(arguments.walk, layout, outer, 1);
    };
    const bool wide = needs_wide(count, 1);
    launch.variant = number_of({fill ? Method::kFillRows : Method::kCopyRows, 16, wide});
    wide ? set(launch.arguments.wide_rows) : set(launch.arguments.rows);
  }

  void prepare(Launch& launch) const {
    if (layout.unit_bytes == sizeof(Vector) || layout.units < tuning.large_units) return by_units(launch);
    if (!fill && layout.row_bytes < kLongRowBytes && set_tiles(layout, tuning, launch)) {
      launch.variant = number_of({Method::kCopyTiles, layout.unit_bytes, false});
      return;
    }
    // A row's two partial vectors cost several stores, so it must hold several units.
    layout.row_bytes >= std::max(24, 8 * layout.unit_bytes) ? by_rows(launch) : by_units(launch);
  }
};

Address address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

}  // namespace

Launch prepare_copy(const Plan& plan, const void* src, void* dst, const Tuning& tuning) {
  Launch launch;
  if (plan.elements == 0) return launch;
  Job{Layout(plan, planning::Source::kTensor, address_of(src), address_of(dst)), tuning, false, {}}.prepare(launch);
  return launch;
}

Launch prepare_fill(const Plan& plan, const Pattern& pattern, void* dst, const Tuning& tuning) {
  Launch launch;
  if (plan.elements == 0) return launch;
  const Layout layout(plan, planning::Source::kPattern, 0, address_of(dst));
  // Every stride is a multiple of the pattern's period, so one turn of it suits all elements.
  Pattern turned;
  std::ranges::rotate_copy(pattern, pattern.end() - static_cast<int>(layout.dst % pattern.size()), turned.begin());
  Job{layout, tuning, true, std::bit_cast<Vector>(turned)}.prepare(launch);
  return launch;
}

}  // namespace slicecheck::impl::cuda
