// Makes one failing case small, and tries the cases around that.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "harness/triage/conditions.h"
#include "harness/triage/prober.h"

namespace slicecheck {

// The dtypes of the scope that the backend takes; if there is none, `own`.
std::vector<Dtype> dtypes_to_try(const Scope& scope, const Capabilities& backend, Dtype own);

class Investigator {
 public:
  using Avoided = std::function<bool(const Case&, const Phrases&)>;

  // No `avoided` case is tried: another fault would make it fail.
  Investigator(Prober& prober, const Scope& scope, Signature signature, CallOptions way, Avoided avoided)
      : prober_(prober), scope_(scope), signature_(std::move(signature)), way_(way), avoided_(std::move(avoided)) {}

  // It keeps the signature. With `any_kind`, it may move to another dialect and dtype of the scope.
  Case shrink(Case c, bool any_kind);

  void try_neighbours(const Case& witness);

  // Each case tried so far that has passed, or failed with the signature.
  std::vector<Sample> take_samples() { return std::move(samples_); }

 private:
  bool fails(const Case& c);
  Case descend(Case c);
  Case in_plainest_kind(Case c);
  Case in_widest_dtype(Case c);
  std::optional<Case> in_dialect(const Case& c, size_t dialect) const;
  std::optional<Case> in_dtype(const Case& c, size_t dtype) const;

  Prober& prober_;
  Scope scope_;
  Signature signature_;
  CallOptions way_;
  Avoided avoided_;
  std::unordered_map<std::string, bool> tried_;  // each step offers many of the same small cases again
  std::vector<Sample> samples_;
};

// Where calls are expensive, a witness of this size is not worth more of them.
inline constexpr int64_t kSmallElements = 32;

}  // namespace slicecheck
