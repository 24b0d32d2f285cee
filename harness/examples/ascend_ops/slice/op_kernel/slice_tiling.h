// What the host tells the kernel.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

constexpr uint32_t kMostAxes = 8;

struct SliceTiling {
  int64_t rank, first, rows;
  int64_t counts[kMostAxes], pitches[kMostAxes];
};

ASCENDC_TPL_ARGS_DECL(Slice, ASCENDC_TPL_BOOL_DECL(one_row, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(one_row, 0, 1)));
