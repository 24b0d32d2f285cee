#include "reference/list.h"

#include <array>
#include <new>
#include <utility>

namespace slicecheck::reference {
namespace {

struct FreeBlock {
  FreeBlock* next;
};

// Shelf i has blocks of i + 1 granules. AddressSanitizer must see each list's own block, so then there is none.
struct Shelf {
  FreeBlock* first = nullptr;
  size_t room = 0;
};
#ifdef __SANITIZE_ADDRESS__
constexpr size_t kShelves = 0;
#else
constexpr size_t kShelves = 16;
#endif
constexpr size_t kGranuleBytes = 64, kMostOnShelf = 64;

constinit thread_local std::array<Shelf, kShelves> g_shelves;

}  // namespace

Recycling::Recycling() {
  for (Shelf& shelf : g_shelves) shelf.room = kMostOnShelf;
}

Recycling::~Recycling() {
  for (Shelf& shelf : g_shelves) {
    while (shelf.first != nullptr) ::operator delete(std::exchange(shelf.first, shelf.first->next));
    shelf.room = 0;
  }
}

void* take_block(size_t bytes) {
  const size_t at = (bytes - 1) / kGranuleBytes;
  if (at >= kShelves) return ::operator new(bytes);
  Shelf& shelf = g_shelves[at];
  if (shelf.first == nullptr) return ::operator new((at + 1) * kGranuleBytes);
  ++shelf.room;
  return std::exchange(shelf.first, shelf.first->next);
}

void give_block(void* block, size_t bytes) noexcept {
  const size_t at = (bytes - 1) / kGranuleBytes;
  if (at >= kShelves || g_shelves[at].room == 0) return ::operator delete(block);
  Shelf& shelf = g_shelves[at];
  --shelf.room;
  shelf.first = new (block) FreeBlock{shelf.first};
}

}  // namespace slicecheck::reference
