// SyncAll: each core finishes all its calls, and waits for the others.
#pragma once

#include "ascend_sim/api_tensors.h"
#include "ascend_sim/core_calls.h"

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace ASCEND_SIM_API {

template <bool kVectorCoresOnly = true>
void SyncAll(ASCEND_SIM_SITE) {
  sim::sync_all(site);
}

// The form that meets in a workspace, which the simulator leaves alone. All cores must take part.
template <bool kVectorCoresOnly = true>
void SyncAll(const GlobalTensor<int32_t>& /*shared*/, const LocalTensor<int32_t>& /*own*/, ASCEND_SIM_SITE) {
  sim::sync_all(site);
}

}  // namespace ASCEND_SIM_API
// NOLINTEND(readability-identifier-naming)
