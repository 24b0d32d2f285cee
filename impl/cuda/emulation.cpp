#include "impl/cuda/emulation.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "impl/cuda/variants.h"

namespace slicecheck::impl::cuda {
namespace {

// What every device gives a block without being asked for more.
constexpr uint32_t kMaxSharedBytes = 48 << 10;

// A bit for each byte that has been written. It is sparse, because a tensor's elements may lie far apart.
class WrittenBytes {
 public:
  // Returns whether all were new. They lie within one aligned vector.
  bool add(Address address, size_t bytes) {
    if (page_ == nullptr || address / kPageBytes != page_number_) page_ = &pages_[page_number_ = address / kPageBytes];
    uint16_t& bits = (*page_)[address % kPageBytes / sizeof(Vector)];
    const uint32_t added = ((1U << bytes) - 1) << address % sizeof(Vector);
    count_ += static_cast<int64_t>(bytes);
    return (std::exchange(bits, bits | added) & added) == 0;
  }

  int64_t count() const { return count_; }

 private:
  static constexpr size_t kPageBytes = 4096;
  using Page = std::array<uint16_t, kPageBytes / sizeof(Vector)>;

  std::unordered_map<Address, Page> pages_;
  Page* page_ = nullptr;
  Address page_number_ = 0;
  int64_t count_ = 0;
};

class EmulatedThread {
 public:
  EmulatedThread(const Bounds& bounds, uint32_t shared_bytes)
      : bounds_(bounds), shared_(shared_bytes), staged_(shared_bytes / sizeof(Vector)) {}

  uint32_t block = 0, index = 0;

  template <class T>
  T load(Address address) const {
    T value;
    std::memcpy(&value, checked(address, sizeof(T), bounds_.readable, "load"), sizeof(T));
    return value;
  }

  template <class T>
  void store(Address address, T value) {
    void* to = checked(address, sizeof(T), bounds_.writable, "store");
    if (!written_.add(address, sizeof(T)) && bounds_.once) fail(false, "twice", "a second store to one byte");
    std::memcpy(to, &value, sizeof(T));
  }

  void stage(uint32_t offset, Address address) { put(offset, load<Vector>(address)); }

  void put(uint32_t offset, Vector vector) {
    check_shared(offset, sizeof(Vector));
    if (past_barrier_) fail(false, "race", "a write to shared memory after the barrier");
    if (std::exchange(staged_[offset / sizeof(Vector)], 1) != 0) fail(false, "race", "a second write to shared memory");
    std::memcpy(&shared_[offset], &vector, sizeof vector);
  }

  template <class T>
  T get(uint32_t offset) const {
    check_shared(offset, sizeof(T));
    if (!past_barrier_) fail(false, "race", "a read of shared memory before the barrier");
    if (staged_[offset / sizeof(Vector)] == 0) fail(false, "unset", "a read of shared memory that no thread wrote");
    T value;
    std::memcpy(&value, &shared_[offset], sizeof(T));
    return value;
  }

  void begin_block(uint32_t number) {
    block = number;
    past_barrier_ = false;
    std::ranges::fill(staged_, 0);
  }

  void pass_barrier() { past_barrier_ = true; }
  int64_t stored_bytes() const { return written_.count(); }

 private:
  [[noreturn, gnu::cold]] void fail(bool stray, const char* kind, const char* what) const {
    throw Fault(stray, std::string(kind) + ": " + what + ", in thread " + std::to_string(index) + " of block " +
                           std::to_string(block));
  }

  void* checked(Address address, size_t bytes, Range range, const char* kind) const {
    if (address < range.begin) fail(true, kind, "before the tensor");
    if (address > range.end || bytes > range.end - address) fail(true, kind, "past the tensor");
    if (address % bytes != 0) fail(false, "misaligned", kind);
    return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr): it came from a pointer
  }

  void check_shared(uint32_t offset, size_t bytes) const {
    if (offset + bytes > shared_.size()) fail(true, "shared", "past the block's memory");
    if (offset % bytes != 0) fail(false, "misaligned", "shared memory");
  }

  Bounds bounds_;
  WrittenBytes written_;
  std::vector<std::byte> shared_;
  std::vector<uint8_t> staged_;  // by vector
  bool past_barrier_ = false;
};

template <class Body>
void run_block(EmulatedThread& thread, const void* given) {
  const auto& arguments = *static_cast<const typename Body::Arguments*>(given);
  const auto each_thread = [&](auto step) {
    for (thread.index = 0; thread.index < kBlockThreads; ++thread.index) step();
  };
  if constexpr (Body::kStaged) {
    const auto corner = Body::corner_of(thread.block, arguments);
    each_thread([&] { Body::before_barrier(thread, arguments, corner); });
    thread.pass_barrier();
    each_thread([&] { Body::after_barrier(thread, arguments, corner); });
  } else {
    each_thread([&] { Body::run(thread, arguments); });
  }
}

constexpr auto kBlockRunners = []<size_t... kNumbers>(std::index_sequence<kNumbers...>) {
  return std::array{&run_block<typename BodyOf<kNumbers>::Type>...};
}(VariantNumbers());

// Whether each axis steps past all those of smaller strides. A fill's target may overlap itself.
bool writes_are_apart(Plan plan) {
  const std::span axes(plan.axes.data(), plan.rank);
  std::ranges::sort(axes, {}, [](const Plan::Axis& axis) { return std::abs(axis.dst_stride_bytes); });
  int64_t inner_bytes = plan.width_bytes;
  for (const Plan::Axis& axis : axes) {
    if (std::abs(axis.dst_stride_bytes) < inner_bytes) return false;
    inner_bytes += (axis.extent - 1) * std::abs(axis.dst_stride_bytes);
  }
  return true;
}

}  // namespace

Bounds bounds_of(const Plan& plan, const void* src, const void* dst) {
  return {hull_of(plan, src, plan.src_offset_bytes, &Plan::Axis::src_stride_bytes),
          hull_of(plan, dst, plan.dst_offset_bytes, &Plan::Axis::dst_stride_bytes), plan.elements * plan.width_bytes,
          writes_are_apart(plan)};
}

int64_t emulate_blocks(const Launch& launch, const Bounds& bounds, int64_t first, int64_t end) {
  if (launch.blocks > kMaxBlocks || launch.shared_bytes > kMaxSharedBytes)
    throw Fault(false, "launch: no device takes this grid, or this much shared memory");
  EmulatedThread thread(bounds, launch.shared_bytes);
  for (int64_t block = first; block < end; ++block) {
    thread.begin_block(block);
    kBlockRunners.at(launch.variant)(thread, &launch.arguments);
  }
  return thread.stored_bytes();
}

void emulate(const Launch& launch, const Bounds& bounds) {
  const int64_t stored_bytes = emulate_blocks(launch, bounds, 0, launch.blocks);
  if (stored_bytes != bounds.output_bytes) {
    throw Fault(false, "count: " + std::to_string(stored_bytes) + " bytes were stored, and " +
                           std::to_string(bounds.output_bytes) + " were due");
  }
}

}  // namespace slicecheck::impl::cuda
