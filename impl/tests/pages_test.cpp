// Copies whose only memory is the pages that hold their elements. AddressSanitizer does not see masked loads,
// nor a read of a long gap.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "impl/cpu/prepared.h"
#include "impl/tests/each_target.h"

namespace slicecheck::impl {
namespace {

using List = std::vector<int64_t>;

// Addresses for elements at these offsets, of which the lowest starts a page or the highest ends one.
class Pages {
 public:
  Pages(const List& offsets_bytes, int width, bool ends_page) {
    const int64_t page = getpagesize();
    const auto [lowest, highest] = std::ranges::minmax(offsets_bytes);
    const int64_t span = highest + width - lowest;
    bytes_ = (span / page + 3) * page;
    memory_ =
        static_cast<uint8_t*>(mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    REQUIRE(memory_ != MAP_FAILED);
    const int64_t first_bytes = (ends_page ? bytes_ - page - span : page) - lowest;
    first_ = memory_ + first_bytes;
    for (int64_t opened = -1; const int64_t offset : offsets_bytes) {
      const int64_t number = (first_bytes + offset) / page;
      if (number != opened) mprotect(memory_ + (opened = number) * page, page, PROT_READ | PROT_WRITE);
    }
  }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { munmap(memory_, bytes_); }

  uint8_t* first() const { return first_; }

 private:
  uint8_t *memory_, *first_;
  int64_t bytes_;
};

List offsets_of(const View& view, int width) {
  List offsets{0};
  for (int axis = 0; axis < view.rank; ++axis) {
    List finer;
    for (const int64_t outer : offsets) {
      for (int64_t i = 0; i < view.sizes[axis]; ++i) finer.push_back(outer + i * view.strides[axis] * width);
    }
    offsets = finer;
  }
  return offsets;
}

// Into a dense output: once and prepared, against each end of the pages, on each target.
cpu::Paths check_copy(int width, const List& shape, const List& strides,
                      int64_t streaming_bytes = cpu::kStreamingBytes) {
  CAPTURE(width, shape, strides, streaming_bytes);
  const View from = whole_view(shape, strides), to = whole_view(shape);
  const Plan plan = plan_copy(width, from, to);
  const List sources = offsets_of(from, width);
  cpu::Paths paths = 0;
  for (const bool ends_page : {false, true}) {
    const Pages input(sources, width, ends_page), output(offsets_of(to, width), width, ends_page);
    std::vector<uint8_t> expected;
    for (const int64_t source : sources) {
      for (int64_t at = source; at < source + width; ++at)
        expected.push_back(input.first()[at] = static_cast<uint8_t>(at % 251 + at / 251));
    }
    const auto take_output = [&] {
      const bool right = std::ranges::equal(expected, std::span(output.first(), expected.size()));
      std::memset(output.first(), 0, expected.size());
      return right;
    };
    on_each_target([&] {
      paths |= cpu::copy(plan, input.first(), output.first(), nullptr, streaming_bytes);
      REQUIRE(take_output());
      cpu::Prepared prepared;
      cpu::prepare_copy(plan, prepared, nullptr, streaming_bytes)(&prepared, input.first(), output.first());
      REQUIRE(take_output());
      paths |= prepared.schedule.paths;
    });
  }
  return paths;
}

TEST_CASE("short patterns are copied at each length, step and direction") {
  cpu::Paths paths = 0;
  for (const int width : {1, 2, 4}) {
    for (const int64_t channels : {1, 2, 3, 5, 13}) {
      for (const int64_t step : {1, -1, 2}) {
        for (const int64_t gap : {0, 1, 9, 30, 70}) {
          const int64_t pitch = channels * std::abs(step) + gap;
          for (const int64_t pixels : {5, -23, 300})
            paths |= check_copy(width, {std::abs(pixels), channels}, {pixels < 0 ? -pitch : pitch, step});
          paths |= check_copy(width, {3, 4, 3, 6, channels}, {-150 * pitch, 31 * pitch, 7 * pitch, pitch, step});
        }
      }
    }
  }
  const cpu::Paths due = (bit(cpu::Path::kShuffled) | bit(cpu::Path::kPermuted) | bit(cpu::Path::kListedPermutes));
  CHECK((paths & due) == (due & cpu::target_paths()));
}

TEST_CASE("pixels of three channels are packed at each length, and streamed from each place in a line") {
  constexpr cpu::Paths kPacked = bit(cpu::Path::kPacked), kStreamed = bit(cpu::Path::kStreamed);
  for (const int width : {1, 2, 4}) {
    // A swap, a mirror, three of four, and those backwards.
    for (const auto& [pitch, step] : {std::pair<int64_t, int64_t>{3, -1}, {-3, 1}, {4, 1}, {-4, -1}}) {
      cpu::Paths near = 0, far = 0;
      for (int64_t pixels = 48 / width; pixels <= 112; ++pixels) {
        near |= check_copy(width, {2, pixels, 3}, {500, pitch, step});
        far |= check_copy(width, {2, 1400 / width + pixels, 3}, {8000, pitch, step}, 0);
      }
      CAPTURE(width, pitch);
      CHECK((near & (kPacked | kStreamed)) == kPacked);
      CHECK((far & (kPacked | kStreamed)) == (kPacked | kStreamed));
    }
  }
}

TEST_CASE("long rows are copied to just above their sources, within their pages") {
  CHECK((check_copy(1, {10, 20000}, {20000 + 4096 - 8, 1}) & bit(cpu::Path::kMemcpy)) != 0);
}

TEST_CASE("no byte of a long gap is read, and offsets keep all their bits") {
  constexpr int64_t kPages = 1 << 16;  // in bytes, so that every run starts or ends a page
  for (const int width : {1, 4, 8, 16}) {
    const int64_t far = kPages / width;
    for (const int64_t run : {3, 5, 11}) check_copy(width, {5, 4, 4, 3, run}, {100 * far, 20 * far, 4 * far, far, 1});
    check_copy(width, {70, 3}, {far, -1});
  }
  for (const int64_t sign : {1, -1})
    CHECK((check_copy(4, {33, 33}, {1024, sign * ((int64_t{1} << 26) + 1024)}) & bit(cpu::Path::kGathered)) != 0);
}

TEST_CASE("a scrambled order takes every unit, however many are left over from its rounds") {
  const auto check_scrambled = [](int width, const List& shape, const List& strides) {
    constexpr cpu::Paths kDue = bit(cpu::Path::kScrambled);
    CHECK((check_copy(width, shape, strides) & kDue) == (cpu::target_paths() & kDue));
  };
  for (int64_t spare = 0; spare < 64; spare += 7) {
    for (const int width : {1, 2, 4, 8, 16}) check_scrambled(width, {640 + spare}, {spare % 2 == 0 ? 333 : -333});
    for (const int64_t run : {67, 128, 250}) check_scrambled(1, {256 + spare, run}, {400, 1});
    for (const int64_t step : {1, -1, 2, -3})
      check_scrambled(2, {32 + spare % 4, 320 + 17 * spare}, {spare % 2 == 0 ? 5000 : -5000, step});
  }
}

}  // namespace
}  // namespace slicecheck::impl
