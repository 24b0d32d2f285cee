// Random plans of the shapes that each kernel is for, against a plain loop. Generated cases reach every path, but
// seldom these corners of them. Each buffer ends exactly where its data does, so that AddressSanitizer sees any stray
// access.
#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "impl/cpu/overlapping.h"
#include "impl/cpu/prepared.h"
#include "impl/front/builder.h"
#include "impl/tests/each_target.h"

namespace slicecheck::impl {
namespace {

using Bytes = std::vector<uint8_t>;
using List = std::vector<int64_t>;

// Some memory that just holds a strided tensor, a few bytes in.
struct Tensor {
  List strides;
  int64_t first_bytes = 0;
  Bytes memory;
};

class Walks {
 public:
  int64_t between(int64_t least, int64_t most) { return least + static_cast<int64_t>(random_() % (most - least + 1)); }
  int64_t one_of(std::initializer_list<int64_t> list) { return list.begin()[between(0, std::ssize(list) - 1)]; }

  // Mostly short sides, and one or two long ones.
  List shape() {
    List sides(between(1, 5));
    for (int64_t& side : sides) side = between(1, 5);
    sides[between(0, std::ssize(sides) - 1)] = between(1, sides.size() <= 2 ? one_of({70, 700, 9000}) : 70);
    if (between(0, 3) == 0) sides[between(0, std::ssize(sides) - 1)] = between(8, 40);
    return sides;
  }

  Tensor tensor(const List& shape, int width, bool dense) {
    Tensor tensor{List(shape.size()), one_of({0, 0, 16, 48, between(0, 63)})};
    std::vector<size_t> order(shape.size());
    for (size_t i = 0; i < order.size(); ++i) order[i] = order.size() - 1 - i;
    if (!dense && between(0, 2) == 0) std::swap(order[0], order[between(0, std::ssize(order) - 1)]);
    int64_t pitch = 1, above = 1;
    for (const size_t axis : order) {
      const int64_t step = dense ? 1 : axis == order[0] ? one_of({1, 1, 1, 1, 2, 3, 4, 5, 7}) : one_of({1, 1, 1, 1, 2});
      const bool backward = !dense && between(0, 3) == 0;
      tensor.strides[axis] = backward ? -pitch * step : pitch * step;
      (backward ? tensor.first_bytes : above) += (shape[axis] - 1) * pitch * step * (backward ? width : 1);
      pitch *= shape[axis] * step + (dense ? 0 : one_of({0, 0, 1}));
    }
    tensor.memory.resize(tensor.first_bytes + above * width);
    uint64_t state = random_();
    for (uint8_t& byte : tensor.memory) byte = static_cast<uint8_t>((state = state * 6364136223846793005 + 1) >> 56);
    return tensor;
  }

