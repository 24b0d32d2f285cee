// What the host tells the kernel. Pitches are the output's, in elements.
#pragma once

#include <cstdint>

struct SpreadTiling {
  int64_t rank, first, elements, value_elements;
  int64_t counts[8], pitches[8];
};
