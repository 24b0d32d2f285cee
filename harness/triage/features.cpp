#include "harness/triage/features.h"

#include <algorithm>
#include <cmath>

#include "harness/generate/edit.h"
#include "reference/fill/number.h"
#include "reference/layout.h"

namespace slicecheck {
namespace {

class FeatureList {
 public:
  void add(bool present) { bits_ |= Features{present} << count_++; }
  Features bits() const { return bits_; }

 private:
  Features bits_ = 0;
  int count_ = 0;
};

void add_tensor(FeatureList& list, const Call& call) {
  const int64_t elements = reference::element_count(call.shape);
  list.add(elements == 0);
  for (const size_t rank : {2, 3, 4, 5, 6, 8}) list.add(call.shape.size() >= rank);
  for (const int64_t least : {8, 32, 256, 4096, 65536}) list.add(elements >= least);
  list.add(call.view.has_value());
  list.add(call.view && call.view->offset > 0);
  list.add(has_negative_stride(call));
  list.add(call.view && std::ranges::count(call.view->strides, 0) > 0);
}

void add_selection(FeatureList& list, const Selection& selection) {
  const auto inner = std::find_if(selection.rbegin(), selection.rend(),
                                  [](const Cut& cut) { return cut.kind != Cut::Kind::kNewAxis; });
  const auto add_anywhere_and_innermost = [&](auto test) {
    list.add(std::ranges::any_of(selection, test));
    list.add(inner != selection.rend() && test(*inner));
  };
  add_anywhere_and_innermost([](const Cut& cut) { return cut.step < 0; });
  add_anywhere_and_innermost([](const Cut& cut) { return magnitude(cut.step) > 1; });
  add_anywhere_and_innermost([](const Cut& cut) { return cut.start > 0; });
  add_anywhere_and_innermost([](const Cut& cut) { return cut.count == 0; });
  add_anywhere_and_innermost([](const Cut& cut) { return cut.kind == Cut::Kind::kPick; });
  list.add(std::ranges::count(selection, Cut::Kind::kNewAxis, &Cut::kind) > 0);
}

void add_spelling(FeatureList& list, const Call& call) {
  const SliceArgs& args = call.slice;
  const uint64_t longest = call.shape.empty() ? 0 : std::ranges::max(call.shape);
  for (const Role wanted : {Role::kBegin, Role::kEnd, Role::kStep, Role::kAxis}) {
    bool negative = false;
    uint64_t largest = 0;
    for_each_number(args, [&](int64_t number, Role role, size_t /*entry*/) {
      negative |= role == wanted && number < 0;
      if (role == wanted) largest = std::max(largest, magnitude(number));
    });
    list.add(negative);
    list.add(largest > longest);
    list.add(largest >= uint64_t{1} << 24);
  }
  const auto masked = [&](reference::Mask mask) {
    return args.mask_bits[mask] != 0 || std::ranges::count(args.mask_lists[mask], 1) > 0;
  };
  list.add(masked(reference::kBeginMask));
  list.add(masked(reference::kEndMask));
  list.add(masked(reference::kEllipsisMask) || std::ranges::count(args.index, Item::Kind::kEllipsis, &Item::kind) > 0);
  list.add(args.axes.has_value());
  list.add(args.padding.has_value());
  list.add(args.int32_indices);
}

void add_value(FeatureList& list, const reference::FillArgs& args) {
  const reference::Number value = decode(args.value_dtype, args.value);
  list.add(args.value_shape.has_value());
  list.add(!is_integer(args.value_dtype));
  list.add(value.im != 0);
  list.add(std::signbit(value.re));
  list.add(!std::isfinite(value.re));
  list.add(value.re != std::trunc(value.re));
  list.add(std::fabs(value.re) > 0x1p24L);
}

}  // namespace

Features features_of(const Call& call, const Ruling& ruling) {
  FeatureList list;
  add_tensor(list, call);
  if (call.op == Op::kSlice) {
    add_selection(list, ruling.selection);
    add_spelling(list, call);
  } else {
    add_value(list, call.fill);
  }
  return list.bits();
}

}  // namespace slicecheck
