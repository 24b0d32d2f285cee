// Repeats a test on every CPU target that this machine has.
#pragma once

#include <hwy/highway.h>
#include <hwy/targets.h>

#include <catch2/catch_test_macros.hpp>
#include <cstdint>

namespace slicecheck::impl {

template <class Body>
void on_each_target(Body body) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
}

}  // namespace slicecheck::impl
