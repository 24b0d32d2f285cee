// Contiguous rows, copied or filled, through the caches or past them.
#include <hwy/cache_control.h>
#include <hwy/targets.h>

#include <bit>

#include "impl/cpu/kernels.h"
#include "impl/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace slicecheck::impl::cpu::HWY_NAMESPACE {
namespace {

// Calls put(d, at) for vectors that cover [0, bytes), which is 16 or more. All but the first and the last are aligned
// in `dst`, as far as multiples of `grain` can be. kFetches is for a target that is beyond the core's own caches.
template <bool kFetches = false, class Put>
HWY_INLINE void cover(std::byte* dst, int64_t bytes, int64_t grain, const Put& put) {
  const Wide d;
  const int64_t size = lanes(d);
  if (bytes < size) {
    for (int64_t at = 0; at < bytes - 16; at += 16) put(Narrow(), at);
    return put(Narrow(), bytes - 16);
  }
  int64_t at = bytes_to_boundary(dst, size) & -grain;
  if (at != 0) put(d, 0);
  for (; at + 4 * size <= bytes; at += 4 * size) {
    HWY_UNROLL(4)
    for (int i = 0; i < 4; ++i) {
      if constexpr (kFetches) fetch_near(dst + at + i * size);
      put(d, at + i * size);
    }
  }
  if (at == bytes) return;
  for (; at + size < bytes; at += size) put(d, at);
  put(d, bytes - size);
}

// The same for a run of at least one vector, with the aligned ones scrambled.
template <class Put>
HWY_INLINE void cover_scrambled(std::byte* dst, int64_t bytes, const Put& put) {
  const Wide d;
  const int64_t size = lanes(d);
  int64_t at = bytes_to_boundary(dst, size);
  if (at != 0) put(d, 0);
  const auto put_next = [&](int64_t vector) HWY_ATTR { put(d, at + vector * size); };
  const auto vectors_left = [&]() HWY_ATTR { return static_cast<int64_t>(static_cast<uint64_t>(bytes - at) / size); };
  at += each_scrambled<4>(vectors_left(), put_next) * size;
  at += each_scrambled<2>(vectors_left(), put_next) * size;
  at += each_scrambled<1>(vectors_left(), put_next) * size;
  if (at == bytes) return;
  for (; at + size < bytes; at += size) put(d, at);
  put(d, bytes - size);
}

template <bool kFetches = false>
HWY_INLINE void copy_run(const std::byte* src, std::byte* dst, int64_t bytes) {
  if (bytes <= 32) return copy_short<false>(src, dst, bytes);
  cover<kFetches>(dst, bytes, 1, [&](auto d, int64_t at) HWY_ATTR { store(d, load(d, src + at), dst + at); });
}

// The run's length is a multiple of the width, so the last vector is in phase with the pattern.
HWY_INLINE void fill_run(const Pattern& pattern, std::byte* dst, int64_t bytes, int64_t width) {
  if (bytes <= 32) return copy_short<true>(pattern.data(), dst, bytes);
  cover(dst, bytes, width,
        [&](auto d, int64_t at) HWY_ATTR { store(d, hn::LoadDup128(d, as<uint8_t>(pattern.data())), dst + at); });
}

// A copy cannot alias the target, so its load leaves the loops.
HWY_INLINE Pattern pattern_at(const std::byte* src) {
  Pattern pattern;
  std::memcpy(pattern.data(), src, pattern.size());
  return pattern;
}

template <bool kFetches>
void copy_rows(const Job& /*job*/, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t bytes = row.extent * row.dst_stride_bytes;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR { copy_run<kFetches>(from, to, bytes); });
}

void copy_scrambled(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t bytes = row.extent * row.dst_stride_bytes;
  if (bytes < kLineBytes) return copy_rows<false>(job, src, dst, rows, row);
  each_row_scrambled(rows, bytes, src, dst, [&](const std::byte* from, std::byte* to, const std::byte* later) HWY_ATTR {
    cover_scrambled(to, bytes, [&](auto d, int64_t at) HWY_ATTR {
      prefetch(later, at);
      store(d, load(d, from + at), to + at);
    });
  });
}

