// A spelling follows the call's own words if it can, and is otherwise a translation of what the call selects.
// translate() keeps each cut as it is. One output has several selections, though: x[0, None] is x[0:1]. So this tries
// those too before it says that a dialect has no spelling.
#include <fmt/format.h>

#include <algorithm>

#include "harness/generate/edit.h"
#include "harness/generate/speller.h"
#include "harness/generate/translate.h"
#include "harness/model/dialects.h"
#include "harness/tools/explain/explain.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

using enum Cut::Kind;

// The cuts of the input's axes, each as a range: the same elements, in a shape of the input's rank.
Selection as_ranges(const Selection& selection) {
  Selection ranges;
  for (const Cut& cut : selection) {
    if (cut.kind != kNewAxis) ranges.push_back(Cut::range(cut.start, cut.count > 1 ? cut.step : 1, cut.count));
  }
  return ranges;
}

// Lists the selections with a given output, by lining the input's axes up with the output's in each possible way.
// Ranges come first, so the first has the fewest picks and new axes.
class Alignments {
 public:
  Alignments(const Ints& shape, const Selection& selection)
      : shape_(shape),
        ranges_(as_ranges(selection)),
        output_(output_shape(selection)),
        empty_(element_count(output_) == 0) {
    extend(0, 0);
  }

  const std::vector<Selection>& found() const { return found_; }

 private:
  static constexpr int kMostSteps = 20'000;

  void extend(size_t in, size_t out) {
    if (++steps_ > kMostSteps) return;
    const bool has_in = in < shape_.size(), has_out = out < output_.size();
    if (!has_in && !has_out) found_.push_back(cuts_);
    const auto attempt = [&](Cut cut) {
      cuts_.push_back(cut);
      extend(in + (cut.kind == kNewAxis ? 0 : 1), out + (cut.kind == kPick ? 0 : 1));
      cuts_.pop_back();
    };
    // An empty output has no elements to keep in place: only its shape counts.
    if (has_in && has_out && (empty_ ? output_[out] <= shape_[in] : output_[out] == ranges_[in].count))
      attempt(empty_ ? Cut::whole(output_[out]) : ranges_[in]);
    if (has_out && output_[out] == 1) attempt(Cut::new_axis());
    if (has_in && (empty_ ? shape_[in] > 0 : ranges_[in].count == 1)) attempt(Cut::pick(ranges_[in].start));
  }

  const Ints& shape_;
  Selection ranges_, cuts_;
  Ints output_;
  bool empty_;
  int steps_ = 0;
  std::vector<Selection> found_;
};

std::string rule_text(const Ruling& ruling) {
  return fmt::format("{} ({}, {})", ruling.rule.text, ruling.rule.label,
                     ruling.validity == Validity::kInvalid ? "invalid" : "unspecified");
}

// Why the dialect cannot say even these ranges, one for each axis, in whatever shape. Empty if it can.
std::string why_no_ranges(Call other, const Selection& ranges) {
  const Grammar& grammar = grammar_of(other.dialect);
  const bool empty = std::ranges::count(ranges, 0, &Cut::count) > 0;
  if (empty && !grammar.empty) return "it has no empty output";
  if (std::ssize(other.shape) < grammar.min_rank ||
      (grammar.has_fixed_rank() && std::ssize(ranges) != grammar.min_rank))
    return grammar.min_rank == 4 ? "it takes only inputs of rank 4" : "it takes no input of rank 0";
  for (const Cut& cut : ranges) {
    if (cut.step > 0 || empty) continue;
    if (!grammar.backward) return "it has no negative step";
    if (!grammar.wraps && cut.start + (cut.count - 1) * cut.step == 0)
      return "a backward range cannot reach element 0, since no end is negative (cldnn.range)";
  }
  if (!spell(ranges, other)) return "";
  const Ruling ruling = reference::resolve(other);
  return ruling.valid() ? "" : rule_text(ruling);
}

