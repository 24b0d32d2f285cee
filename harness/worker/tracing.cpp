#include "harness/worker/tracing.h"

#include <algorithm>
#include <mutex>
#include <type_traits>
#include <unordered_set>
#include <vector>

#include "harness/generate/edit.h"
#include "harness/generate/rng.h"
#include "harness/worker/instrumented.h"

namespace slicecheck {
namespace {

constexpr int kSlotBits = 17;
// An operand from here up is an address, which differs from one process to the next, or a sentinel.
constexpr uint64_t kLeastAddress = uint64_t{1} << 44;

struct TraceSlot {
  uint64_t key, site;
  int64_t left, right;
  uint32_t count;
  uint8_t seen, bytes;
};

// A backend's threads may race on these. That blurs a trace, and no index can leave its table.
bool g_traces = false;
uint64_t g_events = 0;
uintptr_t g_last_block = 0;
std::array<uintptr_t, 1 << 16> g_posted_blocks;  // a cache, by address
std::array<TraceSlot, 1 << kSlotBits> g_slots;
std::array<uint32_t, SharedTrace::kMostEntries> g_used_slots;
std::atomic<uint32_t> g_used_count = 0;

struct Registry {
  std::mutex mutex;
  SharedTrace* shared = nullptr;
  std::vector<InstrumentedLibrary> libraries;
  std::unordered_set<CodePlace> posted;
  size_t slots_taken = 0;