// On Zen 3, a string move takes up to 35 times as long if its target is just above its source, within their pages.
void memcpy_rows(const Job& /*job*/, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t bytes = row.extent * row.dst_stride_bytes;
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    const uintptr_t above = (reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from)) % 4096;
    if (above > 0 && above < kLineBytes) return copy_run(from, to, bytes);
    std::memcpy(to, from, bytes);
  });
}

void fill_rows(const Job& /*job*/, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t width = row.dst_stride_bytes, bytes = row.extent * width;
  const Pattern pattern = pattern_at(src);
  each(rows, src, dst, [&](const std::byte* /*from*/, std::byte* to) HWY_ATTR { fill_run(pattern, to, bytes, width); });
}

#if HWY_TARGET <= HWY_AVX3 && HWY_ARCH_X86_64
// memset's instruction, which fetches no line, with a word in place of a byte. Vectors take the two ends of each row.
void fill_strings(const Job& job, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t width = row.dst_stride_bytes, bytes = row.extent * width;
  const Pattern pattern = pattern_at(src);
  const auto words = std::bit_cast<std::array<uint64_t, 2>>(pattern);
  if (words[0] != words[1] || bytes < 2 * kLineBytes) return fill_rows(job, src, dst, rows, row);
  each(rows, src, dst, [&](const std::byte* /*from*/, std::byte* to) HWY_ATTR {
    fill_run(pattern, to, kLineBytes, width);
    std::byte* middle = to + (bytes_to_boundary(to, kLineBytes) & -width);
    int64_t count = (to + bytes - middle) / 8;
    asm volatile("rep stosq" : "+D"(middle), "+c"(count) : "a"(words[0]) : "memory");
    fill_run(pattern, to + bytes - kLineBytes, kLineBytes, width);
  });
}
#else
constexpr Kernel fill_strings = fill_rows;
#endif

template <int kWidth>
HWY_INLINE void repeat_elements(const std::byte* src, std::byte* dst, const Axis& rows, int64_t bytes) {
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    Pattern pattern;
    if constexpr (kWidth < 16) {
      hwy::UnsignedFromSize<kWidth> element;
      std::memcpy(&element, from, kWidth);
      const hn::Full128<decltype(element)> d;
      store(d, hn::Set(d, element), pattern.data());
    } else {
      pattern = pattern_at(from);
    }
    fill_run(pattern, to, bytes, kWidth);
  });
}

void repeat_rows(const Job& /*job*/, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t width = row.dst_stride_bytes, bytes = row.extent * width;
  if (width == 1) return repeat_elements<1>(src, dst, rows, bytes);
  if (width == 2) return repeat_elements<2>(src, dst, rows, bytes);
  if (width == 4) return repeat_elements<4>(src, dst, rows, bytes);
  return width == 8 ? repeat_elements<8>(src, dst, rows, bytes) : repeat_elements<16>(src, dst, rows, bytes);
}

// Stores get(d, at) past the caches, for the vectors of the line that starts `line` bytes into `dst`.
template <class Get>
HWY_INLINE void stream_line(std::byte* dst, int64_t line, const Get& get) {
  const Wide d;
  HWY_UNROLL(4)
  for (int64_t at = 0; at < kLineBytes; at += lanes(d)) stream(get(d, line + at), dst + line + at);
}

// The whole lines of a run, in bytes from its start.
struct Lines {
  int64_t begin, end;
};

HWY_INLINE Lines lines_of(const std::byte* dst, int64_t bytes) {
  const int64_t begin = HWY_MIN(bytes_to_boundary(dst, kLineBytes), bytes);
  return {begin, begin + (bytes - begin) / kLineBytes * kLineBytes};
}

