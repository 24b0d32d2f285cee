#include "harness/casefile/read_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "harness/base/input_error.h"
#include "harness/casefile/index_text.h"
#include "harness/model/dialects.h"
#include "harness/model/sparse.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

using reference::Real;

void check_bytes(const Field& field, std::string_view what, Real elements, Dtype dtype, bool may_be_sparse = false) {
  const Real bytes = elements * static_cast<Real>(width_bytes(dtype));
  if (bytes > static_cast<Real>(may_be_sparse ? kMaxSparseBytes : kMaxTensorBytes))
    field.fail(fmt::format("{} would take {:.0f} bytes; the limit is {}", what, bytes,
                           may_be_sparse ? "2 GiB, or 1 TiB if the call uses little of it" : "2 GiB"));
}

reference::View read_view(const Field& field, const Ints& shape, Dtype dtype, bool may_be_sparse = false) {
  field.allow_only(Keys{"offset", "strides"});
  const Field strides = field.at("strides");
  reference::View view{.strides = read_ints(strides, kMaxRank)};
  if (const auto offset = field.find("offset")) view.offset = offset->integer();
  if (view.strides.size() != shape.size()) {
    strides.fail(fmt::format("it has {} entries for a shape of rank {}", view.strides.size(), shape.size()));
  }
  const bool is_empty = element_count(shape) == 0;
  const int64_t most = is_empty ? kMaxCount : kMaxViewStride;
  if (std::ranges::any_of(view.strides, [&](int64_t stride) { return stride < -most || stride > most; }))
    strides.fail("the limit on a stride is 2^40 elements either way, and 2^30 in an empty tensor");
  Real below = 0, above = 1;
  for (size_t axis = 0; axis < shape.size() && !is_empty; ++axis) {
    const Real reach = static_cast<Real>(shape[axis] - 1) * static_cast<Real>(view.strides[axis]);
    (reach < 0 ? below : above) += std::fabs(reach);
  }
  check_bytes(field, "the buffer", std::max(below, static_cast<Real>(view.offset)) + (is_empty ? 0 : above), dtype,
              may_be_sparse);
  if (static_cast<Real>(view.offset) < below) {
    throw KeyError(field.key() + ".offset",
                   fmt::format("the view starts before its buffer; the offset must be at least {:.0f}", below));
  }
  return view;
}

void read_padding(const Field& field, Call& call) {
  field.allow_only(Keys{"lower", "upper", "fill"});
  const auto read_sizes = [&](std::string_view key) {
    const auto list = field.find(key);
    Ints sizes = list ? read_ints(*list, kMaxRank) : Ints(call.shape.size());
    if (std::ranges::any_of(sizes, [](int64_t size) { return size < -kMaxCount || size > kMaxCount; })) {
      field.at(key).fail("the limit on a padding is 2^30");
    }
    return sizes;
  };
  reference::Padding& padding =
      call.slice.padding.emplace(reference::Padding{read_sizes("lower"), read_sizes("upper")});
  if (const auto fill = field.find("fill")) {
    if (!fill->json().is_number()) fill->fail_not("a number");
    padding.fill = fill->json().get<double>();
  }
  const Ruling ruling = reference::resolve(call);
  Real elements = 1;
  for (const int64_t size : padded_shape(output_shape(ruling.selection), ruling.padding)) {
    elements *= static_cast<Real>(std::max<int64_t>(size, 1));
  }
  check_bytes(field, "the padded output", elements, call.dtype);
}

Index read_index(const Field& index) {
  const std::string text = index.text();
  try {
    return parse_index(text);
  } catch (const InputError& error) {
    index.fail(error.what());
  }
}

// stablehlo's assignment takes the size of its window from the value.
bool has_only_starts(const Call& call) { return has_value(call.op) && !syntax_of(call.dialect).sizes.empty(); }

Keys slice_keys(const Call& call) {
  const Syntax& syntax = syntax_of(call.dialect);
  if (syntax.takes_index()) return {"index"};
  if (has_only_starts(call)) return {syntax.begin};
  Keys keys{syntax.begin, syntax.end, syntax.strides};
  if (!syntax.sizes.empty()) keys.push_back(syntax.sizes);
  if (syntax.axes) keys.emplace_back("axes");
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    if (syntax.has_mask[mask]) keys.push_back(kMaskKeys[mask]);
  }
  if (syntax.index_dtype) keys.emplace_back("index_dtype");
  if (syntax.padding && has_slice(call.op)) keys.emplace_back("output_padding");
  return keys;
}

Keys keys_of(const Call& call) {
  Keys keys = slice_keys(call);
  if (has_value(call.op)) keys.insert(keys.end(), {"value_shape", "value_view"});
  if (has_value(call.op) && has_input(call.op) && syntax_of(call.dialect).takes_index())
    keys.emplace_back("value_index");
  return keys;
}

