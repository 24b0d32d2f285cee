// What becomes of elements that move as numbers and not as bits.
#include <algorithm>
#include <cstring>

#include "harness/faults/fault.h"
#include "harness/faults/row.h"

namespace slicecheck::faults {
namespace {

template <class T>
void convert_each(int64_t count, std::byte* elements, T (*convert)(T)) {
  for (int64_t i = 0; i < count; ++i) {
    T value;
    std::memcpy(&value, elements + i * sizeof(T), sizeof(T));
    value = convert(value);
    std::memcpy(elements + i * sizeof(T), &value, sizeof(T));
  }
}

float float_via_double(float value) {
  const volatile double wide = value;  // or the compiler would cancel the two conversions
  return static_cast<float>(wide);
}

int64_t integer_via_double(int64_t value) {
  return static_cast<int64_t>(std::min(static_cast<double>(value), 0x1.fffffffffffffp62));
}

double add_to_zero(double value) { return value == 0 ? 0.0 + value : value; }  // NaNs are another fault's
uint16_t flush_bfloat16(uint16_t bits) { return (bits & 0x7f80U) == 0 ? bits & 0x8000U : bits; }
uint16_t canonical_float16(uint16_t bits) { return (bits & 0x7fffU) > 0x7c00U ? 0x7e00U : bits; }

}  // namespace

void pass_through_registers(const Source& source, Loop row, std::byte* elements) {
  const bool reversed = row.pitch == -source.width;
  switch (source.dtype) {
    case SLICECHECK_FLOAT32:
      if (on(kGatherQuietsNan) && !reversed) convert_each(row.count, elements, float_via_double);
      break;
    case SLICECHECK_FLOAT64:
      if (on(kReverseLosesNegativeZero) && reversed) convert_each(row.count, elements, add_to_zero);
      break;
    case SLICECHECK_BFLOAT16:
      if (on(kGatherFlushesBfloat16) && !reversed) convert_each(row.count, elements, flush_bfloat16);
      break;
    case SLICECHECK_INT64:
      if (on(kReverseInt64ViaDouble) && reversed) convert_each(row.count, elements, integer_via_double);
      break;
    case SLICECHECK_FLOAT16:
      if (on(kBroadcastDropsNanPayload) && row.pitch == 0) convert_each(row.count, elements, canonical_float16);
      break;
    default:
      break;
  }
}

}  // namespace slicecheck::faults
