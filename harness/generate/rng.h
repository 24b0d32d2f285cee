// A small random source whose draws are the same on every platform, which <random>'s distributions are not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace slicecheck {

inline constexpr uint64_t kGoldenGamma = 0x9e3779b97f4a7c15;

// The finaliser of SplitMix64.
constexpr uint64_t mix(uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111eb;
  return x ^ (x >> 31U);
}

// Never draw twice among one call's arguments or one operator's operands: compilers order those differently.
class Rng {
 public:
  Rng(uint64_t seed, uint64_t stream) : state_(mix(mix(seed + kGoldenGamma) + stream)) { bits(); }

  // It works one draw ahead, so that a branch on a draw need not wait for it.
  [[gnu::always_inline]] uint64_t bits() { return std::exchange(next_, mix(state_ += kGoldenGamma)); }
  // In [0, count), for a count up to 2^32.
  [[gnu::always_inline]] size_t below(size_t count) { return (bits() >> 32U) * count >> 32U; }
  [[gnu::always_inline]] int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(below(high - low + 1));
  }
  [[gnu::always_inline]] bool percent(size_t chance) { return below(100) < chance; }

  template <class List>
  const auto& from(const List& list) {
    return std::data(list)[below(std::size(list))];
  }
  template <class T = int64_t>
  T one_of(std::initializer_list<std::type_identity_t<T>> choices) {
    return from(choices);
  }
  template <class List>
  void shuffle(List& list) {
    for (size_t i = list.size(); i > 1; --i) std::swap(list[i - 1], list[below(i)]);
  }

 private:
  uint64_t state_, next_ = 0;
};

}  // namespace slicecheck
