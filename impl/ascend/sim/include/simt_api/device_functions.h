// One of the vendor's names for a part of the kernel API.
#pragma once

#include "kernel_operator.h"