void read_slice_args(const Field& field, Call& call) {
  const Syntax& syntax = syntax_of(call.dialect);
  SliceArgs& args = call.slice;
  field.allow_only(keys_of(call));
  if (syntax.takes_index()) {
    args.index = read_index(field.at("index"));
    return;
  }
  args.begin = read_ints(field.at(syntax.begin), kMaxEntries);
  if (has_only_starts(call)) return;
  args.end_is_size = !syntax.sizes.empty() && field.find(syntax.sizes);
  if (args.end_is_size && (field.find(syntax.end) || field.find(syntax.strides)))
    field.at(syntax.sizes).fail(fmt::format("it stands in place of {} and {}", syntax.end, syntax.strides));
  args.end = read_ints(field.at(args.end_is_size ? syntax.sizes : syntax.end), kMaxEntries);
  if (syntax.strides_required || field.find(syntax.strides))
    args.strides = read_ints(field.at(syntax.strides), kMaxEntries);
  if (const auto axes = field.find("axes")) args.axes = read_ints(*axes, kMaxEntries);
  for (size_t mask = 0; mask < reference::kMaskCount; ++mask) {
    const auto given = field.find(kMaskKeys[mask]);
    if (given && syntax.masks == Syntax::Masks::kBits) args.mask_bits[mask] = given->integer();
    if (given && syntax.masks == Syntax::Masks::kLists) args.mask_lists[mask] = read_ints(*given, kMaxEntries);
  }
  if (const auto dtype = field.find("index_dtype"))
    args.int32_indices = dtype->name_in(Keys{"int32", "int64"}, "index dtype") == 0;
  if (const auto padding = field.find("output_padding")) read_padding(*padding, call);
}

// The reference lists where each element of such a tensor comes from.
void check_listed(const Field& field, const Ints& shape, Op op) {
  if (element_count(shape) > reference::kMaxListedElements)
    field.fail(fmt::format("the limit for {} is 2^27 elements", name(op)));
}

void check_input(const Field& shape, const Call& call) {
  if (has_input_in_limits(call)) return;
  if (has_value(call.op) || has_steps(call.op)) check_listed(shape, call.shape, call.op);
  check_bytes(shape, "the tensor", static_cast<Real>(element_count(call.shape)), call.dtype);
}

void read_value_tensor(const Field& field, Call& call) {
  if (const auto index = field.find("value_index")) {
    if (field.find("value_shape") || field.find("value_view"))
      index->fail("it stands in place of value_shape and value_view");
    call.value.index = read_index(*index);
    return;
  }
  call.value.shape = read_shape(field.at("value_shape"), kMaxRank, call.dtype);
  check_listed(field.at("value_shape"), call.value.shape, call.op);
  if (const auto view = field.find("value_view")) call.value.view = read_view(*view, call.value.shape, call.dtype);
}

int64_t read_count(const Field& field) {
  const int64_t number = field.integer();
  if (number < 0 || number > kMaxCount) field.fail(fmt::format("{} is not from 0 to 2^30", number));
  return number;
}

Ints read_counts(const Field& field) {
  Ints numbers = read_ints(field, kMaxRank);
  std::ranges::transform(field.entries(), numbers.begin(), read_count);
  return numbers;
}

Step read_step(const Field& field, const Call& chain) {
  field.allow_only(reference::kStepNames);
  const auto kind = std::ranges::find_if(reference::kStepNames, [&](auto key) { return field.find(key).has_value(); });
  if (field.json().size() != 1 || kind == reference::kStepNames.end()) field.fail("a step has exactly one key");
  const Field given = field.at(*kind);
  Step step{static_cast<Step::Kind>(kind - reference::kStepNames.begin())};
  const auto add_slice = [&](const Field& args) {
    Call call{chain.op, chain.dialect};
    read_slice_args(args, call);
    step.slices.push_back(std::move(call.slice));
  };
  if (step.kind == Step::Kind::kSlice) {
    add_slice(given);
  } else if (step.kind == Step::Kind::kConcat) {
    given.allow_only(Keys{"axis", "slices"});
    step.axis = read_count(given.at("axis"));
    const std::vector<Field> slices = given.at("slices").entries();
    if (slices.size() > kMaxEntries) given.at("slices").fail(fmt::format("the limit is {} slices", kMaxEntries));
    std::ranges::for_each(slices, add_slice);
  } else if (step.kind == Step::Kind::kPad) {
    given.allow_only(Keys{"lower", "upper"});
    step.lower = read_counts(given.at("lower"));
    step.upper = read_counts(given.at("upper"));
  } else {
    step.numbers = read_counts(given);
  }
  return step;
}

