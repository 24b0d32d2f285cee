// What instrumented code calls in a program that has no use for it. In a worker, that program's own take their place.
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
void __sanitizer_cov_trace_pc() {}
void __sanitizer_cov_trace_cmp1(uint8_t /*left*/, uint8_t /*right*/) {}
void __sanitizer_cov_trace_cmp2(uint16_t /*left*/, uint16_t /*right*/) {}
void __sanitizer_cov_trace_cmp4(uint32_t /*left*/, uint32_t /*right*/) {}
void __sanitizer_cov_trace_cmp8(uint64_t /*left*/, uint64_t /*right*/) {}
void __sanitizer_cov_trace_const_cmp1(uint8_t /*left*/, uint8_t /*right*/) {}
void __sanitizer_cov_trace_const_cmp2(uint16_t /*left*/, uint16_t /*right*/) {}
void __sanitizer_cov_trace_const_cmp4(uint32_t /*left*/, uint32_t /*right*/) {}
void __sanitizer_cov_trace_const_cmp8(uint64_t /*left*/, uint64_t /*right*/) {}
void __sanitizer_cov_trace_cmpf(float /*left*/, float /*right*/) {}
void __sanitizer_cov_trace_cmpd(double /*left*/, double /*right*/) {}
void __sanitizer_cov_trace_switch(uint64_t /*value*/, void* /*cases*/) {}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
