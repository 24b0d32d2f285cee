#include "harness/generate/enumeration.h"

#include <algorithm>
#include <stdexcept>

#include "harness/model/dialects.h"
#include "harness/model/operations.h"

namespace slicecheck {
namespace {

using std::to_string;

constexpr double kMostCases = 1e13;
constexpr size_t kMostParts = 500'000;
constexpr const char* kTooMany = "that scope has more cases than a run could check; choose a smaller one";

// Those of the scope that the dialect and some backend have. Float32 is first, and bool, which shows least, is last.
std::vector<Dtype> dtypes_to_enumerate(Dialect dialect, const Scope& scope, const std::vector<Capabilities>& backends) {
  DtypeSet taken;
  for (const Capabilities& backend : backends) taken |= backend.dtypes;
  std::vector<Dtype> dtypes = dtypes_in(scope.dtypes & taken);
  std::erase_if(dtypes, [&](Dtype dtype) { return !has_dtype(dialect, dtype); });
  std::ranges::stable_sort(dtypes, {},
                           [](Dtype dtype) { return int{dtype == Dtype::kBool} - int{dtype == Dtype::kFloat32}; });
  return dtypes;
}

// Those of the scope if it names any, and otherwise the backends' own.
std::vector<Dialect> dialects_to_enumerate(Op op, const Scope& scope, const std::vector<Capabilities>& backends) {
  DialectSet own = native_to_any(backends, op), targets;
  for (const Capabilities& backend : backends) targets |= backend.targets(op);
  const DialectSet chosen = !scope.dialects.all() && targets.any() ? scope.dialects : own.any() ? own : targets;
  std::vector<Dialect> dialects = dialects_in(scope.holds(op) ? chosen & dialects_with(op) : DialectSet());
  std::erase_if(dialects, [&](Dialect dialect) { return dtypes_to_enumerate(dialect, scope, backends).empty(); });
  return dialects;
}

Selection all_ranges(int64_t size, bool backward) {
  Selection ranges{Cut::range(0, 1, 0)};
  for (int64_t start = 0; start < size; ++start) {
    ranges.push_back(Cut::range(start, 1, 1));
    for (int64_t step = backward ? -start : 1; step < size - start; ++step) {
      for (int64_t count = 2, at = start + step; step != 0 && at >= 0 && at < size; at += step)
        ranges.push_back(Cut::range(start, step, count++));
    }
  }
  return ranges;
}

}  // namespace

void Enumeration::add(std::function<Call(Digits&)> make) {
  Digits counting(0);
  make(counting);
  if (static_cast<double>(size()) + counting.combinations() > kMostCases || makers_.size() == kMostParts)
    throw std::invalid_argument(kTooMany);
  ends_.push_back(size() + static_cast<uint64_t>(counting.combinations()));
  makers_.push_back(std::move(make));
}

Case Enumeration::at(uint64_t index) const {
  const size_t part = std::ranges::upper_bound(ends_, index) - ends_.begin();
  Digits digits(index - (part == 0 ? 0 : ends_[part - 1]));
  return {makers_.at(part)(digits)};
}

Selection choose_ranges(Digits& digits, const Ints& shape, bool backward) {
  Selection selection;
  for (const int64_t size : shape) {
    const Selection ranges = all_ranges(size, backward);
    selection.push_back(ranges[digits.between(0, std::ssize(ranges) - 1)]);
  }
  return selection;
}

Enumeration small_scope(const Scope& scope, const std::vector<Capabilities>& backends, int64_t max_rank,
                        int64_t max_side) {
  Enumeration all;
  all.description.push_back("every shape of rank 0 to " + to_string(max_rank) + " with dimensions 0 to " +
                            to_string(max_side));
  const std::vector<Ints> shapes = lists_of(numbers_below(max_side + 1), max_rank);
  for (const Op op : all_ops()) {
    SmallScope part{std::max<int64_t>(max_rank, 1), max_side, dialects_to_enumerate(op, scope, backends)};
    for (const Dialect dialect : part.dialects) {
      std::vector<Dtype> dtypes = dtypes_to_enumerate(dialect, scope, backends);
      if (scope.dtypes.all()) dtypes.resize(1);
      part.names.append(part.names.empty() ? "" : "; ").append(name(dialect)).append(" (" + names_text(dtypes) + ")");
      for (const Dtype dtype : dtypes) {
        for (const Ints& shape : shapes) part.calls.push_back({op, dialect, dtype, shape});
      }
      if (part.calls.size() > kMostParts) throw std::invalid_argument(kTooMany);
    }
    if (!part.dialects.empty()) operation_of(op).enumerate(part, all);
  }
  return all;
}

Enumeration sweep(const Scope& scope, const std::vector<Capabilities>& backends, int64_t max_length, int64_t max_step) {
  constexpr int64_t kAlignmentBytes = 64;  // wider than any vector, so a kernel can tell no further alignments apart
  Enumeration all;
  all.description.push_back("one row of every length from 1 to " + to_string(max_length) +
                            ", at every step from 1 to " + to_string(max_step) +
                            ", starting at every element of its buffer's first 64 bytes");
  for (const Op op : all_ops()) {
    std::vector<Dialect> dialects = dialects_to_enumerate(op, scope, backends);
    if (scope.dialects.all() && !dialects.empty()) dialects.resize(1);  // the kernel is being tested, and not the rules
    for (const Dialect dialect : dialects) {
      const bool backward = has_slice(op) && grammar_of(dialect).backward && grammar_of(dialect).wraps;
      std::vector<Dtype> dtypes;
      for (const Dtype dtype : dtypes_to_enumerate(dialect, scope, backends)) {
        if (scope.dtypes.all() && std::ranges::count(dtypes, width_bytes(dtype), reference::width_bytes) > 0) continue;
        dtypes.push_back(dtype);
        all.add([=](Digits& digits) {
          Row row{digits.between(1, max_length), digits.between(0, kAlignmentBytes / width_bytes(dtype) - 1),
                  digits.between(1, max_step)};
          if (backward && digits.between(0, 1) == 1) row.step = -row.step;
          return operation_of(op).along_row(dialect, dtype, row);
        });
      }
      all.description.push_back(
          std::string(name(op)).append(has_scalar(op) ? "s of the scalar 4 in " : "s in ").append(name(dialect)) +
          " (" + names_text(dtypes) + "), forwards" + (backward ? " and backwards" : ""));
    }
  }
  return all;
}

}  // namespace slicecheck
