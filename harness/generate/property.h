// The generator and the shrinker in RapidCheck's terms.
#pragma once

#include <rapidcheck.h>

#include <cstdint>
#include <memory>

#include "harness/generate/generator.h"
#include "harness/generate/shrink.h"

namespace slicecheck {

inline rc::Seq<Case> shrinks_of(const Case& c) { return rc::seq::fromContainer(smaller(c)); }

inline rc::Gen<Case> any_case(const Scope& scope = {}, std::vector<Capabilities> backends = {}) {
  const auto seed = rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()));
  const auto draw = [generator = std::make_shared<Generator>(scope, std::move(backends))](uint64_t value) {
    return generator->draw(value, kOpeningCases);
  };
  return rc::gen::shrink(rc::gen::map(seed, draw), [](const Case& c) { return shrinks_of(c); });
}

}  // namespace slicecheck