std::string why_not_this_shape(Dialect dialect, const Call& call, const Selection& selection) {
  const Ints output = output_shape(selection);
  if (!grammar_of(dialect).picks) {
    return output.size() < call.shape.size()   ? "it cannot drop an axis"
           : output.size() > call.shape.size() ? "it cannot add an axis"
                                               : "it can neither drop nor add an axis";
  }
  if (dialect == Dialect::kAcl) {
    if (output.empty()) return "it has no output of rank 0 (acl.shrink-all)";
    return output.size() > 1 && output[0] == 1 ? "it drops an output's leading sizes of 1 (acl.leading-ones)"
                                               : "it cannot add an axis";
  }
  if (dialect == Dialect::kCldnn)
    return "it adds an axis only in a reshape, whose mask is a palindrome and which drops a trailing 1 "
           "(cldnn.new-axis)";
  if (dialect == Dialect::kCann) {
    return output.size() > 8 ? "it has no output above rank 8 (cann.output-rank)"
                             : "its masks have one position for each input axis, which leaves none for a new axis here "
                               "(cann.mask-position)";
  }
  return dialect == Dialect::kTf ? "it would take more than 31 entries (tf.entries)"
                                 : "slicecheck spells at most 60 axes";
}

Spelling fill_spelling(Dialect dialect, const Call& call, const Ruling& ruling) {
  if (std::optional<Call> same = translate(call, ruling, dialect)) return {std::move(same)};
  // The converted value, in the target's own dtype, needs no conversion on which the two could differ.
  Call converted = call;
  for (const std::optional<Ints>& value_shape : {std::optional<Ints>(), std::optional(Ints{})}) {
    for (const Dtype held : {call.dtype, is_complex(call.dtype) ? Dtype::kComplex128 : Dtype::kFloat64}) {
      converted.fill = {held, encode(held, decode(call.dtype, ruling.element)), value_shape};
      if (std::optional<Call> same = translate(converted, ruling, dialect)) return {std::move(same)};
    }
  }
  converted.dialect = dialect;
  converted.fill = {call.dtype, ruling.element};
  if (is_float8(call.dtype))
    converted.fill = {Dtype::kFloat64, encode(Dtype::kFloat64, decode(call.dtype, ruling.element))};
  const Ruling other = reference::resolve(converted);
  return {.why = other.valid() ? "it converts the value to other bits" : rule_text(other)};
}

}  // namespace

Spelling spelling_in(Dialect dialect, const Call& call, const Ruling& ruling) {
  if (!has_op(dialect, call.op)) return {.why = fmt::format("it has no {}", name(call.op))};
  if (!has_dtype(dialect, call.dtype)) return {.why = fmt::format("it has no {}", name(call.dtype))};
  if (has_scalar(call.op)) return fill_spelling(dialect, call, ruling);
  if (call.op != Op::kSlice) {
    std::optional<Call> same = translate(call, ruling, dialect);
    return same ? Spelling{std::move(same)} : Spelling{.why = "it cannot say the same slices, or take the same value"};
  }
  if (std::optional<Call> same = literal_spelling(dialect, call, ruling)) return {std::move(same)};
  if (std::optional<Call> same = translate(call, ruling, dialect)) return {std::move(same)};

  Ruling ranges{.selection = as_ranges(ruling.selection)};
  if (std::ranges::count(ranges.selection, 0, &Cut::count) > 0) {
    for (Cut& cut : ranges.selection) cut = Cut::whole(cut.count);
  }
  Call other{.dialect = dialect, .dtype = call.dtype, .shape = call.shape, .view = call.view};
  if (std::string why = why_no_ranges(other, ranges.selection); !why.empty()) return {.why = std::move(why)};
  const Alignments alignments(call.shape, ruling.selection);
  for (const Selection& selection : alignments.found()) {
    if (std::optional<Call> same = translate(call, {.selection = selection}, dialect)) return {std::move(same)};
  }
  Spelling none{.why = why_not_this_shape(dialect, call, ruling.selection)};
  if (spell(ranges.selection, other)) none.nearest = std::move(other);
  return none;
}

}  // namespace slicecheck
