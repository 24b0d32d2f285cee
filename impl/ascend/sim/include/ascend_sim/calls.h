// What kernel_operator.h forwards to, with the element types erased. Each function acts on the core that is running,
// and throws a Fault if the call breaks a rule. Kernels do not use this header themselves.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <source_location>
#include <vector>

namespace slicecheck::ascend_sim::detail {

using Site = std::source_location;

struct Call {
  const char* name;
  Site site;
};

// A place in the unified buffer, and the bounds of the kernel's buffer that it belongs to.
struct Local {
  int64_t address = 0, begin = 0, end = 0;
};

// A place in global memory. `origin` is what SetGlobalBuffer got, and tells which buffer is meant.
struct Global {
  uintptr_t origin = 0, address = 0;
};

int64_t core_index();
int64_t core_count();

// Flags and barriers
enum class Pipe : uint8_t { kS, kV, kMte2, kMte3 };

struct Event {
  Pipe from, to;
};

void set_flag(Site site, Event event, int id);
void wait_flag(Site site, Event event, int id);
void barrier(Site site, std::optional<Pipe> pipe);  // all pipes if none is named
int fetch_event_id(Site site, Event event);
int reserve_event_id(Site site, Event event);
void release_event_id(Site site, Event event, int id);

// Buffers and queues
void open_pipe(Site site, void* pipe);
void close_pipe(void* pipe) noexcept;
void reset_pipe(Site site, void* pipe);
void claim_buffers(const Call& call, const void* pipe);
void* current_pipe();
Local init_scratch(Site site, int64_t bytes);
int init_queue(Site site, Event filled, int depth, int buffers, int64_t bytes);
Local alloc_tensor(Site site, int queue);
void enqueue(Site site, int queue, Local tensor);
Local dequeue(Site site, int queue);
void free_tensor(Site site, int queue, Local tensor);

// Copies
enum class Direction : uint8_t { kOut, kIn };

struct BlockCopy {
  int64_t rows, row_blocks, src_gap_blocks, dst_gap_blocks;
};

struct ByteCopy {
  int64_t rows, row_bytes, src_gap, dst_gap, reserved;
  bool compact;
};

struct Padding {
  bool has_value;
  int64_t left_elements, right_elements;
  std::array<uint8_t, 8> value;
};

struct Loop {
  uint64_t count, src_stride, dst_stride;
};

struct NdDma {
  int rank;
  std::array<Loop, 5> loops;  // in elements, innermost first
  std::array<int64_t, 5> left_padding, right_padding;
  bool pads_with_nearest;
  std::array<uint8_t, 8> padding_value;
};

void copy_blocks(Site site, Direction direction, Local local, Global global, int width, BlockCopy copy);
void copy_elements(Site site, Direction direction, Local local, Global global, int width, int64_t count);
void copy_within(Site site, Local dst, Local src, BlockCopy copy);
void copy_bytes_in(Site site, Local dst, Global src, int width, ByteCopy copy, Padding padding);
void copy_bytes_out(Site site, Global dst, Local src, int width, ByteCopy copy);
void copy_nddma(Site site, Local dst, Global src, int width, const NdDma& copy);
void fill_global(Site site, Global dst, const void* value, int width, int64_t count);
void drop_nddma_cache(Site site);
void set_loop_mode(Site site, Direction direction, Loop inner, Loop outer);
void reset_loop_mode(Site site, Direction direction);

// Scalar accesses
void get_local(Site site, Local place, void* value, int width);
void set_local(Site site, Local place, const void* value, int width);
void get_global(Site site, Global place, void* value, int width);
void set_global(Site site, Global place, const void* value, int width);
uintptr_t pointer_to(Local place);
[[noreturn]] void fail_assertion(Site site, const char* condition);
void check_divisor(Site site, uint64_t divisor, int64_t most);

// SIMT. The threads may read the local buffers that `pointers` lead to, and must leave them as they were `before`.
std::vector<uint8_t> begin_threads(Site site, std::array<int64_t, 3> counts, std::initializer_list<uintptr_t> pointers);
void end_threads(Site site, std::initializer_list<uintptr_t> pointers, const std::vector<uint8_t>& before);

// Vector calls
enum class Rounding : uint8_t { kNone, kNearestEven, kFloor, kCeil, kNearestAway, kTruncate, kOdd };

// Computes `count` elements, the first of which is number 0, from those at `src` and one scalar.
using Formula = void (*)(uint8_t* dst, const uint8_t* src, const void* scalar, int64_t count);

// The form of a vector call that works on 8 blocks at a time.
struct Repeats {
  std::array<uint64_t, 2> mask;  // a bit for each element of a repeat
  int64_t count, block_stride_blocks, repeat_stride_blocks;
};

std::array<uint64_t, 2> first_elements(Call call, uint64_t count, int width);
void duplicate_masked(Site site, Local dst, const void* value, int width, const Repeats& repeats);
void compute(Call call, Local dst, std::optional<Local> src, int width, Formula formula, const void* scalar,
             int64_t count);
void gather(Site site, Local dst, Local src, Local offsets, int width, int64_t base, int64_t count);
void widen_bytes(Site site, Local dst, Local src, bool is_signed, Rounding rounding, int64_t count);
void narrow_halves(Site site, Local dst, Local src, bool is_signed, Rounding rounding, int64_t count);

}  // namespace slicecheck::ascend_sim::detail
