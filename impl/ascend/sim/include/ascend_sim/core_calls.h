// What api_cores.h forwards to.
#pragma once

#include "ascend_sim/calls.h"

namespace slicecheck::ascend_sim::detail {

void sync_all(Site site);

}  // namespace slicecheck::ascend_sim::detail
