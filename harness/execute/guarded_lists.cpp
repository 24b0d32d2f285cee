#include "harness/execute/guarded_lists.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "harness/execute/poison.h"

namespace slicecheck {

GuardedLists::GuardedLists()
    : page_bytes_(getpagesize()),
      pages_(static_cast<uint8_t*>(
          mmap(nullptr, 2 * kPlaces * page_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  if (pages_ == MAP_FAILED) throw std::bad_alloc();
  for (size_t place = 0; place < kPlaces; ++place) {
    if (mprotect(pages_ + 2 * place * page_bytes_, page_bytes_, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  }
}

GuardedLists::~GuardedLists() {
  set_poison(pages_, 2 * kPlaces * page_bytes_, false);
  munmap(pages_, 2 * kPlaces * page_bytes_);
}

void* GuardedLists::place(size_t bytes) {
  if (bytes == 0) return pages_ + page_bytes_;
  if (used_ == kPlaces) return nullptr;
  uint8_t *page = pages_ + 2 * used_++ * page_bytes_, *list = page + page_bytes_ - bytes;
  if (set_poison(page, page_bytes_, true)) set_poison(list, bytes, false);
  return list;
}

}  // namespace slicecheck
