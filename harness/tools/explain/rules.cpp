// Finds the rules that shape a valid call, in the dialects whose reference does not record them.
#include <fmt/format.h>

#include <algorithm>

#include "harness/tools/explain/explain.h"
#include "reference/fill/number.h"
#include "reference/layout.h"
#include "reference/reference.h"
#include "reference/slice/common.h"

namespace slicecheck {
namespace {

using enum reference::Mask;
using reference::bit;
using reference::Rule;

constexpr Rule kWraps{"numpy.negative-bound", "a negative begin or end has the axis's size added once"},
    kClamps{"numpy.clamp", "a bound is clamped to [0, size], or with a negative step to [-1, size - 1]"},
    kOpenBound{"numpy.open-bound",
               "an omitted begin is the first position in the step's direction; an omitted end is past the last"},
    kPickRule{"numpy.pick", "an integer keeps one element and drops the axis; a negative one counts from the back"},
    kEarlyBegin{"openvino.early-begin", "a backward begin before the axis is clamped to 0"},
    kEarlyStart{"onnx.early-start", "a backward start before the axis is clamped to 0"};

bool any_set(const Ints& mask) { return std::ranges::count(mask, 1) > 0; }

class RuleFinder {
 public:
  RuleFinder(const Call& call, const Ruling& ruling) : call_(call), args_(call.slice), ruling_(ruling) {}

  std::vector<AppliedRule> find() {
    add_dispute(ruling_);
    for (const Rule& rule : ruling_.applied) add(rule);
    if (call_.op == Op::kFill) {
      in_fill();
    } else {
      constexpr std::array kFinders{&RuleFinder::in_numpy,    &RuleFinder::in_torch, &RuleFinder::in_tf,
                                    &RuleFinder::in_cann,     &RuleFinder::in_onnx,  &RuleFinder::in_infinitensor,
                                    &RuleFinder::in_openvino, &RuleFinder::in_cldnn, &RuleFinder::in_acl};
      if (const size_t at = ordinal(call_.dialect); at < kFinders.size()) (this->*kFinders[at])();
    }
    std::ranges::stable_partition(rules_, &AppliedRule::disputed);
    return std::move(rules_);
  }

 private:
  AppliedRule& add(Rule rule, std::string instance = "") {
    auto found = std::ranges::find(rules_, rule.label, [](const AppliedRule& other) { return other.rule.label; });
    if (found == rules_.end()) found = rules_.insert(found, {rule});
    if (!instance.empty()) found->instances.push_back(std::move(instance));
    return *found;
  }

  void add_if(bool applies, std::string_view label, std::string_view text) {
    if (applies) add({label, text});
  }

  void add_dispute(const Ruling& ruling) {
    if (ruling.valid() && ruling.disputed) add(ruling.rule).disputed = true;
  }

  // A ruling has room for one dispute. Another shows once the cause of that one is edited out.
  template <class Edit>
  void add_dispute_after(Edit edit) {
    Call edited = call_;
    edit(edited.slice);
    add_dispute(reference::resolve(edited));
  }

  void on_range(size_t axis, const Item& range) {
    const int64_t size = call_.shape[axis], low = range.step.value_or(1) > 0 ? 0 : -1, high = size + low;
    const Rule* early = call_.dialect == Dialect::kOnnx       ? &kEarlyStart
                        : call_.dialect == Dialect::kOpenvino ? &kEarlyBegin
                                                              : nullptr;
    for (const auto& [what, bound] : {std::pair{"begin", range.begin}, {"end", range.end}}) {
      if (!bound) {
        add(kOpenBound);
        continue;
      }
      const int64_t wrapped = *bound < 0 ? *bound + size : *bound;
      const auto instance = [&](int64_t from, int64_t to) {
        return fmt::format("axis {}: {} {} becomes {}", axis, what, from, to);
      };
      if (*bound < 0) add(kWraps, instance(*bound, wrapped));
      if (early != nullptr && *what == 'b' && low < 0 && wrapped < 0 && size > 0) {
        add(*early, instance(wrapped, 0));
      } else if (wrapped < low || wrapped > high) {
        add(kClamps, instance(wrapped, std::clamp(wrapped, low, high)));
      }
    }
  }

  void on_index(const std::vector<Item>& index) {
    const size_t used = std::ranges::count(index, Item::Kind::kRange, &Item::kind) +
                        std::ranges::count(index, Item::Kind::kPick, &Item::kind);
    size_t axis = 0;
    for (const Item& item : index) {
      if (item.kind == Item::Kind::kRange) on_range(axis++, item);
      if (item.kind == Item::Kind::kPick) add(kPickRule, fmt::format("axis {} is dropped", axis++));
      add_if(item.kind == Item::Kind::kNewAxis, "numpy.new-axis", "None, or a new-axis bit, adds an axis of size 1");
      if (item.kind != Item::Kind::kEllipsis) continue;
      add({"numpy.ellipsis", "an ellipsis keeps whole the axes that the other items leave"},
          fmt::format("it stands for {} of the axes", call_.shape.size() - used));
      axis += call_.shape.size() - used;
    }
    add_if(axis < call_.shape.size(), "numpy.implied-ellipsis", "the last axes, which no item names, stay whole");
  }

