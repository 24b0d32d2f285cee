// What the host tells the kernel. A pitch is in elements of the target, for one step in the value.
#pragma once

#include <cstdint>

struct PasteTiling {
  int64_t rank, first, elements, target_elements;
  int64_t counts[8], pitches[8];
};
