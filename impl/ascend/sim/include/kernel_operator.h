// The part of the Ascend C kernel API that slices and fills need, on the simulator. Compile with -D__NPU_ARCH__=2201
// for Atlas A2 or 3510 for Ascend 950. A call that the chip lacks does not compile.
//
// Each call takes what the vendor's does. The last parameter, which kernels leave out, is the caller's place.
#pragma once

#include "ascend_sim/api_copies.h"
#include "ascend_sim/api_cores.h"
#include "ascend_sim/api_helpers.h"
#include "ascend_sim/api_language.h"
#include "ascend_sim/api_numbers.h"
#include "ascend_sim/api_pipe.h"
#include "ascend_sim/api_reg.h"
#include "ascend_sim/api_simt.h"
#include "ascend_sim/api_tensors.h"
#include "ascend_sim/api_tiling.h"
#include "ascend_sim/api_vector.h"