  template <class Masks>
  void on_masked_lists(const SliceArgs& args, const Masks& masks) {
    std::vector<Item> index;
    for (size_t i = 0; i < args.begin.size(); ++i) {
      const Item& item = index.emplace_back(masked_item(args, masks, i));
      add_if(std::ranges::count_if(std::array{kEllipsisMask, kNewAxisMask, kShrinkMask},
                                   [&](auto mask) { return bit(masks[mask], i); }) > 1,
             "tf.mask-order", "an ellipsis bit wins over a new-axis bit, and that over a shrink bit");
      add_if(item.kind == Item::Kind::kPick, "tf.shrink", "a shrink picks begin and ignores end");
      add_if(item.kind == Item::Kind::kRange && !(item.begin && item.end), "tf.open-bounds",
             "begin_mask and end_mask make a range's bound open");
    }
    add_if(std::ranges::any_of(args.mask_bits, [&](int64_t mask) { return mask >> args.begin.size() != 0; }),
           "tf.surplus-bits", "mask bits past the entries are ignored");
    on_index(index);
  }

  size_t axis_of(size_t entry) const {
    if (!args_.axes || args_.axes->empty()) return entry;
    return static_cast<size_t>(reference::wrap((*args_.axes)[entry], std::ssize(call_.shape)));
  }

  void in_numpy() { on_index(args_.index); }

  void in_torch() {
    on_index(args_.index);
    add_if(std::ranges::any_of(args_.index, [](const Item& item) { return item.step >= INT32_MAX; }), "torch.huge-step",
           "a step of any size is valid");
  }

  void in_tf() {
    add_dispute_after([](SliceArgs& args) { args.mask_bits[kBeginMask] = 0; });
    on_masked_lists(args_, args_.mask_bits);
  }

  void in_cann() {
    const size_t rank = call_.shape.size();
    const bool has_axes = args_.axes && !args_.axes->empty();
    SliceArgs full{.begin = Ints(rank), .end = call_.shape, .strides = Ints(rank, 1), .mask_bits = args_.mask_bits};
    for (size_t i = 0; i < args_.begin.size(); ++i) {
      full.begin[axis_of(i)] = args_.begin[i];
      full.end[axis_of(i)] = args_.end[i];
      (*full.strides)[axis_of(i)] = stride_at(args_, i);
    }
    add_if(!has_axes, "cann.default-axes", "absent or empty axes is 0, 1, 2...");
    add_if(has_axes && args_.axes->size() > args_.begin.size(), "cann.surplus-axes",
           "entries of axes past begin are checked and have no effect");
    add_if(args_.mask_bits != SliceArgs{}.mask_bits, "cann.mask-position",
           "mask bit k belongs to position k of lists as long as the rank, not to entry k");
    on_masked_lists(full, full.mask_bits);
  }

  void on_named_axes() {
    add_if(args_.axes.has_value(), "onnx.axes", "each named axis gets a range; axes may be negative and in any order");
    add_if(!args_.axes || !args_.strides || args_.begin.size() < call_.shape.size(), "onnx.defaults",
           "axes is 0, 1, 2... and steps is all 1 unless given; other axes stay whole");
  }

  void in_onnx() {
    for (size_t i = 0; i < args_.begin.size(); ++i) {
      add_dispute_after([&](SliceArgs& args) {
        args = {.begin = {args_.begin[i]},
                .end = {args_.end[i]},
                .strides = Ints{stride_at(args_, i)},
                .axes = Ints{static_cast<int64_t>(axis_of(i))}};
      });
    }
    on_named_axes();
    for (size_t i = 0; i < args_.begin.size(); ++i)
      on_range(axis_of(i), {.begin = args_.begin[i], .end = args_.end[i], .step = stride_at(args_, i)});
  }

  void in_infinitensor() {
    on_named_axes();
    for (size_t i = 0; i < args_.begin.size(); ++i) {
      add_if(std::min(args_.begin[i], args_.end[i]) < 0 || args_.end[i] > call_.shape[axis_of(i)] ||
                 args_.begin[i] > call_.shape[axis_of(i)],
             "infinitensor.upper-clamp",
             "a negative bound has the size added; a bound is clamped to the size, and not to 0");
    }
  }

