#include "impl/ascend/tests/plans.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace slicecheck::impl::ascend {
namespace {

using Axis = Plan::Axis;
using Stride = int64_t Axis::*;

class Drawer {
 public:
  explicit Drawer(uint64_t seed) : random_(seed) {}

  int64_t below(int64_t count) { return static_cast<int64_t>(random_() % count); }
  bool percent(int chance) { return below(100) < chance; }
  int64_t one_of(std::initializer_list<int64_t> choices) { return choices.begin()[below(std::ssize(choices))]; }

  // Nests the axes, sometimes in another order, with gaps, backwards, or on top of each other.
  void draw_strides(std::span<Axis> axes, Stride stride, int64_t width, int64_t unit, int gap_chance,
                    bool may_overlap) {
    std::vector<size_t> order(axes.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (percent(15)) std::swap(order.front(), order[below(std::ssize(order))]);
    const int backward_chance = percent(50) ? 0 : 35;
    int64_t pitch = width;
    for (const size_t axis : order) {
      if (pitch < 20'000 && percent(gap_chance)) {
        pitch += unit * one_of({1, 1, 2, 3, 40});
        if (percent(40)) pitch = (pitch + 31) / 32 * 32;
      }
      const bool overlaps = may_overlap && percent(10);
      const int64_t length = overlaps ? below(pitch / unit) * unit : pitch;
      axes[axis].*stride = percent(backward_chance) ? -length : length;
      pitch = overlaps ? pitch + length * (axes[axis].extent - 1) : pitch * axes[axis].extent;
    }
  }

 private:
  std::mt19937_64 random_;
};

// The bytes from the lowest to the highest that the plan touches on one side, and the offset of its first element.
std::pair<int64_t, int64_t> hull_of(const Plan& plan, Stride stride) {
  int64_t below = 0, above = plan.width_bytes;
  for (const Axis& axis : std::span(plan.axes).first(plan.rank))
    (axis.*stride < 0 ? below : above) += (axis.extent - 1) * std::abs(axis.*stride);
  return {below + above, below};
}

void run_plainly(std::span<const Axis> axes, int width, const uint8_t* src, uint8_t* dst) {
  if (axes.empty()) {
    std::memcpy(dst, src, width);
    return;
  }
  for (int64_t i = 0; i < axes[0].extent; ++i)
    run_plainly(axes.subspan(1), width, src + i * axes[0].src_stride_bytes, dst + i * axes[0].dst_stride_bytes);
}

std::vector<uint8_t> noise(int64_t bytes, uint32_t state) {
  std::vector<uint8_t> data(bytes);
  for (uint8_t& byte : data) byte = static_cast<uint8_t>((state = state * 1664525 + 1013904223) >> 24U);
  return data;
}

}  // namespace

Job draw_job(uint64_t seed) {
  Drawer draw(seed);
  Job job{.fill = draw.percent(25)};
  Plan& plan = job.plan;
  plan.width_bytes = static_cast<int>(draw.one_of({1, 1, 2, 4, 8, 16}));
  job.period_bytes = static_cast<int>(std::min<int64_t>(plan.width_bytes, draw.one_of({1, 2, 16, 16, 16})));
  plan.rank = static_cast<int>(draw.one_of({1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 12, 16}));
  const std::span axes = std::span(plan.axes).first(plan.rank);
  const int64_t most_elements = draw.one_of({300, 8000, 8000, 70'000}) / plan.width_bytes;
  plan.elements = 1;
  for (Axis& axis : axes) axis = {1, 0, 0};
  for (int left = 2 * plan.rank; left > 0; --left) {
    Axis& axis = axes[left > plan.rank ? left - plan.rank - 1 : draw.below(plan.rank)];
    const int64_t others = plan.elements / axis.extent, longest = left > plan.rank ? 3 : draw.one_of({8, 70, 5000});
    axis.extent = std::min(2 + draw.below(longest - 1), most_elements / others);
    plan.elements = others * axis.extent;
  }
  if (!job.fill) draw.draw_strides(axes, &Axis::src_stride_bytes, plan.width_bytes, job.period_bytes, 45, true);
  const int dst_gap_chance = job.fill || draw.percent(30) ? 40 : 0;
  draw.draw_strides(axes, &Axis::dst_stride_bytes, plan.width_bytes, job.period_bytes, dst_gap_chance, job.fill);
  plan.src_offset_bytes = hull_of(plan, &Axis::src_stride_bytes).second;
  plan.dst_offset_bytes = hull_of(plan, &Axis::dst_stride_bytes).second;
  job.src_skew_bytes = draw.percent(60) ? 0 : draw.below(32);
  job.dst_skew_bytes = draw.percent(60) ? 0 : draw.below(32);
  return job;
}

std::ostream& operator<<(std::ostream& stream, const Job& job) {
  stream << (job.fill ? "fill" : "slice") << " of width " << job.plan.width_bytes << ", skews " << job.src_skew_bytes
         << " and " << job.dst_skew_bytes << ", axes";
  for (const Axis& axis : std::span(job.plan.axes).first(job.plan.rank))
    stream << " {" << axis.extent << ", " << axis.src_stride_bytes << ", " << axis.dst_stride_bytes << "}";
  return stream;
}

Checked run_job(ascend_sim::Device& device, const Job& job) {
  const Plan& plan = job.plan;
  std::vector<uint8_t> src =
      noise(std::max<int64_t>(hull_of(plan, &Axis::src_stride_bytes).first, job.fill ? 16 : 0), 1);
  for (size_t i = 0; job.fill && i < src.size(); ++i) src[i] = src[i % job.period_bytes];
  std::vector<uint8_t> dst = noise(hull_of(plan, &Axis::dst_stride_bytes).first, 2), expected = dst;
  run_plainly(std::span(plan.axes).first(plan.rank), plan.width_bytes, &src[plan.src_offset_bytes],
              &expected[plan.dst_offset_bytes]);

  device.reset();
  uint8_t* y = device.output(dst.data(), dst.size(), job.dst_skew_bytes);
  Pattern pattern{};
  if (job.fill) std::memcpy(pattern.data(), src.data(), pattern.size());
  const Tiling tiling = job.fill
                            ? simulate_fill(device, plan, pattern, y)
                            : simulate_slice(device, plan, device.input(src.data(), src.size(), job.src_skew_bytes), y);
  return {tiling, dst == expected};
}

}  // namespace slicecheck::impl::ascend
