// Spells a call in another dialect with its own words.
#include "harness/generate/edit.h"
#include "harness/generate/translate.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

bool is_like_an_index(Dialect dialect) {
  const Entries entries = descriptor_of(dialect).entries;
  return entries != Entries::kEveryAxis && entries != Entries::kInnermostFirst;
}

// A valid call's own words as a NumPy index, with its open and negative bounds. It is a guess, to be checked.
Index literal_index(const Call& call) {
  if (!is_like_an_index(call.dialect)) return {};
  Index index = index_as_written(call);
  for (Item& item : index) {
    const bool is_far = item.end && (item.step.value_or(1) > 0 ? *item.end >= INT32_MAX : *item.end <= -INT32_MAX);
    if (is_far && !syntax_of(call.dialect).takes_index()) item.end.reset();
  }
  return index;
}

// Only the ranges count, and those after an ellipsis count from the last axis. An open end is `far`, either way.
SliceArgs as_named_axes(const Index& index, int64_t far) {
  SliceArgs args{.strides = Ints{}, .axes = Ints{}};
  int64_t from = 0;
  for (int64_t i = 0; i < std::ssize(index); ++i) {
    const Item& item = index[i];
    const int64_t step = item.step.value_or(1);
    if (item.kind == Item::Kind::kEllipsis) from = -std::ssize(index);
    if (item.kind != Item::Kind::kRange || (!item.begin && !item.end && step == 1)) continue;
    args.begin.push_back(item.begin.value_or(step > 0 ? 0 : -1));
    args.end.push_back(item.end.value_or(step > 0 ? far : -far - 1));
    args.strides->push_back(step);
    args.axes->push_back(from + i);
  }
  return args;
}

}  // namespace

std::optional<Call> literal_spelling(Dialect dialect, const Call& call, const Ruling& ruling) {
  constexpr size_t kMostEntries = 31;
  const Index index = literal_index(call);
  if (index.empty() || index.size() > kMostEntries || !is_like_an_index(dialect)) return std::nullopt;
  Call other{.dialect = dialect, .dtype = call.dtype, .shape = call.shape, .view = call.view};
  if (descriptor_of(dialect).entries == Entries::kNamedAxes) {
    other.slice = as_named_axes(index, has_int32_indices(other) ? INT32_MAX : INT64_MAX);
    if (other.slice.begin.empty()) return std::nullopt;
  } else {
    if (!syntax_of(dialect).takes_index()) other.slice.strides.emplace();
    for (const Item& item : index) append_entry(other, item, 0);
  }
  const Ruling result = reference::resolve(other);
  if (!result.valid() || !same_output(result.selection, ruling.selection)) return std::nullopt;
  return other;
}

}  // namespace slicecheck
