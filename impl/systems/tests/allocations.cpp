// The test program's operator new, which NoMemory can turn off.
#include <cstdlib>
#include <new>

#include "impl/systems/tests/support.h"

namespace {
thread_local bool refusing = false;
}

slicecheck::systems::NoMemory::NoMemory() { refusing = true; }
slicecheck::systems::NoMemory::~NoMemory() { refusing = false; }

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return refusing ? nullptr : std::malloc(bytes > 0 ? bytes : 1);
}
void* operator new(size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }
