#include "harness/generate/idioms.h"

#include "harness/generate/dims.h"
#include "harness/generate/enumeration.h"
#include "harness/generate/translate.h"
#include "harness/model/operations.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

// In NumPy's words.
Call draw_model_slice(Rng& rng) {
  const int64_t batch = rng.one_of({1, 1, 2}), tokens = rng.between(1, 16), heads = rng.one_of({2, 4});
  const int64_t width = rng.one_of({8, 16, 32, 64}), side = 2 * rng.between(4, 14), part = rng.between(0, 2);
  const int64_t parity = rng.between(0, 1), kept = rng.between(1, tokens), rank = rng.between(3, 6);
  const Ints sequence{batch, tokens, width}, attention{batch, heads, tokens, width}, image{batch, 4, side, side};
  const Ints pixels{batch, side, side, 3}, boxes{batch, 3 * tokens, 85};
  const Item all, rest{Item::Kind::kEllipsis}, added{Item::Kind::kNewAxis}, backwards{.step = -1};
  const Item inner{.begin = 1 + part, .end = -1 - part};
  const auto at = [](int64_t position) { return Item{Item::Kind::kPick, position}; };
  const auto from = [](int64_t begin, std::optional<int64_t> step = {}) { return Item{.begin = begin, .step = step}; };
  const auto to = [](int64_t end) { return Item{.end = end}; };
  const auto range = [](int64_t begin, int64_t end) { return Item{.begin = begin, .end = end}; };
  const std::vector<std::pair<Ints, Index>> idioms{
      {{rank}, {range(part, part + 1)}},  // arithmetic on a shape
      {{rank}, {from(-1 - part)}},
      {{rank}, {to(-1)}},
      {{rank}, {at(part)}},
      {{2 * tokens}, {rng.one_of<Item>({{.step = 2}, from(1, 2)})}},
      {{rank, 2}, {backwards}},        // PyTorch's order of paddings
      {sequence, {all, at(-parity)}},  // the first or last token
      {sequence, {all, from(-1)}},
      {{batch, tokens + 1}, {all, parity == 0 ? from(1) : to(-1)}},  // labels, shifted
      {{1, 64}, {all, to(tokens)}},                                  // positions
      {{batch, 32}, {all, added, added, to(tokens)}},                // masks
      {{1, 1, 32, 32}, {all, all, range(32 - tokens, 32), to(tokens)}},
      {{batch, tokens, 3 * width}, {rest, range(part * width, (part + 1) * width)}},  // Q, K or V
      {attention, {rest, parity == 0 ? from(width / 2) : to(width / 2)}},             // rotary embeddings
      {attention, {rest, from(parity, 2)}},
      {attention, {all, all, from(-kept)}},  // a window of a cache
      {attention, {all, all, range(kept - 1, kept)}},
      {image, {rest, inner, inner}},
      {image, {rest, from(parity, 2), from(part % 2, 2)}},  // the Focus stem
      {image, {all, parity == 0 ? from(2) : to(2)}},
      {pixels, {all, inner, inner}},
      {pixels, {rest, backwards}},
      {pixels, {all, all, backwards}},
      {pixels, {rest, at(part)}},
      {boxes, {rest, rng.one_of<Item>({to(4), range(2, 4), at(4), from(5)})}}};
  const auto& [shape, index] = rng.from(idioms);
  return {.dtype = Dtype::kFloat32, .shape = shape, .slice = {index}};
}

// A cache that is rolled along, or a tensor that is turned round in place.
Call draw_move_in_place(Rng& rng, Dialect dialect, Dtype dtype) {
  const int64_t length = rng.between(4, 16), distance = rng.between(1, 2);
  Call call{Op::kAssign, dialect, dtype, rng.one_of<Ints>({{length}, {length}, {length, 8}, {1, 2, length, 8}})};
  const bool turns = rng.percent(35);
  std::array<Item, 2> items{turns ? Item{.step = -1} : Item{.begin = distance},
                            turns ? Item{} : Item{.end = -distance}};
  rng.shuffle(items);
  call.slice.index.resize(call.shape.size() > 2 ? 2 : 0);
  call.value.index = call.slice.index;
  call.slice.index.push_back(items[0]);
  call.value.index->push_back(items[1]);
  return call;
}

}  // namespace

std::optional<Call> draw_idiom(Rng& rng, Op op, Dialect dialect, Dtype dtype) {
  const Operation& operation = operation_of(op);
  if (has_steps(op)) {  // its patterns are those of models already
    Call chain{op, dialect, dtype};
    operation.draw(rng, chain, {.turn = 0});
    return chain;
  }
  if (op == Op::kAssign && dialect == Dialect::kNumpy && rng.percent(25))
    return draw_move_in_place(rng, dialect, dtype);
  const Call model = draw_model_slice(rng);
  const Ruling ruling = reference::resolve(model);
  if (has_scalar(op)) {
    const Element value = encode(dtype, {rng.one_of<reference::Real>({0, 0, 1})});
    return Call{.op = op, .dialect = dialect, .dtype = dtype, .shape = model.shape, .fill = {dtype, value, Ints{}}};
  }
  Call call = operation.along_row(dialect, dtype, {1, 0, 1});
  const Dialect of_slice = operation.leading(call).dialect;
  std::optional<Call> slice = literal_spelling(of_slice, model, ruling);
  if (!slice) slice = translate(model, ruling, of_slice);
  if (!slice) return std::nullopt;
  slice->dtype = operation.leading(call).dtype;
  operation.refit(call, *slice);
  if (op == Op::kAssign && rng.percent(30)) call.value.shape.clear();  // a constant
  return call;
}

}  // namespace slicecheck
