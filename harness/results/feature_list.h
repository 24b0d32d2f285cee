// The features of a case, as they are listed.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "harness/results/features.h"

namespace slicecheck {

// Every case adds the same features in the same order, so a position stands for one. Of two features that say the same
// of a fault, the earlier is the one that a finding states.
class FeatureList {
 public:
  explicit FeatureList(std::vector<std::string>* texts) : texts_(texts) {}

  template <class... Parts>
  void add(bool present, fmt::format_string<const Parts&...> words, const Parts&... parts) {
    if (texts_ != nullptr) texts_->push_back(fmt::format(words, parts...));
    bits_.set(count_++, present);
  }

  void add_ladder(int64_t amount, std::string_view what, std::string_view unit, int least_power, int most_power) {
    for (int power = most_power; power >= least_power; --power)
      add(amount >= int64_t{1} << power, "{} at least {}{}", what, fmt::group_digits(int64_t{1} << power), unit);
  }

  size_t size() const { return count_; }
  const Features& bits() const { return bits_; }

 private:
  std::vector<std::string>* texts_;
  Features bits_;
  size_t count_ = 0;
};

// Of sizes and offsets that only aimed cases have.
void add_large_sizes(FeatureList& list, const Call& call, const Ruling& ruling);

// Of an assignment's or a gradient's value, and of a chain's steps.
void add_value_tensor(FeatureList& list, const Call& call, const Ruling& ruling);
void add_steps(FeatureList& list, const Call& call, const Ruling& ruling);

}  // namespace slicecheck
