// The cases of a run that has no files: random ones, or all of some set. Each is had by its index.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/generate/aimed.h"
#include "harness/generate/enumeration.h"
#include "harness/generate/generator.h"
#include "harness/generate/neighbourhood.h"

namespace slicecheck {

// The calls that random cases are to be near, if any.
struct Centres {
  std::vector<Call> calls;
  std::string text;  // the same as a JSON array of cases, made once since it goes with each request to a worker
};

// All that it takes to make the same sequence in another process.
struct SequenceSpec {
  enum class Kind : uint8_t { kRandom, kSmallScope, kSweep };

  Kind kind = Kind::kRandom;
  Scope scope;
  std::vector<Capabilities> backends;
  uint64_t seed = 0;
  std::array<int64_t, 2> bounds{};  // the greatest rank and dimension, or length and step
  Centres centres;
  bool aims = false;  // whether aimed cases are among the random ones; they may be far larger
};

class CaseSequence {
 public:
  // Throws std::invalid_argument if it would have no case, or too many.
  explicit CaseSequence(const SequenceSpec& spec) : seed_(spec.seed), aims_(spec.aims) {
    if (!spec.centres.calls.empty()) {
      neighbourhood_.emplace(spec.centres.calls, spec.scope, spec.backends);
      return;
    }
    if (spec.kind == SequenceSpec::Kind::kRandom) {
      generator_.emplace(spec.scope, spec.backends);
      return;
    }
    const auto make = spec.kind == SequenceSpec::Kind::kSweep ? sweep : small_scope;
    enumeration_ = make(spec.scope, spec.backends, spec.bounds[0], spec.bounds[1]);
    if (enumeration_.size() == 0)
      throw std::invalid_argument("no chosen backend has the chosen op and one of the chosen dtypes");
  }

  bool is_random() const { return generator_ || neighbourhood_; }
  uint64_t size() const { return is_random() ? UINT64_MAX : enumeration_.size(); }
  // Whether few other cases would meet the same faults.
  bool is_rare(uint64_t index) const { return generator_ ? aims_ && is_aimed(*generator_, index) : !neighbourhood_; }
  Case at(uint64_t index) const {
    if (generator_ && is_rare(index)) {
      if (std::optional<Case> c = draw_aimed(*generator_, seed_, index)) return *std::move(c);
    }
    if (neighbourhood_) return neighbourhood_->draw(seed_, index);
    return generator_ ? generator_->draw(seed_, index) : enumeration_.at(index);
  }
  const std::vector<std::string>& description() const { return enumeration_.description; }

 private:
  uint64_t seed_;
  bool aims_;
  std::optional<Generator> generator_;
  std::optional<Neighbourhood> neighbourhood_;
  Enumeration enumeration_;
};

}  // namespace slicecheck
