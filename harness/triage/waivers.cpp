#include "harness/triage/waivers.h"

#include <array>

#include "reference/layout.h"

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

bool length_overflows(const Call& call, const Ruling& ruling, Verdict verdict) {
  return (verdict == Verdict::kRejectedValid || verdict == Verdict::kMismatch) &&
         any_torch_range(call, ruling, [](Wide step, int64_t size, int64_t) { return step + size - 1 > INT64_MAX; });
}

bool stride_overflows(const Call& call, const Ruling& ruling, Verdict verdict) {
  return verdict == Verdict::kRejectedValid &&
         any_torch_range(call, ruling, [](Wide step, int64_t, int64_t stride) { return step * stride > INT64_MAX; });
}

// Each ellipsis skips all the spare axes, and the next item's size is read from past the tensor's list of sizes.
// Whether that crashes depends on what the heap holds.
bool indexes_past_rank(const Call& call, const Ruling& /*ruling*/, Verdict verdict) {
  size_t ellipses = 0, used_axes = 0;
  bool after_second = false;
  for (const Item& item : call.slice.index) {
    ellipses += item.kind == Item::Kind::kEllipsis ? 1 : 0;
    if (item.kind != Item::Kind::kRange && item.kind != Item::Kind::kPick) continue;
    ++used_axes;
    after_second = ellipses > 1;
  }
  return verdict == Verdict::kCrash && call.dialect == Dialect::kTorch && after_second && used_axes < call.shape.size();
}

struct BuiltIn {
  Waiver waiver;
  bool (*covers)(const Call& call, const Ruling& ruling, Verdict verdict);
};

const std::array<BuiltIn, 3> kOfLibtorch{{
    {{"libtorch.ellipsis-past-rank", "an item after a second ellipsis reads a size from past the rank"},
     indexes_past_rank},
    {{"libtorch.length-overflow", "step + size - 1 passes 2^63 - 1, so the length wraps"}, length_overflows},
    {{"libtorch.stride-overflow", "step * stride passes 2^63 - 1, so the stride wraps"}, stride_overflows},
}};

}  // namespace

const Waiver* waiver_for(std::string_view backend, std::string_view version, const Call& call, const Ruling& ruling,
                         Verdict verdict) {
  if (backend != "libtorch" || version != "2.14.1") return nullptr;
  for (const auto& [waiver, covers] : kOfLibtorch) {
    if (covers(call, ruling, verdict)) return &waiver;
  }
  return nullptr;
}

}  // namespace slicecheck
