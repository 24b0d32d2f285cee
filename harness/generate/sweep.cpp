#include <algorithm>
#include <string>

#include "harness/generate/enumeration.h"
#include "harness/generate/speller.h"
#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

// Wider than any vector, so every alignment that a kernel can tell apart is below it.
constexpr int64_t kAlignmentBytes = 64;

struct Row {
  int64_t length, lead, step;  // `lead` elements come before the lowest one

  int64_t span() const { return (length - 1) * std::abs(step) + 1; }
};

Row draw_row(Digits& digits, int64_t width, int64_t max_length, int64_t max_step, bool backward) {
  Row row{digits.between(1, max_length)};
  row.lead = digits.between(0, kAlignmentBytes / width - 1);
  row.step = digits.between(1, max_step);
  if (backward && digits.between(0, 1) == 1) row.step = -row.step;
  return row;
}

// The row ends where its buffer does.
Call slice_of(Dialect dialect, Dtype dtype, const Row& row) {
  Call call{.dialect = dialect, .dtype = dtype, .shape = Ints(std::max<int64_t>(grammar_of(dialect).min_rank, 1), 1)};
  Selection selection(call.shape.size(), Cut::whole(1));
  call.shape.back() = row.lead + row.span();
  selection.back() = Cut::range(row.step > 0 ? row.lead : call.shape.back() - 1, row.step, row.length);
  static_cast<void>(spell(selection, call));  // every dialect has a range, and only those that can are sent backwards
  return call;
}

Call fill_of(Dialect dialect, Dtype dtype, const Row& row) {
  Call call = plain_fill(dialect, dtype, {row.length});
  if (row.lead > 0 || row.step != 1) call.view = {row.lead, {row.step}};
  return call;
}

}  // namespace

Enumeration sweep(const Scope& scope, const std::vector<Capabilities>& backends, int64_t max_length, int64_t max_step) {
  using std::to_string;
  Enumeration all;
  all.description.push_back("one row of every length from 1 to " + to_string(max_length) +
                            ", at every step from 1 to " + to_string(max_step) +
                            ", starting at every element of its buffer's first 64 bytes");
  for (const Op op : {Op::kSlice, Op::kFill}) {
    std::vector<Dialect> dialects = dialects_to_enumerate(op, scope, backends);
    if (scope.dialects.all() && !dialects.empty()) dialects.resize(1);  // the kernel is on trial, and not the rules
    for (const Dialect dialect : dialects) {
      std::vector<Dtype> dtypes;
      for (const Dtype dtype : dtypes_to_enumerate(dialect, scope, backends)) {
        const auto as_wide = [&](Dtype other) { return width_bytes(other) == width_bytes(dtype); };
        if (!scope.dtypes.all() || std::ranges::none_of(dtypes, as_wide)) dtypes.push_back(dtype);
      }
      const bool backward = op == Op::kSlice && grammar_of(dialect).backward && grammar_of(dialect).wraps;
      for (const Dtype dtype : dtypes) {
        all.add([=](Digits& digits) {
          const Row row = draw_row(digits, width_bytes(dtype), max_length, max_step, backward);
          return (op == Op::kSlice ? slice_of : fill_of)(dialect, dtype, row);
        });
      }
      all.description.push_back(
          std::string(op == Op::kSlice ? "slices in " : "fills of the scalar 4 in ").append(name(dialect)) + " (" +
          names_text(dtypes) + ")" + (backward ? ", forwards and backwards" : ", forwards"));
    }
  }
  return all;
}

}  // namespace slicecheck
