// The reference against each other backend.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstring>

#include "harness/casefile/index_text.h"
#include "harness/gate/baseline.h"
#include "harness/gate/gate.h"
#include "harness/generate/property.h"
#include "harness/tests/in_process.h"
#include "impl/tests/each_target.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

TEST_CASE("simd agrees with the reference on every CPU target, and supports every case") {
  Loaded simd("simd");
  const rc::Gen<Case> cases = any_case();
  impl::on_each_target([&] {
    CHECK(rc::check([&] {
      const Case c = *cases;
      const bool open = reference::resolve(c.call).validity == Validity::kUnspecified;
      RC_ASSERT(name(simd.run_all_patterns(c)) == (open ? "unspecified" : "pass"));
    }));
  });
}

TEST_CASE("the reference gives its own answers through the backend interface") {
  Loaded reference("reference");
  const rc::Gen<Case> cases = any_case();
  CHECK(rc::check([&] { RC_ASSERT(!is_finding(reference.run_all_patterns(*cases))); }));
}

TEST_CASE("simd rounds as the reference does at, and on each side of, every tie of a narrow float") {
  Loaded simd("simd");
  for (const Dtype dtype : {Dtype::kFloat16, Dtype::kBfloat16, Dtype::kFloat8E4m3fn, Dtype::kFloat8E5m2,
                            Dtype::kFloat8E8m0, Dtype::kHifloat8}) {
    std::vector<float> values;
    for (uint32_t code = 0; code >> (8 * width_bytes(dtype)) == 0; ++code) {
      const auto value =
          static_cast<float>(decode(dtype, {static_cast<uint8_t>(code), static_cast<uint8_t>(code >> 8U)}).re);
      if (std::isfinite(value)) values.push_back(value);
    }
    std::ranges::sort(values);
    const bool cann = dtype == Dtype::kHifloat8;
    Case c{{.op = Op::kFill,
            .dialect = cann ? Dialect::kCann : Dialect::kTorch,
            .dtype = dtype,
            .shape = {2},
            .fill = {Dtype::kFloat32}}};
    if (!cann) c.call.fill.value_shape.emplace();
    for (size_t i = 1; i < values.size(); ++i) {
      const float tie = values[i - 1] / 2 + values[i] / 2;
      for (const float value : {std::nextafter(tie, values[i - 1]), tie, std::nextafter(tie, values[i]), values[i]}) {
        std::memcpy(c.call.fill.value.data(), &value, sizeof value);
        if (simd.judge.check(c, reference::resolve(c.call), GuardSide::kBack).verdict != Verdict::kPass)
          FAIL(case_text(c));
      }
    }
    CHECK(values.size() > 240);
  }
}

bool is_waived(std::string_view backend, std::string_view version, const Call& call, Verdict verdict) {
  const Case c{call};
  return decide({c, {}, "", verdict, "", Retry::kFailed}, built_in_waivers(backend, version)).standing ==
         Standing::kKnown;
}

#if HAVE_PEERS
void check_peer(const std::string& name) {
  Loaded peer(name);
  const rc::Gen<Case> cases = any_case();
  int valid_slices = 0, passed = 0;
  CHECK(rc::check([&] {
    const Case c = *cases;
    const Ruling ruling = reference::resolve(c.call);
    const bool may_crash = is_waived(name, peer.backend.version, c.call, Verdict::kCrash);
    RC_PRE(!may_crash);  // it would end this process
    const Verdict verdict = peer.run_all_patterns(c);
    RC_ASSERT(!is_finding(verdict) || is_waived(name, peer.backend.version, c.call, verdict));
    if (c.call.op != Op::kSlice || !ruling.valid()) return;
    ++valid_slices;
    passed += verdict == Verdict::kPass ? 1 : 0;
  }));
  CHECK(passed >= valid_slices * 8 / 10);
}

TEST_CASE("libtorch agrees with the reference but for its known faults, and runs 80% of valid slices") {
  check_peer("libtorch");
}

TEST_CASE("Eigen agrees with the reference, and runs 80% of valid slices") { check_peer("eigen"); }
#endif

TEST_CASE("libtorch's crash is waived only where a second ellipsis carries an item past the rank") {
  const auto waived = [](const Ints& shape, const char* index) {
    const Call call{.dialect = Dialect::kTorch, .shape = shape, .slice = {.index = parse_index(index)}};
    return is_waived("libtorch", "2.14.1", call, Verdict::kCrash);
  };
  CHECK(waived({2, 2}, "..., ..., 0"));
  CHECK_FALSE(waived({2}, "..., ..., 0"));
  CHECK_FALSE(waived({2, 2}, "..., 0, ..., None"));
  CHECK_FALSE(waived({2, 2}, "..., 0"));
}

TEST_CASE("a waiver covers only its own backend, version, verdict and side of the boundary") {
  const auto waived = [](std::string_view backend, std::string_view version, int64_t step, Verdict verdict) {
    const Call call{.dialect = Dialect::kTorch, .shape = {3}, .slice = {.index = {{.step = step}}}};
    return is_waived(backend, version, call, verdict);
  };
  CHECK(waived("libtorch", "2.14.1", INT64_MAX - 1, Verdict::kRejectedValid));
  CHECK_FALSE(waived("libtorch", "2.14.1", INT64_MAX - 2, Verdict::kRejectedValid));
  CHECK_FALSE(waived("libtorch", "2.14.1", INT64_MAX - 1, Verdict::kCrash));
  CHECK_FALSE(waived("libtorch", "2.15.0", INT64_MAX - 1, Verdict::kRejectedValid));
  CHECK_FALSE(waived("simd", "2.14.1", INT64_MAX - 1, Verdict::kRejectedValid));
}

}  // namespace
}  // namespace slicecheck
