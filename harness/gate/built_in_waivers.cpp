#include "harness/gate/baseline.h"

#include "harness/casefile/index_text.h"

namespace slicecheck {
namespace {

using Wide = __int128;

// Whether test(step, size, stride) holds for some range of a valid torch slice.
template <class Test>
bool any_torch_range(const Call& call, const Ruling& ruling, Test test) {
  if (call.dialect != Dialect::kTorch) return false;
  const reference::Layout layout = reference::input_layout(call);
  auto axis = layout.axes.begin();
  for (const Cut& cut : ruling.selection) {
    if (cut.kind == Cut::Kind::kNewAxis) continue;
    if (test(Wide{cut.step}, axis->size, axis->stride)) return true;
    ++axis;
  }
  return false;
}

bool length_overflows(const Call& call, const Ruling& ruling) {
  return any_torch_range(call, ruling, [](Wide step, int64_t size, int64_t) { return step + size - 1 > INT64_MAX; });
}

bool stride_overflows(const Call& call, const Ruling& ruling) {
  return any_torch_range(call, ruling, [](Wide step, int64_t, int64_t stride) { return step * stride > INT64_MAX; });
}

// Each ellipsis skips all the spare axes, and the next item's size is read from past the tensor's list of sizes.
// Whether that crashes depends on what the heap holds.
bool indexes_past_rank(const Call& call, const Ruling& /*ruling*/) {
  size_t ellipses = 0, used_axes = 0;
  bool after_second = false;
  for (const Item& item : call.slice.index) {
    ellipses += item.kind == Item::Kind::kEllipsis ? 1 : 0;
    if (item.kind != Item::Kind::kRange && item.kind != Item::Kind::kPick) continue;
    ++used_axes;
    after_second = ellipses > 1;
  }
  return call.dialect == Dialect::kTorch && after_second && used_axes < call.shape.size();
}

Case torch_slice(Ints shape, std::string_view index) {
  return {
      {.dialect = Dialect::kTorch, .dtype = Dtype::kFloat32, .shape = std::move(shape), .slice = {parse_index(index)}}};
}

constexpr uint32_t bit(Verdict verdict) { return 1U << ordinal(verdict); }

}  // namespace

std::vector<Waiver> built_in_waivers(std::string_view backend, std::string_view version) {
  if (backend != "libtorch" || version != "2.14.1") return {};
  return {{.id = "libtorch.ellipsis-past-rank",
           .note = "an item after a second ellipsis reads a size from past the rank",
           .verdicts = bit(Verdict::kCrash),
           .flaky = true,
           .witness = torch_slice({1, 1}, "..., ..., ..., 0"),
           .test = indexes_past_rank},
          {.id = "libtorch.length-overflow",
           .note = "step + size - 1 passes 2^63 - 1, so the length wraps",
           .verdicts = bit(Verdict::kRejectedValid) | bit(Verdict::kMismatch),
           .witness = torch_slice({2}, "::9223372036854775807"),
           .test = length_overflows},
          {.id = "libtorch.stride-overflow",
           .note = "step * stride passes 2^63 - 1, so the stride wraps",
           .verdicts = bit(Verdict::kRejectedValid),
           .witness = torch_slice({1, 2}, "::9223372036854775806"),
           .test = stride_overflows}};
}

}  // namespace slicecheck
