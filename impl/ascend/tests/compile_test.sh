#!/usr/bin/env bash
# Usage: compile_test.sh COMPILER SIMULATOR_HEADERS
# Each statement compiles for the 950, which is the control, and not for A2.
set -euo pipefail
compiler=$1 headers=$2

compiles() {
  "$compiler" -std=c++20 -fsyntax-only -I "$headers" -D__NPU_ARCH__="$1" -x c++ - 2>/dev/null <<EOF
#include "kernel_operator.h"
using namespace AscendC;
void kernel(LocalTensor<uint8_t> bytes, LocalTensor<uint32_t> offsets, GlobalTensor<uint8_t> x) { $2; }
EOF
}

compiles 2201 'Duplicate(offsets, 0U, 8)'
for statement in 'Duplicate(bytes, uint8_t{0}, 32)' 'Gather(bytes, bytes, offsets, 0, 8)' \
  'DataCopyPad<uint8_t, PaddingMode::Compact>(x, bytes, {})' 'DataCopy<uint8_t, 1>(bytes, x, {})' \
  'ResetLoopModePara(DataCopyMVType::OUT_TO_UB)' 'DataCopyExtParams{1, 32, -32, 0, 0}'; do
  echo "$statement"
  compiles 3510 "$statement"
  if compiles 2201 "$statement"; then exit 1; fi
done
