// How an operator's kernel gets its tiling data and its tiling key.
#pragma once

#include <cstdint>
#include <cstring>
#include <set>

namespace slicecheck::ascend_sim::detail {

// Each library of kernels has its own. The launcher sets the one, and reads the other.
inline uint64_t g_tiling_key = 0;
inline std::set<uint64_t>& tested_keys() {
  static std::set<uint64_t> keys;
  return keys;
}

template <uint64_t kKey>
inline const bool kIsListed = tested_keys().insert(kKey).second;

template <uint64_t kKey>
bool tiling_key_is() {
  return kIsListed<kKey> && g_tiling_key == kKey;
}

template <class T>
T tiling_data_at(const void* address) {
  T data;
  std::memcpy(static_cast<void*>(&data), address, sizeof data);
  return data;
}

}  // namespace slicecheck::ascend_sim::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define TILING_KEY_IS(key) (::slicecheck::ascend_sim::detail::tiling_key_is<static_cast<uint64_t>(key)>())
#define TILING_KEY_VAR (::slicecheck::ascend_sim::detail::g_tiling_key)
#define REGISTER_TILING_DEFAULT(type) using DefaultTilingData [[maybe_unused]] = type
#define REGISTER_NONE_TILING static_assert(true)
#define GET_TILING_DATA(name, address) GET_TILING_DATA_WITH_STRUCT(DefaultTilingData, name, address)
#define GET_TILING_DATA_WITH_STRUCT(type, name, address) \
  [[maybe_unused]] type name = ::slicecheck::ascend_sim::detail::tiling_data_at<type>(address)
#define GET_TILING_DATA_MEMBER(type, member, name, address) \
  auto name = ::slicecheck::ascend_sim::detail::tiling_data_at<type>(address).member
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, address) type* name = (type*)(address)
// NOLINTEND(bugprone-macro-parentheses)