  CodePlace place_of(uintptr_t address) const {
    for (CodePlace number = 0; number < libraries.size(); ++number) {
      if (address >= libraries[number].begin && address <= libraries[number].end)
        return number << kOffsetBits | (address - libraries[number].base) % (1U << kOffsetBits);
    }
    return 0;
  }
};

// It is never destroyed, since a library's destructors call back too.
Registry& registry() {
  static auto* const kRegistry = new Registry;
  return *kRegistry;
}

[[gnu::noinline]] void post_block(uintptr_t address) {
  Registry& known = registry();
  const std::scoped_lock lock(known.mutex);
  g_posted_blocks[address % g_posted_blocks.size()] = address;
  if (known.shared == nullptr) return;
  const uint32_t count = known.shared->block_count;
  if (count == SharedTrace::kMostBlocks || !known.posted.insert(known.place_of(address)).second) return;
  known.shared->blocks[count] = known.place_of(address);
  known.shared->block_count = count + 1;
}

// `other` is an edge's first block, or the number of a switch's case.
[[gnu::noinline]] TraceSlot* take_slot(uint64_t key, size_t at, uintptr_t address, uintptr_t other) {
  Registry& known = registry();
  const std::scoped_lock lock(known.mutex);
  while (g_slots[at].key != 0 && g_slots[at].key != key) at = (at + 1) % g_slots.size();
  if (g_slots[at].key == key) return &g_slots[at];
  if (known.slots_taken == g_slots.size() / 2) return nullptr;
  ++known.slots_taken;
  const uint64_t second = other < 4096 ? other : known.place_of(other);
  g_slots[at] = {key, mix(uint64_t{known.place_of(address)} << 32U | second)};
  return &g_slots[at];
}

inline TraceSlot* count_in(uintptr_t address, uintptr_t other) {
  ++g_events;
  const uint64_t key = address + other * kGoldenGamma;
  const size_t home = key * kGoldenGamma >> (64 - kSlotBits);
  size_t at = home;
  while (g_slots[at].key != key && g_slots[at].key != 0) at = (at + 1) % g_slots.size();
  TraceSlot* slot = g_slots[at].key == key ? &g_slots[at] : take_slot(key, home, address, other);
  if (slot != nullptr && slot->count++ == 0) {
    slot->seen = 0;
    if (const uint32_t used = g_used_count++; used < g_used_slots.size()) g_used_slots[used] = slot - g_slots.data();
  }
  return slot;
}

void note_comparison(uintptr_t address, int64_t left, int64_t right, uint8_t constant_bytes, uintptr_t other = 0) {
  const bool is_far = magnitude(left) >= kLeastAddress || magnitude(right) >= kLeastAddress;
  if (is_far && constant_bytes == 0) return static_cast<void>(++g_events);
  TraceSlot* slot = count_in(address, other);
  if (slot == nullptr) return;
  if (magnitude(left) >= kLeastAddress && left != right) left = left < right ? INT64_MIN : INT64_MAX;
  const auto distance = [](int64_t a, int64_t b) { return static_cast<uint64_t>(std::max(a, b)) - std::min(a, b); };
  if (slot->seen == 0 || distance(left, right) < distance(slot->left, slot->right)) {
    slot->left = left;
    slot->right = right;
  }
  slot->bytes = constant_bytes;
  slot->seen |= left < right ? TraceEntry::kBelow : left == right ? TraceEntry::kEqual : TraceEntry::kAbove;
}

// The callbacks do not say whether a comparison is signed. Compilers test a range by an unsigned one after subtracting
// its start, and only a signed reading shows the values before that.
template <class Operand>
[[gnu::always_inline]] inline void compared(void* address, Operand left, Operand right, bool has_constant) {
  using Signed = std::make_signed_t<Operand>;
  if (g_traces) {
    note_comparison(reinterpret_cast<uintptr_t>(address), static_cast<Signed>(left), static_cast<Signed>(right),
                    has_constant ? sizeof(Operand) : 0);
  }
}

}  // namespace

bool watch_blocks(SharedTrace& shared) {
  Registry& known = registry();
  const std::scoped_lock lock(known.mutex);
  known.shared = &shared;
  known.libraries = instrumented_libraries();
  if (known.libraries.empty()) return false;
  for (const uintptr_t address : g_posted_blocks) {  // those reached while loading
    if (address != 0 && known.posted.insert(known.place_of(address)).second)
      shared.blocks[shared.block_count++] = known.place_of(address);
  }
  return true;
}

Tracing::Tracing() {
  g_events = g_last_block = 0;
  g_traces = true;
}

Tracing::~Tracing() {
  g_traces = false;
  SharedTrace& shared = *registry().shared;
  shared.events = g_events;
  shared.entry_count = std::min<size_t>(g_used_count.exchange(0), g_used_slots.size());
  for (uint32_t i = 0; i < shared.entry_count; ++i) {
    TraceSlot& slot = g_slots[g_used_slots[i]];
    shared.entries[i] = {slot.site, slot.left, slot.right, std::exchange(slot.count, 0), slot.seen, slot.bytes};
  }
}

}  // namespace slicecheck

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,bugprone-macro-parentheses)
#pragma GCC visibility push(default)
extern "C" {

void __sanitizer_cov_trace_pc() {
  using namespace slicecheck;
  const auto address = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  if (g_posted_blocks[address % g_posted_blocks.size()] != address) post_block(address);
  if (g_traces) count_in(address, std::exchange(g_last_block, address));
}

#define SLICECHECK_TRACE_CMP(bytes, Operand)                                    \
  void __sanitizer_cov_trace_cmp##bytes(Operand left, Operand right) {          \
    slicecheck::compared(__builtin_return_address(0), left, right, false);      \
  }                                                                             \
  void __sanitizer_cov_trace_const_cmp##bytes(Operand constant, Operand left) { \
    slicecheck::compared(__builtin_return_address(0), left, constant, true);    \
  }
SLICECHECK_TRACE_CMP(1, uint8_t)
SLICECHECK_TRACE_CMP(2, uint16_t)
SLICECHECK_TRACE_CMP(4, uint32_t)
SLICECHECK_TRACE_CMP(8, uint64_t)

// Only a fill's value is a float, and its edges show where that goes.
void __sanitizer_cov_trace_cmpf(float /*left*/, float /*right*/) {}
void __sanitizer_cov_trace_cmpd(double /*left*/, double /*right*/) {}

// The table has the count of cases, their width in bits, and then each. The types are those of GCC's own declaration.
void __sanitizer_cov_trace_switch(uint64_t value, void* table) {
  using namespace slicecheck;
  const auto* cases = static_cast<const uint64_t*>(table);
  for (uint64_t i = 0; g_traces && i < std::min<uint64_t>(cases[0], 32); ++i) {
    note_comparison(reinterpret_cast<uintptr_t>(__builtin_return_address(0)), static_cast<int64_t>(value),
                    static_cast<int64_t>(cases[2 + i]), static_cast<uint8_t>(cases[1] / 8), i);
  }
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,bugprone-macro-parentheses)
