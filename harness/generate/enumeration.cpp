#include "harness/generate/enumeration.h"

#include <algorithm>
#include <stdexcept>

#include "reference/fill/number.h"
#include "reference/reference.h"

namespace slicecheck {

void Enumeration::add(std::function<Call(Digits&)> make) {
  constexpr double kMostCases = 1e13;
  constexpr size_t kMostParts = 500'000;
  Digits counting(0);
  make(counting);
  if (static_cast<double>(size()) + counting.combinations() > kMostCases || makers_.size() == kMostParts)
    throw std::invalid_argument("that scope has more cases than a run could check; choose a smaller one");
  ends_.push_back(size() + static_cast<uint64_t>(counting.combinations()));
  makers_.push_back(std::move(make));
}

Case Enumeration::at(uint64_t index) const {
  const size_t part = std::ranges::upper_bound(ends_, index) - ends_.begin();
  Digits digits(index - (part == 0 ? 0 : ends_[part - 1]));
  return {makers_.at(part)(digits)};
}

std::vector<Dialect> dialects_to_enumerate(Op op, const Scope& scope, const std::vector<Capabilities>& backends) {
  DialectSet own, targets;
  for (const Capabilities& backend : backends) {
    own |= backend.native(op);
    targets |= backend.targets(op);
  }
  const DialectSet chosen = !scope.dialects.all() && targets.any() ? scope.dialects : own.any() ? own : targets;
  std::vector<Dialect> dialects;
  for (size_t i = 0; i < kDialectCount; ++i) {
    const auto dialect = static_cast<Dialect>(i);
    if (chosen[i] && scope.op.value_or(op) == op && has_op(dialect, op) &&
        !dtypes_to_enumerate(dialect, scope, backends).empty()) {
      dialects.push_back(dialect);
    }
  }
  return dialects;
}

std::vector<Dtype> dtypes_to_enumerate(Dialect dialect, const Scope& scope, const std::vector<Capabilities>& backends) {
  std::vector<Dtype> dtypes;
  for (size_t i = 0; i < kDtypeCount; ++i) {
    const auto dtype = static_cast<Dtype>(i);
    const auto takes = [&](const Capabilities& backend) { return backend.dtypes[i]; };
    if (scope.dtypes[i] && has_dtype(dialect, dtype) && std::ranges::any_of(backends, takes)) dtypes.push_back(dtype);
  }
  // A bool shows least of where it came from, so it goes last.
  std::ranges::stable_sort(dtypes, {}, [](Dtype dtype) {
    return dtype == Dtype::kFloat32 ? 0 : dtype == Dtype::kBool ? 2 : 1;
  });
  return dtypes;
}

Call plain_fill(Dialect dialect, Dtype dtype, Ints shape) {
  const Dtype held = is_integer(dtype) && dialect == Dialect::kCann ? dtype : Dtype::kInt64;
  return {.op = Op::kFill,
          .dialect = dialect,
          .dtype = dtype,
          .shape = std::move(shape),
          .fill = {held, encode(held, {4})}};
}

}  // namespace slicecheck
