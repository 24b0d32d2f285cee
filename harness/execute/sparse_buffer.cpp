#include "harness/execute/sparse_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <string_view>
#include <utility>

#include "harness/model/sparse.h"

namespace slicecheck {
namespace {

constexpr size_t kMostPaddingBytes = 4096;

SparseBuffer* g_sparse = nullptr;

}  // namespace

void SparseBuffer::Unmap::operator()(uint8_t* mapping) const { munmap(mapping, bytes); }

SparseBuffer::Mapping SparseBuffer::reserve(size_t bytes, int protection) {
  void* mapping = mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  madvise(mapping, bytes, MADV_NOHUGEPAGE);
  return {static_cast<uint8_t*>(mapping), {bytes}};
}

// An offset that has wrapped may point as far outside the buffer as that is long.
SparseBuffer::SparseBuffer(const InputData& data, Form form, Heartbeat& heartbeat)
    : data_(data),
      heartbeat_(heartbeat),
      form_(std::move(form)),
      width_(form_.width),
      bytes_(form_.tensor_elements * width_),
      page_bytes_(getpagesize()),
      mapped_bytes_((bytes_ + kMostPaddingBytes + page_bytes_ - 1) / page_bytes_ * page_bytes_),
      guard_bytes_(mapped_bytes_),
      guarded_(reserve(mapped_bytes_ + 2 * guard_bytes_, PROT_NONE)),
      pristine_(form_.has_copy ? reserve(form_.elements * width_, PROT_READ | PROT_WRITE) : Mapping(nullptr, {0})) {
  const std::vector<Range> wanted = pages_in_use();
  backed_.reserve(wanted.size() + kMostStrayBytes / page_bytes_);
  for (size_t done = 0; const auto& [begin, end] : wanted) {
    if (end > done && !open({std::max(begin, done), end})) throw std::bad_alloc();
    done = std::max(done, end);
  }
  rewrite();
  g_sparse = this;
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &handler_before_);
}

SparseBuffer::~SparseBuffer() { sigaction(SIGSEGV, &handler_before_, nullptr); }

// In order, and perhaps overlapping.
std::vector<SparseBuffer::Range> SparseBuffer::pages_in_use() const {
  const auto [starts, span] = pieces_of(form_.used, form_.width);
  std::vector<Range> pages;
  for_each_position(starts, [&, span = span](int64_t first) {
    pages.emplace_back(first * width_ / page_bytes_ * page_bytes_,
                       ((first + span) * width_ + page_bytes_ - 1) / page_bytes_ * page_bytes_);
  });
  std::ranges::sort(pages);
  return pages;
}

bool SparseBuffer::open(Range pages) {
  if (mprotect(buffer() + pages.first, pages.second - pages.first, PROT_READ | PROT_WRITE) != 0) return false;
  backed_.push_back(pages);
  return true;
}

void SparseBuffer::write_pages(Range pages) {
  const auto [begin, end] = pages;
  const size_t data_end = std::clamp(bytes_, begin, end);
  data_.write(static_cast<int64_t>(begin / width_), static_cast<int64_t>((data_end - begin) / width_),
              pristine() + begin);
  if (form_.has_copy) std::copy(pristine() + begin, pristine() + data_end, buffer() + begin);
  std::fill(buffer() + data_end, buffer() + end, kCanary);
}

// Since the last call, a watch for stacks or the backend itself may have replaced the handler.
bool SparseBuffer::is_like_new(const Form& form) const {
  struct sigaction handler{};
  return strays_ == 0 && form == form_ && sigaction(SIGSEGV, nullptr, &handler) == 0 &&
         handler.sa_sigaction == on_fault;
}

void SparseBuffer::rewrite() {
  data_.write(form_.tensor_elements, form_.elements - form_.tensor_elements, pristine() + bytes_);
  for (const Range& pages : backed_) write_pages(pages);
}

void SparseBuffer::back_stray(size_t at) {
  const Range page{at / page_bytes_ * page_bytes_, (at / page_bytes_ + 1) * page_bytes_};
  while (is_backing_.test_and_set(std::memory_order_acquire)) {
  }
  const bool another_thread_has = std::ranges::find(backed_, page) != backed_.end();
  if (!another_thread_has && (++strays_ * page_bytes_ > kMostStrayBytes || !open(page))) {
    constexpr std::string_view kWhy = "the backend reads much of a sparse input that the call does not use\n";
    heartbeat_.wants_dense = true;
    std::ignore = ::write(STDERR_FILENO, kWhy.data(), kWhy.size());
    _exit(3);
  }
  if (!another_thread_has) write_pages(page);
  is_backing_.clear(std::memory_order_release);
}

// Any other fault happens again, under the handler before.
void SparseBuffer::on_fault(int signal, siginfo_t* info, void* /*context*/) {
  SparseBuffer& sparse = *g_sparse;
  const size_t at = reinterpret_cast<uintptr_t>(info->si_addr) - reinterpret_cast<uintptr_t>(sparse.buffer());
  const bool was_sent = info->si_code <= 0;
  if (!was_sent && at < sparse.mapped_bytes_) return sparse.back_stray(at);
  sigaction(signal, &sparse.handler_before_, nullptr);
  if (was_sent) raise(signal);
}

bool SparseBuffer::is_damaged(size_t padding_bytes) const {
  return std::ranges::any_of(backed_, [&](Range pages) {
    const size_t first = std::clamp(bytes_ + padding_bytes, pages.first, pages.second);
    return std::any_of(buffer() + first, buffer() + pages.second, [](uint8_t byte) { return byte != kCanary; });
  });
}

std::optional<GuardSide> SparseBuffer::guard_at(const void* address) const {
  const size_t at = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(guarded_.get());
  if (at < guard_bytes_) return GuardSide::kFront;
  if (at - guard_bytes_ - mapped_bytes_ < guard_bytes_) return GuardSide::kBack;
  return std::nullopt;
}

}  // namespace slicecheck
