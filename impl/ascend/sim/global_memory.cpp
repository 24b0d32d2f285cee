#include "impl/ascend/sim/global_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

namespace slicecheck::ascend_sim::detail {
namespace {

constexpr size_t kBufferAlignment = 512, kMostKeptBytes = 1 << 20, kMarginBytes = 64 << 20;
constexpr int64_t kCanaryBytes = 256;
constexpr uint8_t kCanary = 0xa7;
constexpr int64_t kCacheLineBytes = 64;

// A mark is 0, or the number of a core plus 1, or kSeveralReaders; with kWritten if that core wrote the byte.
constexpr uint8_t kWritten = 0x80, kSeveralReaders = kMostCores + 1;

const char* name_of(GlobalMemory::Kind kind) {
  return std::array{"an input", "an output", "the workspace"}[static_cast<size_t>(kind)];
}

bool is_canary(const uint8_t* first) {
  return *first == kCanary && std::memcmp(first, first + 1, kCanaryBytes - 1) == 0;
}

}  // namespace

void GlobalMemory::Unmap::operator()(uint8_t* mapping) const { munmap(mapping, bytes); }

uint8_t* GlobalMemory::add_shared(Kind kind, const void* host, size_t bytes) {
  Buffer& buffer = buffers_[count_] = {.is_shared = true, .kind = kind};
  const auto address = reinterpret_cast<uintptr_t>(host);
  const auto skew = static_cast<int64_t>(address % kBufferAlignment);
  buffer.data = static_cast<uint8_t*>(const_cast<void*>(host));
  buffer.bytes = static_cast<int64_t>(bytes);
  buffer.usable_bytes = chip_.enforces(Rule::kLastBlock) ? buffer.bytes : whole_blocks(skew + buffer.bytes) - skew;
  if (kind == Kind::kOutput) {
    void* marks = mmap(nullptr, buffer.usable_bytes + 1, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (marks == MAP_FAILED) throw std::bad_alloc();
    buffer.mapping = {static_cast<uint8_t*>(marks), {static_cast<size_t>(buffer.usable_bytes + 1)}};
    madvise(marks, buffer.usable_bytes, MADV_NOHUGEPAGE);
  }
  ++count_;
  return buffer.data;
}

uint8_t* GlobalMemory::add(Kind kind, const void* contents, void* home, size_t bytes, size_t skew_bytes) {
  if (count_ == buffers_.size()) buffers_.emplace_back();
  if (reinterpret_cast<uintptr_t>(contents) - reinterpret_cast<uintptr_t>(shared_.data()) < shared_.size())
    return add_shared(kind, contents, bytes);
  Buffer& buffer = buffers_[count_];
  if (buffer.room < bytes + 4 * kBufferAlignment) {
    const size_t room = std::max(bytes + 4 * kBufferAlignment, kMostKeptBytes), all = room + 2 * kMarginBytes;
    void* mapping = mmap(nullptr, all, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    buffer = {};
    buffer.mapping = {static_cast<uint8_t*>(mapping), {all}};
    if (mprotect(buffer.mapping.get() + kMarginBytes, room, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    buffer.room = room;
    lowest_ = std::min(lowest_, reinterpret_cast<uintptr_t>(mapping));
    highest_ = std::max(highest_, reinterpret_cast<uintptr_t>(mapping) + all);
  }
  ++count_;
  const auto skew = static_cast<int64_t>(skew_bytes % kBufferAlignment);
  buffer.data = buffer.mapping.get() + kMarginBytes + kBufferAlignment + skew;
  buffer.bytes = static_cast<int64_t>(bytes);
  buffer.usable_bytes = chip_.enforces(Rule::kLastBlock) ? buffer.bytes : whole_blocks(skew + buffer.bytes) - skew;
  buffer.used_bytes = 0;
  buffer.kind = kind;
  buffer.home = home;
  if (kind != Kind::kWorkspace) std::copy_n(static_cast<const uint8_t*>(contents), bytes, buffer.data);
  std::memset(buffer.data - kCanaryBytes, kCanary, kCanaryBytes);
  std::memset(buffer.data + bytes, kCanary, buffer.usable_bytes - buffer.bytes + kCanaryBytes);
  return buffer.data;
}

// A workspace is often large and hardly used, so it costs only what is touched.
void GlobalMemory::clear() {
  for (Buffer& buffer : buffers_) {
    const bool is_large = buffer.room > kMostKeptBytes && (buffer.kind != Kind::kWorkspace || buffer.used_bytes > 0);
    if (is_large || buffer.is_shared) buffer = {};
  }
  shared_ = {};
  count_ = 0;
}

uint64_t GlobalMemory::total_bytes() const {
  uint64_t bytes = 0;
  for (const Buffer& buffer : buffers_ | std::views::take(count_))
    bytes += buffer.kind != Kind::kWorkspace ? buffer.bytes : 0;
  return bytes;
}

void GlobalMemory::forget_accesses() {
  for (Buffer& buffer : buffers_ | std::views::take(count_)) {
    if (!buffer.is_shared) buffer.own_marks.assign(buffer.kind == Kind::kOutput ? buffer.usable_bytes : 0, 0);
    if (buffer.is_shared && buffer.mapping) madvise(buffer.marks(), buffer.usable_bytes, MADV_DONTNEED);
  }
}

void GlobalMemory::begin_core(int core) {
  own_mark_ = static_cast<uint8_t>(core + 1);
  for (std::vector<Access>& accesses : accesses_) accesses.clear();
}

void GlobalMemory::end_launch() {
  for (const Buffer& buffer : buffers_ | std::views::take(count_)) {
    if (buffer.is_shared) continue;
    const bool before = !is_canary(buffer.data - kCanaryBytes);
    if (before || !is_canary(buffer.data + buffer.usable_bytes))
      fail(Rule::kBounds, "a __gm__ pointer has written ", before ? "before " : "past ", name_of(buffer.kind));
    if (buffer.kind == Kind::kOutput) std::copy_n(buffer.data, buffer.bytes, static_cast<uint8_t*>(buffer.home));
  }
}

void GlobalMemory::check_bounds(const Buffer& buffer, int64_t offset, int64_t span, bool writes) {
  if (offset < 0 || span > buffer.usable_bytes - offset) {
    fail(Rule::kBounds, "it ", writes ? "writes " : "reads ", span, " bytes from byte ", offset, " of ",
         name_of(buffer.kind), " of ", buffer.bytes);
  }
  if (writes && buffer.kind == Kind::kInput) fail(Rule::kBounds, "it writes to an input, at byte ", offset);
}

void GlobalMemory::check_raw(uintptr_t address, int64_t bytes, bool writes) {
  for (Buffer& buffer : buffers_ | std::views::take(count_)) {
    if (buffer.is_shared ||
        address - reinterpret_cast<uintptr_t>(buffer.mapping.get()) >= buffer.mapping.get_deleter().bytes)
      continue;
    const auto offset = static_cast<int64_t>(address - reinterpret_cast<uintptr_t>(buffer.data));
    check_bounds(buffer, offset, bytes, writes);
    if (buffer.kind != Kind::kInput) mark(buffer, offset, bytes, writes);
    return;
  }
}

// A pointer that has strayed is put down to the nearest buffer.
GlobalMemory::Buffer& GlobalMemory::buffer_of(Global place, const Rows& rows, bool writes, int64_t& offset) {
  const char* verb = writes ? "writes" : "reads";
  if (count_ == 0 || place.origin == 0) fail(Rule::kBounds, "it ", verb, " a GlobalTensor that has no buffer");
  const auto live = std::ranges::subrange(buffers_.begin(), buffers_.begin() + static_cast<ptrdiff_t>(count_));
  const auto nearest = std::ranges::min_element(live, {}, [&](const Buffer& buffer) {
    const auto first = reinterpret_cast<uintptr_t>(buffer.data);
    const uintptr_t inside = std::clamp<uintptr_t>(place.origin, first, first + buffer.bytes);
    return std::max(inside, place.origin) - std::min(inside, place.origin);
  });
  Buffer& buffer = *nearest;
  offset = static_cast<int64_t>(place.address - reinterpret_cast<uintptr_t>(buffer.data));
  const int64_t span = rows.reach(&Rows::Axis::global_stride_bytes) + rows.row_bytes();
  check_bounds(buffer, offset, span, writes);
  if (writes && rows.count() * static_cast<double>(rows.row_bytes()) > static_cast<double>(span))
    fail(Rule::kRange, "its rows overlap in global memory");
  return buffer;
}

void GlobalMemory::check_other_cores(const Buffer& buffer, int64_t offset, int64_t bytes, bool writes) const {
  for (int64_t at = offset; at < offset + bytes; ++at) {
    const int owner = buffer.marks()[at] & ~kWritten;
    const bool written = (buffer.marks()[at] & kWritten) != 0;
    if (owner == 0 || owner == own_mark_ || !(writes || written)) continue;
    const std::string other = owner == kSeveralReaders ? "another core" : "core " + std::to_string(owner - 1);
    report(Rule::kTwoCores, "it ", writes ? "writes" : "reads", " byte ", at, " of ", name_of(buffer.kind), ", which ",
           other, written ? " writes" : " reads",
           pipes_.pipe() == Pipe::kS && writes ? " (SetValue writes 64-byte lines)" : "");
  }
}

// The slow path, for an access to bytes that this launch has touched before.
void GlobalMemory::check_own_accesses(const Access& access) {
  const int64_t row_bytes = access.rows.row_bytes();
  std::vector<const uint8_t*> starts;
  access.rows.for_each([&](int64_t row, int64_t /*local*/) { starts.push_back(access.first + row); });
  std::ranges::sort(starts);
  const auto overlap = [&](const uint8_t* row, const uint8_t* next) { return next - row < row_bytes; };
  if (access.writes && std::ranges::adjacent_find(starts, overlap) != starts.end())
    fail(Rule::kRange, "its rows overlap in global memory");

  for (size_t index = 0; index < kPipeCount; ++index) {
    const auto pipe = static_cast<Pipe>(index);
    for (const Access& earlier : accesses_[index] | std::views::reverse) {
      if (pipes_.follows(pipe, earlier.stamp)) break;
      if (!access.writes && !earlier.writes) continue;
      earlier.rows.for_each([&](int64_t row, int64_t /*local*/) {
        const uint8_t* begin = earlier.first + row;
        const auto next =
            std::ranges::upper_bound(starts, begin, {}, [&](const uint8_t* at) { return at + row_bytes; });
        if (next == starts.end() || *next >= begin + earlier.rows.row_bytes()) return;
        pipes_.require_order(pipe, earlier.stamp, access.writes ? "overwrites" : "reads",
                             earlier.writes ? "writes to global memory" : "reads from global memory");
      });
    }
  }
}

bool GlobalMemory::mark(Buffer& buffer, int64_t offset, int64_t bytes, bool writes) {
  if (buffer.kind == Kind::kWorkspace) {
    const int64_t end = std::min(offset + bytes, buffer.bytes);
    if (end > buffer.used_bytes)
      std::fill(buffer.data + std::exchange(buffer.used_bytes, end), buffer.data + end, kCanary);
    buffer.own_marks.resize(std::max<size_t>(buffer.own_marks.size(), offset + bytes));
  }
  uint8_t* marks = buffer.marks() + offset;
  uint8_t joined = 0;
  for (int64_t i = 0; i < bytes; ++i) joined |= marks[i];
  if (joined != 0) check_other_cores(buffer, offset, bytes, writes);
  if (writes) {
    std::memset(marks, own_mark_ | kWritten, bytes);
  } else {
    for (int64_t i = 0; i < bytes; ++i)
      marks[i] = marks[i] == 0 || (marks[i] & ~kWritten) == own_mark_ ? marks[i] | own_mark_ : kSeveralReaders;
  }
  return joined != 0;
}

void GlobalMemory::touch(Buffer& buffer, int64_t offset, const Rows& rows, bool writes) {
  bool revisits = false;
  rows.for_each(
      [&](int64_t row, int64_t /*local*/) { revisits |= mark(buffer, offset + row, rows.row_bytes(), writes); });
  const Access access{buffer.data + offset, rows, pipes_.stamp(), writes};
  if (revisits) check_own_accesses(access);
  accesses_[index_of(pipes_.pipe())].push_back(access);
}

const uint8_t* GlobalMemory::read(Global place, const Rows& rows) {
  int64_t offset = 0;
  Buffer& buffer = buffer_of(place, rows, false, offset);
  if (buffer.kind != Kind::kInput) touch(buffer, offset, rows, false);
  return buffer.data + offset;
}

uint8_t* GlobalMemory::write(Global place, const Rows& rows) {
  int64_t offset = 0;
  Buffer& buffer = buffer_of(place, rows, true, offset);
  touch(buffer, offset, rows, true);
  return buffer.data + offset;
}

uint8_t* GlobalMemory::write_through_cache(Global place, int64_t bytes) {
  int64_t offset = 0;
  Buffer& buffer = buffer_of(place, Rows(bytes), true, offset);
  const int64_t line = offset - static_cast<int64_t>(place.address % kCacheLineBytes);
  const int64_t begin = std::max<int64_t>(line, 0), end = std::min(line + kCacheLineBytes, buffer.bytes);
  touch(buffer, begin, Rows(std::max(end, offset + bytes) - begin), true);
  return buffer.data + offset;
}

}  // namespace slicecheck::ascend_sim::detail