void read_steps(const Field& field, Call& call) {
  field.allow_only(Keys{"steps"});
  const std::vector<Field> steps = field.at("steps").entries();
  if (steps.size() > kMaxSteps) field.at("steps").fail(fmt::format("the limit is {} steps", kMaxSteps));
  for (const Field& step : steps) call.steps.push_back(read_step(step, call));
  if (const Ruling ruling = reference::resolve(call); ruling.rule.label == reference::kTooLarge.label)
    steps[ruling.steps.size()].fail(fmt::format("{}, the limits", ruling.rule.text));
}

Real read_real(const Field& field) {
  const Json& json = field.json();
  if (json.is_boolean()) return json.get<bool>() ? 1 : 0;
  if (json.is_number()) return json.get<Real>();
  if (!json.is_string()) field.fail_not(R"(a number, true, false, "nan", "inf", "-inf", "-0.0" or [re, im])");
  constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
  constexpr std::array<Real, 4> kValues{std::numeric_limits<Real>::quiet_NaN(), kInfinity, -kInfinity, -0.0L};
  return kValues[field.name_in(Keys{"nan", "inf", "-inf", "-0.0"}, "special value")];
}

void read_fill_args(const Field& field, reference::FillArgs& args) {
  field.allow_only(Keys{"value", "value_dtype", "value_shape"});
  const Field given = field.at("value");
  const Json& json = given.json();
  reference::Number value;
  if (json.is_array() && json.size() == 2) {
    value = {read_real(Field(json[0], "args.value")), read_real(Field(json[1], "args.value"))};
    args.value_dtype = Dtype::kComplex128;
  } else {
    value.re = read_real(given);
    const Dtype integer = value.re > greatest(Dtype::kInt64) ? Dtype::kUint64 : Dtype::kInt64;
    args.value_dtype = json.is_boolean() ? Dtype::kBool : json.is_number_integer() ? integer : Dtype::kFloat64;
  }
  if (const auto dtype = field.find("value_dtype"))
    args.value_dtype = static_cast<Dtype>(dtype->name_in(reference::kDtypeNames, "dtype"));
  if (const auto shape = field.find("value_shape")) args.value_shape = read_shape(*shape, kMaxRank, args.value_dtype);
  const std::optional<Element> held = hold(args.value_dtype, value);
  if (!held) given.fail(fmt::format("value_dtype {} cannot hold {}", name(args.value_dtype), json.dump()));
  args.value = *held;
}

}  // namespace

Ints read_shape(const Field& field, size_t max_rank, Dtype dtype, bool may_be_sparse) {
  Ints shape = read_ints(field, max_rank);
  Real elements = 1, extent = 1;
  for (const int64_t size : shape) {
    if (size < 0) field.fail(fmt::format("the size {} is negative", size));
    elements *= static_cast<Real>(size);
    extent *= static_cast<Real>(std::max<int64_t>(size, 1));
  }
  check_bytes(field, "the tensor", elements, dtype, may_be_sparse);
  const auto is_long = [](int64_t size) { return size > kMaxTensorBytes; };
  if (elements == 0 && (extent > 0x1p56L || std::ranges::any_of(shape, is_long))) {
    field.fail("the limits on an empty tensor are 2^31 a dimension, and 2^56 for the product of those that are not 0");
  }
  return shape;
}

Call read_call(const Field& root) {
  Call call;
  call.op = static_cast<Op>(root.at("op").name_in(reference::kOpNames, "op"));
  call.dialect = static_cast<Dialect>(root.at("dialect").name_in(reference::kDialectNames, "dialect"));
  if (!has_op(call.dialect, call.op))
    root.at("dialect").fail(
        fmt::format("{} has the dialects {}", name(call.op), names_text(dialects_in(dialects_with(call.op)), ", ")));
  call.dtype = static_cast<Dtype>(root.at("dtype").name_in(reference::kDtypeNames, "dtype"));
  call.shape = read_shape(root.at("shape"), kMaxRank, call.dtype, has_input(call.op));
  if (const auto view = root.find("view")) {
    if (!has_input(call.op))
      view->fail(fmt::format("a {} has no input; its value may have a value_view", name(call.op)));
    call.view = read_view(*view, call.shape, call.dtype, true);
  }
  check_input(root.at("shape"), call);
  if (has_slice(call.op)) read_slice_args(root.at("args"), call);
  if (has_value(call.op)) read_value_tensor(root.at("args"), call);
  if (call.value.index) check_input(root.at("shape"), call);
  if (has_steps(call.op)) read_steps(root.at("args"), call);
  if (has_scalar(call.op)) read_fill_args(root.at("args"), call.fill);
  return call;
}

}  // namespace slicecheck