 private:
  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): the test is to repeat
};

template <class Visit>
void each_element(Ints shape, Ints from, Ints to, int64_t source, int64_t target, const Visit& visit) {
  if (shape.empty()) return visit(source, target);
  for (int64_t i = 0; i < shape[0]; ++i)
    each_element(shape.subspan(1), from.subspan(1), to.subspan(1), source + i * from[0], target + i * to[0], visit);
}

constexpr cpu::Pool kInTurn{3, nullptr,
                            [](void*, int64_t tasks, cpu::Pool::Task task, void* argument) {
                              while (tasks-- > 0) task(argument, tasks);
                            },
                            4096};

cpu::Paths check_one(Walks& walks, bool prepares) {
  const List shape = walks.shape();
  const int width = 1 << walks.one_of({0, 0, 1, 2, 3, 4});
  const Tensor input = walks.tensor(shape, width, false);
  Tensor output = walks.tensor(shape, width, walks.between(0, 4) > 0), target = input;
  const cpu::Pool* pool = walks.between(0, 3) == 0 ? &kInTurn : nullptr;
  const int64_t streaming_bytes = walks.one_of({0, cpu::kStreamingBytes});
  CAPTURE(shape, width, input.strides, output.strides, output.first_bytes, pool != nullptr, streaming_bytes, prepares);

  Pattern pattern;
  for (size_t i = 0; i < pattern.size(); ++i) pattern[i] = static_cast<std::byte>(0xe0 + i % width);
  Bytes copied = output.memory, filled = input.memory;
  each_element(shape, input.strides, output.strides, 0, 0, [&](int64_t from, int64_t to) {
    std::memcpy(&copied[output.first_bytes + to * width], &input.memory[input.first_bytes + from * width], width);
    std::memcpy(&filled[input.first_bytes + from * width], pattern.data(), width);
  });

  Region region;
  RegionBuilder builder(region);
  for (const int64_t side : shape) builder.keep_whole(side);
  const Plan copying = plan_slice(width, region, input.strides, output.strides),
             filling = plan_fill(width, shape, target.strides);
  const uint8_t* from = &input.memory[input.first_bytes];
  uint8_t *to = &output.memory[output.first_bytes], *filled_first = &target.memory[target.first_bytes];
  cpu::Paths paths = 0;
  if (prepares) {
    cpu::Prepared copy, fill;
    cpu::prepare_copy(copying, copy, pool, streaming_bytes)(&copy, from, to);
    cpu::prepare_fill(filling, pattern, fill, pool, streaming_bytes)(&fill, nullptr, filled_first);
    paths = copy.schedule.paths | fill.schedule.paths;
  } else {
    paths = cpu::copy(copying, from, to, pool, streaming_bytes) |
            cpu::fill(filling, pattern, filled_first, pool, streaming_bytes);
  }
  REQUIRE((output.memory == copied));
  REQUIRE((target.memory == filled));
  return paths;
}

// The value is dense, strided or broadcast, and lies apart from the target, or in it, or is the target moved a little.
cpu::Paths check_assignment(Walks& walks) {
  const List shape = walks.shape();
  const int width = 1 << walks.one_of({0, 0, 1, 2, 3, 4});
  Tensor target = walks.tensor(shape, width, walks.between(0, 5) == 0);
  const int64_t place = walks.between(0, 5);
  const bool shifted = place == 0, inside = place <= 1;
  Tensor value = shifted ? target : walks.tensor(shape, width, walks.between(0, 2) > 0);
  if (!shifted && walks.between(0, 2) == 0) {
    for (int64_t& stride : value.strides) stride *= walks.between(0, 1);
  }
  if (inside) {
    const int64_t distance = walks.between(0, 40) * walks.one_of({1, width});
    (walks.between(0, 1) == 0 ? value : target).first_bytes += distance;
    target.memory.resize(std::max(target.memory.size(), value.memory.size()) + distance, 0x5a);
  }
  const Bytes& source = inside ? target.memory : value.memory;
  const cpu::Pool* pool = walks.between(0, 3) == 0 ? &kInTurn : nullptr;
  const int64_t streaming_bytes = walks.one_of({0, cpu::kStreamingBytes});
  CAPTURE(shape, width, inside, value.strides, target.strides, value.first_bytes, target.first_bytes, streaming_bytes);

  Bytes expected = target.memory;
  each_element(shape, value.strides, target.strides, 0, 0, [&](int64_t from, int64_t to) {
    std::memcpy(&expected[target.first_bytes + to * width], &source[value.first_bytes + from * width], width);
  });
  const std::optional<cpu::Paths> paths =
      cpu::move(plan_copy(width, whole_view(shape, value.strides), whole_view(shape, target.strides)),
                &source[value.first_bytes], &target.memory[target.first_bytes], pool, streaming_bytes);
  REQUIRE((target.memory == expected));
  return paths.value_or(0);
}

void check_walks(int count) {
  on_each_target([&] {
    Walks walks;
    cpu::Paths paths = bit(cpu::Path::kFillSmall);  // which has no plan
    for (int i = 0; i < count; ++i) paths |= check_one(walks, i % 2 == 1);
    for (int i = 0; i < count; ++i) paths |= check_assignment(walks);
    for (size_t path = 0; cpu::kPathNames.at(path) != nullptr; ++path) {
      INFO(cpu::kPathNames.at(path));
      CHECK((paths >> path & 1U) == (cpu::target_paths() >> path & 1U));
    }
  });
}

TEST_CASE("random walks through memory match a plain loop, and take every path") { check_walks(3000); }
TEST_CASE("so do many more", "[slow]") { check_walks(100'000); }

}  // namespace
}  // namespace slicecheck::impl
