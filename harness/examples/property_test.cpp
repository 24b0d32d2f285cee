// A property test of a kernel of your own. The test itself is the last few lines.
#include <slicecheck/property.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

using namespace slicecheck::property;

// The kernel under test: ONNX Slice of a vector.
static Output my_slice(const std::vector<float>& x, const Ints& starts, const Ints& ends, const Ints& steps) {
  const int64_t size = std::ssize(x), step = steps.empty() ? 1 : steps[0], last = step > 0 ? size : size - 1;
  const auto bound = [&](int64_t at, int64_t least) {
    return std::max(std::min(at < 0 ? at + size : at, last), least);
  };
  const int64_t start = starts.empty() ? 0 : bound(starts[0], 0),
                end = ends.empty() ? size : bound(ends[0], step > 0 ? 0 : -1);
  std::vector<float> y;
  for (int64_t at = start; size > 0 && (step > 0 ? at < end : at > end); at += step) y.push_back(x[at]);
  return {{std::ssize(y)}, y};
}

TEST_CASE("my slice is ONNX's") {
  const slicecheck_limits limits{
      .min_rank = 1, .max_rank = 1, .max_step = 1000, .refusals = SLICECHECK_NO_VIEWS | SLICECHECK_NO_INVALID};
  const auto kernel = [](const Example& c) {
    return my_slice(c.input<float>(), *c.list("starts"), *c.list("ends"), c.list("steps").value_or(Ints{}));
  };
  CHECK_THAT(kernel, ConformsOn(examples({.dialects = {"onnx"}, .dtypes = {"float32"}, .limits = limits})));
}
