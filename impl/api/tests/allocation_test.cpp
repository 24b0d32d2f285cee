// This program replaces glibc's allocation functions with ones that count. Operator new goes through them.
#include <array>
#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <cerrno>
#include <cstdlib>
#include <new>

#include "impl/api/tests/support.h"

namespace {
std::atomic<int64_t> allocations = 0;
std::atomic<bool> exhausted = false;
}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-*): the names are glibc's
#pragma GCC visibility push(default)
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);

void* malloc(size_t bytes) noexcept { return ++allocations, exhausted ? nullptr : __libc_malloc(bytes); }
void* calloc(size_t count, size_t bytes) noexcept { return ++allocations, __libc_calloc(count, bytes); }
void* realloc(void* old, size_t bytes) noexcept { return ++allocations, __libc_realloc(old, bytes); }
void* aligned_alloc(size_t alignment, size_t bytes) noexcept {
  return ++allocations, __libc_memalign(alignment, bytes);
}
int posix_memalign(void** result, size_t alignment, size_t bytes) noexcept {
  return (*result = aligned_alloc(alignment, bytes)) != nullptr ? 0 : ENOMEM;
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-*)

namespace slicecheck::kernels {
namespace {

template <class Body>
int64_t allocations_in(Body body) {
  const int64_t before = allocations;
  body();
  return allocations - before;
}

TEST_CASE("the count of allocations sees operator new, aligned or not") {
  CHECK(allocations_in([] { ::operator delete(::operator new(8)); }) == 1);
  constexpr std::align_val_t kAlignment{256};
  CHECK(allocations_in([] { ::operator delete(::operator new(8, kAlignment), kAlignment); }) == 1);
}

TEST_CASE("no call on separate tensors allocates: not the first, a large one on a pool, or one that fails") {
  std::vector<float> input(4096 * 1024), output(input.size());
  int64_t tasks = 0, calls = 0, successes = 0;
  const Pool pool = counting_pool(tasks);
  const auto note = [&](Status status) { ++calls, successes += status.ok() ? 1 : 0; };

  const int64_t count = allocations_in([&] {
    for (const int64_t rows : {3, 4096}) {
      for (const int64_t step : {1, -1, 2, 7, 500, 0}) {
        const std::array<int64_t, 2> shape{rows, 1024}, begin{0, step < 0 ? -1 : 0}, end{rows, 2000 * step},
            steps{1, step};
        const auto run = [&](const auto& index) {
          Shape sliced;
          note(slice_shape(shape, index, sliced));
          note(slice({input.data(), shape}, index, {output.data(), sliced}, &pool));
          note(assign({input.data(), shape}, index, {output.data(), sliced}, &pool));
          Prepared prepared;
          note(prepared.prepare_slice({input.data(), shape}, index, {output.data(), sliced}, &pool));
          prepared.run(input.data(), output.data());
          note(gradient({output.data(), sliced}, index, {input.data(), shape}, &pool));
        };
        run(std::array{kAll, range({}, {}, step)});
        run(OnnxIndex{.starts = begin, .ends = end, .steps = steps});
        run(TfIndex{begin, end, steps});
      }
      const std::array<int64_t, 2> shape{rows, 512}, dense{512, 1}, stepped{1024, 2};
      for (const auto& strides : {dense, stepped}) {
        note(fill({output.data(), shape, strides}, 1.5, &pool));
        note(fill_bytes({output.data(), shape, strides}, std::as_bytes(std::span(input).first(1)), &pool));
      }
    }
  });
  CHECK(count == 0);
  CHECK(tasks > 0);
  CHECK(calls - successes == 30);  // those with a step of 0
}

TEST_CASE("an overlapping assignment allocates only for a value above 16 KiB whose strides differ") {
  std::vector<float> memory(1 << 20);
  const auto allocations_for = [&](int64_t count, int64_t step, int64_t value_step) {
    const std::array<int64_t, 1> shape{count * step}, value_shape{count}, strides{value_step};
    Status status{};
    const int64_t made = allocations_in([&] {
      status = assign({memory.data(), shape}, {range({}, {}, step)}, {&memory[count - 1], value_shape, strides});
    });
    CHECK(status.ok());
    return made;
  };
  CHECK(allocations_for(100'000, 1, 1) == 0);
  CHECK(allocations_for(100'000, 3, 3) == 0);
  CHECK(allocations_for(100'000, 1, 0) == 0);
  CHECK(allocations_for(4096, 1, -1) == 0);
  CHECK(allocations_for(4097, 1, -1) == 1);
}

TEST_CASE("an overlapping assignment that gets no memory says so, and writes nothing") {
  std::vector<float> memory(5000);
  memory.front() = 1;
  const std::array<int64_t, 1> shape{5000};
  exhausted = true;
  const Status status = assign({memory.data(), shape}, {range({}, {}, -1)}, {memory.data(), shape});
  exhausted = false;
  CHECK(status.code == SCK_NO_MEMORY);
  CHECK(memory.front() == 1);
  CHECK(memory.back() == 0);
}

}  // namespace
}  // namespace slicecheck::kernels
