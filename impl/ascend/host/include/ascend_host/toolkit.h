// The part of the CANN toolkit that the host code of slices and fills needs. Each of the toolkit's headers stands for
// this one.
#pragma once

// Host code counts on the toolkit's headers for these.
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>

#include "ascend_host/definition.h"
#include "ascend_host/tiling_data.h"

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
using errno_t = int;
inline constexpr errno_t EOK = 0;

inline errno_t memset_s(void* target, size_t room, int byte, size_t bytes) {
  std::memset(target, byte, std::min(room, bytes));
  return bytes <= room ? EOK : ERANGE;
}

inline errno_t memcpy_s(void* target, size_t room, const void* source, size_t bytes) {
  if (bytes > room) return ERANGE;
  std::memcpy(target, source, bytes);
  return EOK;
}

// opbase's macros log through these.
extern "C" int32_t CheckLogLevel(int32_t module, int32_t level);
extern "C" void DlogRecord(int32_t module, int32_t level, const char* format, ...);

#define REG_FORMAT_ERROR_MSG(...) static_assert(true)
#define REPORT_INNER_ERR_MSG(...) static_cast<void>(0)
#define REPORT_PREDEFINED_ERR_MSG(...) static_cast<void>(0)
// NOLINTEND(readability-identifier-naming)