  void in_openvino() {
    const auto& masks = args_.mask_lists;
    add_if(std::ranges::any_of(masks,
                               [&](const Ints& mask) { return !mask.empty() && mask.size() != args_.begin.size(); }),
           "openvino.short-masks", "a short mask is padded with 0; entries past begin are ignored");
    for (size_t i = 0; i < args_.begin.size(); ++i) {
      add_if(masked_item(args_, masks, i).kind == Item::Kind::kPick && stride_at(args_, i) != 1,
             "openvino.shrink-stride", "a shrink ignores its stride, even 0");
    }
    on_masked_lists(args_, masks);
  }

  void in_cldnn() {
    const auto& masks = args_.mask_lists;
    add_dispute_after([](SliceArgs& args) { args.mask_lists[kShrinkMask].clear(); });
    add_dispute_after([](SliceArgs& args) {
      for (size_t i = 0; i < args.begin.size(); ++i) args.begin[i] *= bit(args.mask_lists[kBeginMask], i) ? 0 : 1;
      args.mask_lists[kBeginMask].clear();
    });
    add_if(any_set(masks[kNewAxisMask]), "cldnn.new-axis",
           "a new axis makes the call a reshape: the lists are ignored, and each one pushes out a trailing 1");
    add_if(any_set(masks[kEndMask]) && !any_set(masks[kNewAxisMask]), "cldnn.end-mask",
           "a masked end is the axis's size");
    add_if(args_.padding.has_value(), "cldnn.padding",
           "the output's buffer grows by the sizes of lower and upper; with fill 0 the border must not be written");
  }

  void in_acl() {
    const Ints& shape = call_.shape;
    const size_t rank =
        shape.end() - std::find_if(shape.begin(), shape.end() - 1, [](int64_t size) { return size != 1; });
    add({"acl.innermost-first", "entry 0 and bit 0 are the last axis of the shape"});
    size_t kept = rank;
    for (size_t i = 0; i < rank; ++i) {
      const int64_t size = shape[shape.size() - 1 - i];
      const bool has_start = i < args_.begin.size(), has_end = i < args_.end.size();
      const bool open_start = has_start && bit(args_.mask_bits[kBeginMask], i);
      const bool open_end = has_end && bit(args_.mask_bits[kEndMask], i), shrink = bit(args_.mask_bits[kShrinkMask], i);
      add_if((has_start && !open_start && (args_.begin[i] < 0 || args_.begin[i] >= size)) ||
                 (has_end && !open_end && !shrink && (args_.end[i] < 0 || args_.end[i] > size)),
             "acl.start-clamp",
             "a negative start has the size added, and is clamped to [0, size - 1]; an end is as in NumPy");
      add_if(open_start || open_end, "acl.masks", "a mask bit makes its bound open");
      add_if(!has_start || !has_end || i >= args_.strides.value_or(Ints{}).size(), "acl.short-lists",
             "a missing entry is start 0, end size or stride 1, and its mask bit is ignored");
      add_if(shrink, "acl.shrink", "a shrink picks the start, whatever the end and the stride's sign");
      kept -= shrink ? 1 : 0;
    }
    add_if(rank < shape.size() || output_shape(ruling_.selection).size() < kept, "acl.leading-ones",
           "leading sizes of 1 are dropped from the input and the output, down to rank 1");
  }

  void in_fill() {
    const bool tensor = call_.fill.value_shape.has_value();
    if (call_.dialect == Dialect::kCann) {
      add_if(tensor, "cann-fill.tensor", "a tensor value that the target holds exactly is copied");
      add_if(!tensor, "cann-fill.convert",
             "a scalar is truncated or rounded once, with no overflow check; hifloat8 rounds ties away from zero");
      return;
    }
    add({"torch-fill.convert",
         "bool is \"not zero\"; integers truncate; floats round to nearest, ties to even; a real type takes the real "
         "part"});
    const Dtype part = part_of(call_.dtype);
    add_if(is_real_float(part) && width_bytes(part) <= 2, "torch-fill.two-roundings",
           "floats narrower than float32 are rounded to float32 first");
    add_if(!tensor && is_unsigned(part) && decode(call_.fill.value_dtype, call_.fill.value).re < 0, "torch-fill.wrap",
           "an unsigned type takes integer scalars down to minus its greatest value, and wraps them");
    add_if(tensor, "torch-fill.tensor", "a tensor value need not fit the target's dtype");
  }

  const Call& call_;
  const SliceArgs& args_;
  const Ruling& ruling_;
  std::vector<AppliedRule> rules_;
};

}  // namespace

std::vector<AppliedRule> applied_rules(const Call& call, const Ruling& ruling) {
  if (!ruling.valid()) return {{ruling.rule, ruling.disputed}};
  return RuleFinder(call, ruling).find();
}

}  // namespace slicecheck