void stream_rows(const Job& /*job*/, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t bytes = row.extent * row.dst_stride_bytes;
  const int64_t ahead_bytes = streamed_distance_ahead(rows, bytes, true);
  each(rows, src, dst, [&](const std::byte* from, std::byte* to) HWY_ATTR {
    const auto [begin, end] = lines_of(to, bytes);
    copy_run(from, to, begin);
    for (int64_t line = begin; line < end; line += kLineBytes) {
      prefetch(from, line + ahead_bytes);
      stream_line(to, line, [&](auto d, int64_t at) HWY_ATTR { return load(d, from + at); });
    }
    copy_run(from + end, to + end, bytes - end);
  });
}

void stream_fill_rows(const Job& /*job*/, const std::byte* src, std::byte* dst, const Axis& rows, const Axis& row) {
  const int64_t width = row.dst_stride_bytes, bytes = row.extent * width;
  const Pattern pattern = pattern_at(src);
  each(rows, src, dst, [&](const std::byte* /*from*/, std::byte* to) HWY_ATTR {
    if (bytes_to_boundary(to, width) != 0) return fill_run(pattern, to, bytes, width);  // no line starts on an element
    const auto [begin, end] = lines_of(to, bytes);
    fill_run(pattern, to, begin, width);
    for (int64_t line = begin; line < end; line += kLineBytes)
      stream_line(to, line,
                  [&](auto d, int64_t /*at*/) HWY_ATTR { return hn::LoadDup128(d, as<uint8_t>(pattern.data())); });
    fill_run(pattern, to + end, bytes - end, width);
  });
}

}  // namespace

Kernel choose_contiguous(Path path, Reach reach) {
  if (path == Path::kContiguous && reach != Reach::kNear) return copy_rows<kLineVectors>;
  if (path == Path::kContiguous) return copy_rows<false>;
  if (kLineVectors && path == Path::kScrambled) return copy_scrambled;
  if (path == Path::kFill && reach != Reach::kNear) return fill_strings;
  if (path == Path::kFill) return fill_rows;
  if (path == Path::kMemcpy) return memcpy_rows;
  if (path == Path::kRepeated) return repeat_rows;
  return path == Path::kStreamed ? stream_rows : stream_fill_rows;
}

void copy_by_vectors(const std::byte* src, std::byte* dst, int64_t bytes) { copy_run(src, dst, bytes); }

// The pattern's halves are joined in a register. Loading them from memory as one would wait for every earlier store.
void fill_from_words(uint64_t low, uint64_t high, std::byte* dst, int64_t bytes, int64_t width) {
  if (bytes < 16) return copy_short<true, 8>(reinterpret_cast<const std::byte*>(&low), dst, bytes);
  cover(dst, bytes, width, [&](auto d, int64_t at) HWY_ATTR {
    const hn::Repartition<uint64_t, decltype(d)> words;
    store(words, hn::OddEven(hn::Set(words, high), hn::Set(words, low)), dst + at);
  });
}

void drain(const std::byte* src, std::byte* dst, int64_t bytes, const Fetch& wanted) {
  const Fetch fetch = wanted;
  // Unsigned, since rows past the last may lie at any distance.
  uint64_t row_bytes = fetch.row_bytes + fetch.lead_bytes,
           ahead_bytes = row_bytes + fetch.first_line * fetch.step_bytes;
  int64_t left = fetch.row_lines - fetch.first_line;
  for (int64_t line = 0; line < bytes; line += kLineBytes) {
    for (int i = 0; i < fetch.lines; ++i) {
      prefetch(fetch.input, static_cast<int64_t>(ahead_bytes));
      ahead_bytes += fetch.step_bytes;
      if (--left > 0) continue;
      ahead_bytes = row_bytes += fetch.rows_stride_bytes;
      left = fetch.row_lines;
    }
    stream_line(dst, line, [&](auto d, int64_t at) HWY_ATTR { return load(d, src + at); });
  }
}

const char* chosen_target() { return hwy::TargetName(HWY_TARGET); }

}  // namespace slicecheck::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
