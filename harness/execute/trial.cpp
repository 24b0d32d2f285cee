#include "harness/execute/trial.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "harness/casefile/case_json.h"
#include "harness/generate/rng.h"
#include "reference/fill/number.h"

namespace slicecheck {
namespace {

Outcome fault(Verdict verdict, std::string caption, std::string text) {
  return {.verdict = verdict, .evidence = {{std::move(caption), std::move(text)}}};
}

uint64_t digest_of(const void* data, size_t bytes) {
  return std::hash<std::string_view>()({static_cast<const char*>(data), bytes});
}

std::string_view message_of(slicecheck_result result) {
  const std::string_view text = result.message == nullptr ? "no reason given" : result.message;
  return text.substr(0, std::min<size_t>(text.find('\f'), 1000));
}

Outcome as_it_says(Verdict verdict, slicecheck_result result) {
  Outcome outcome = fault(verdict, "it says", std::string(message_of(result)));
  if (const char* stack = result.message == nullptr ? nullptr : std::strchr(result.message, '\f'))
    outcome.evidence.emplace_back(kStackCaption, std::string_view(stack + 1).substr(0, kMaxStackBytes));
  return outcome;
}

Outcome self_reported(slicecheck_result result) {
  constexpr std::array kVerdicts{Verdict::kOutOfBounds, Verdict::kCrash, Verdict::kTimeout};
  return as_it_says(kVerdicts.at(result.status - SLICECHECK_OUT_OF_BOUNDS), result);
}

}  // namespace

std::string subscript(const Ints& shape, int64_t number) {
  Ints index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; number /= shape[axis]) index[axis] = number % shape[axis];
  return shape.empty() ? "[()]" : fmt::to_string(index);
}

// Any plausible shape gets its memory, so that a wrong shape shows as a mismatch and not as a fault in the guard.
void* Trial::make_output(const slicecheck_call* call, int32_t dtype, int32_t rank, const int64_t* shape) noexcept {
  Trial& trial = *static_cast<Trial*>(call->host);
  Output& output = trial.output_;
  output.requested = true;
  output.dtype = dtype;
  output.rank = rank;
  output.data = nullptr;
  output.shape.clear();
  if (rank < 0 || std::cmp_greater(rank, kMaxRank + kMaxEntries)) return nullptr;
  output.shape.assign(shape, shape + rank);
  if (dtype < 0 || std::cmp_greater_equal(dtype, kDtypeCount)) return nullptr;

  auto bytes = static_cast<double>(width_bytes(static_cast<Dtype>(dtype)));
  for (const int64_t size : output.shape) {
    if (size < 0) return nullptr;
    bytes *= static_cast<double>(size);
  }
  if (!(bytes <= static_cast<double>(trial.output_limit_bytes_))) return nullptr;
  output.bytes = static_cast<size_t>(bytes);
  output.data = trial.output_arena_.place(output.bytes, output.bytes == 0 ? GuardSide::kBack : trial.side_);
  std::memset(output.data, kCanary, output.bytes);
  trial.output_arena_.poison();
  return output.data;
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a want of memory throws here
const char* Trial::case_json(const slicecheck_call* call) noexcept {
  Trial& trial = *static_cast<Trial*>(call->host);
  return (trial.call_text_ = case_text({*trial.call_})).c_str();
}

// An exception that leaves the backend ends the worker here, as a crash.
slicecheck_result Trial::call_backend(const slicecheck_call& call) noexcept {
  const uint64_t beats = heartbeat_.beats.load(std::memory_order_relaxed);
  heartbeat_.mode = call.mode;
  heartbeat_.side = side_;
  heartbeat_.beats.store(beats + 1, std::memory_order_release);
  const slicecheck_result result = (backend_.*kEntryPoints[ordinal(call_->op)].function)(&call);
  heartbeat_.beats.store(beats + 2, std::memory_order_release);
  return result;
}

const char* Trial::guard_at(const void* address) const {
  if (lists_.holds(address)) return "outside a list of arguments";
  if (const auto side = sparse_ ? sparse_->guard_at(address) : input_arena_.guard_at(address))
    return side == GuardSide::kFront ? "before the input" : "past the input";
  if (const auto side = value_arena_.guard_at(address))
    return side == GuardSide::kFront ? "before the value" : "past the value";
  if (const auto side = output_arena_.guard_at(address))
    return side == GuardSide::kFront ? "before the output" : "past the output";
  return nullptr;
}

std::vector<SparseBuffer::Range> Trial::input_ranges() const {
  if (!sparse_) return {{0, input_bytes_ + value_bytes_}};
  std::vector<SparseBuffer::Range> ranges{{input_bytes_, input_bytes_ + value_bytes_}};
  for (const auto& [begin, end] : sparse_->backed()) ranges.emplace_back(begin, std::clamp(input_bytes_, begin, end));
  return ranges;
}

Element Trial::input_under(const Case& c, const Answer& answer, int data_pattern, int64_t position) {
  Element element{};
  if (!c.data.is_given()) {
    data_.choose(c, answer.inputs.elements, data_pattern);
    data_.write(position, 1, element.data());
  } else {
    std::memcpy(element.data(), data_.buffer(c, answer.inputs, data_pattern) + position * width_, width_);
  }
  return element;
}

std::optional<int64_t> Trial::first_change() {
  const auto change_in = [&](size_t begin, size_t end) -> std::optional<int64_t> {
    if (pristine_ == input_) return data_.first_change(input_, begin, end);
    if (std::memcmp(input_ + begin, pristine_ + begin, end - begin) == 0) return std::nullopt;
    return (std::mismatch(input_ + begin, input_ + end, pristine_ + begin).first - input_) / width_;
  };
  if (!sparse_) return change_in(0, input_bytes_);
  for (const auto& [begin, end] : sparse_->backed()) {
    if (const auto position = change_in(begin, std::clamp(input_bytes_, begin, end))) return position;
  }
  return std::nullopt;
}

std::optional<Outcome> Trial::check_memory(const Answer& answer) {
  const auto damage = [](GuardSide side, std::string_view buffer) {
    return fault(Verdict::kOutOfBounds, "wrote",
                 fmt::format("{} the {}", side == GuardSide::kFront ? "before" : "past", buffer));
  };
  if (const auto side = sparse_ ? std::nullopt : input_arena_.damaged()) return damage(*side, "input");
  if (sparse_ && sparse_->is_damaged(backend_.padding_bytes + backend_.alignment_bytes))
    return damage(GuardSide::kBack, "input");
  if (const auto side = output_.data != nullptr ? output_arena_.damaged() : std::nullopt)
    return damage(*side, "output");
  if (value_ != nullptr) {
    if (const auto side = value_arena_.damaged()) return damage(*side, "value");
    if (std::memcmp(value_, pristine_ + input_bytes_, value_bytes_) != 0)
      return fault(Verdict::kOutOfBounds, "wrote", "to the value");
  }
  if (answer.in_place)
    result_ = call_->view || sparse_ ? (gathered_ = take_target(answer, pristine_, input_)).data() : input_;
  const std::optional<int64_t> position = answer.in_place && result_ == input_ ? std::nullopt : first_change();
  if (!position) return std::nullopt;
  if (const std::optional<int64_t> number =
          answer.is_of_slice() ? number_at(answer.inputs.tensor, *position) : std::nullopt) {
    if (answer.validity != Validity::kValid) return std::nullopt;
    return fault(Verdict::kMismatch, "wrong",
                 "1 or more elements outside the slice, such as target" + subscript(call_->shape, *number));
  }
  return fault(Verdict::kOutOfBounds, "wrote",
               fmt::format("{}, first at element {} of its buffer",
                           answer.in_place ? "outside the view" : "to the input", *position));
}

Outcome Trial::judge_output(const Answer& answer, const char* message) {
  result_ = nullptr;
  const bool padded = answer.padded_shape.has_value();
  const Ints& shape = answer.buffer_shape();
  if (!output_.requested) {
    return fault(Verdict::kMismatch, "wrong",
                 message != nullptr ? std::string(message).substr(0, 400) : "it reported success and made no output");
  }
  if (output_.rank != std::ssize(output_.shape))
    return wrong_form("rank", std::to_string(shape.size()), std::to_string(output_.rank));
  if (output_.shape != shape) {
    Outcome outcome =
        wrong_form(padded ? "shape, with padding" : "shape", fmt::to_string(shape), fmt::to_string(output_.shape));
    if (!padded) outcome.wrong_shape = output_.shape;
    return outcome;
  }
  if (std::cmp_not_equal(output_.dtype, ordinal(answer.dtype))) {
    const bool known = output_.data != nullptr;
    return wrong_form("dtype", std::string(name(answer.dtype)),
                      known ? std::string(name(static_cast<Dtype>(output_.dtype))) : std::to_string(output_.dtype));
  }

  result_ = output_.data;
  if (padded) {
    result_ = (gathered_ = take_interior(answer, output_.data)).data();
    const bool touched =
        std::any_of(output_.data, output_.data + output_.bytes, [](uint8_t byte) { return byte != kCanary; });
    if (touched && answer.padding.fill == 0) return fault(Verdict::kOutOfBounds, "wrote", "to the output's padding");
  }
  return judge_elements(answer);
}

Outcome Trial::judge_elements(const Answer& answer) {
  difference_ = compare(answer, pristine_, result_);
  if (difference_.wrong.count == 0) return {};
  return {.verdict = Verdict::kMismatch, .digest = difference_.digest, .wrong = difference_.wrong};
}

// Shape inference need not check a call, so it is not at fault for letting an invalid one through.
Outcome Trial::judge_shape(const Answer& answer, const char* message) {
  if (answer.validity != Validity::kValid) return {.verdict = Verdict::kUnsupported, .reason = kShapeOnlyReason};
  if (!output_.requested || output_.rank != std::ssize(output_.shape)) return judge_output(answer, message);
  const auto fits = [](int64_t dim, int64_t due) { return dim == due || dim == SLICECHECK_UNKNOWN_SIDE; };
  const Ints& due = answer.is_of_slice() ? call_->shape : answer.buffer_shape();
  if (std::ranges::equal(output_.shape, due, fits)) return {};
  std::vector<std::string> dims(output_.shape.size());
  std::ranges::transform(output_.shape, dims.begin(),
                         [](int64_t dim) { return dim == SLICECHECK_UNKNOWN_SIDE ? "?" : std::to_string(dim); });
  return wrong_form("shape", fmt::to_string(due), fmt::format("[{}]", fmt::join(dims, ", ")));
}

uint8_t* Trial::place(Arena& arena, const uint8_t* contents, size_t bytes) {
  uint8_t* buffer = arena.place(bytes, bytes == 0 ? GuardSide::kBack : side_);  // an empty buffer's pointer faults
  std::memcpy(buffer, contents, bytes);
  arena.poison();
  return buffer;
}

// Returns whether there is room for them.
bool Trial::place_inputs(const Case& c, const Answer& answer, int data_pattern) {
  if (!answer.sparse) sparse_.reset();
  heartbeat_.is_sparse.store(answer.sparse.has_value(), std::memory_order_relaxed);
  constexpr size_t kLargeBytes = 128 << 10;
  const bool needs_copy = has_value(c.call.op) || (answer.in_place && c.call.view) || c.data.is_given();
  if (!answer.sparse && input_bytes_ > kLargeBytes && !needs_copy) {
    pristine_ = input_ = input_arena_.place(input_bytes_, side_);
    data_.choose(c, answer.inputs.elements, data_pattern);
    data_.write(0, answer.inputs.elements, input_);
    input_arena_.poison();
    return true;
  }
  if (!answer.sparse) {
    pristine_ = data_.buffer(c, answer.inputs, data_pattern);
    input_ = place(input_arena_, pristine_, input_bytes_);
    return true;
  }
  data_.choose(c, answer.inputs.elements, data_pattern);
  SparseBuffer::Form form{answer.sparse->used, width_, answer.inputs.tensor_elements, answer.inputs.elements,
                          answer.in_place || answer.listed_sources};
  try {
    if (sparse_ && sparse_->is_like_new(form)) {
      sparse_->rewrite();
    } else {
      sparse_.emplace(data_, std::move(form), heartbeat_);
    }
  } catch (const std::bad_alloc&) {
    return false;
  }
  if (c.expect && answer.listed_sources) {
    for (const int64_t source : *answer.listed_sources) sparse_->back_pristine(std::max<int64_t>(source, 0));
  }
  pristine_ = sparse_->pristine();
  input_ = sparse_->buffer();
  return true;
}

Outcome Trial::run(const Case& c, const Call& call, const Answer& answer, Setting setting) {
  side_ = setting.side;
  width_ = width_bytes(call.dtype);
  input_bytes_ = answer.inputs.tensor_elements * width_;
  value_bytes_ = answer.inputs.elements * width_ - input_bytes_;
  result_ = nullptr;
  paths_ = 0;
  if (!place_inputs(c, answer, setting.data_pattern))
    return {.verdict = Verdict::kUnsupported, .reason = "this process may not reserve so much address space"};
  value_ = nullptr;
  if (has_value(call.op) && !call.value.index) {
    value_ = place(value_arena_, pristine_ + input_bytes_, value_bytes_);
  } else {
    value_arena_.pass();
  }
  if (answer.in_place) output_arena_.pass();

  const int64_t due_bytes = element_count(answer.buffer_shape()) * width_;
  const int64_t own_bytes = answer.sparse ? answer.sparse->bytes : element_count(call.shape) * width_;
  output_limit_bytes_ = 2 * std::max(due_bytes, own_bytes) + (size_t{1} << 20);
  heartbeat_.tensor_bytes.store(std::max({own_bytes, answer.sparse ? 0 : answer.inputs.elements * width_, due_bytes}),
                                std::memory_order_relaxed);
  output_.requested = false;
  output_.data = nullptr;
  difference_ = {};

  slicecheck_call& abi =
      abi_.prepare(call, answer.inputs, input_, value_, side_ == GuardSide::kBack ? &lists_ : nullptr);
  abi.sparse = sparse_ ? 1 : 0;
  abi.mode = setting.mode;
  abi.threads = setting.threads;

  abi.make_output = make_output;
  abi.host = this;
  abi.case_json = case_json;
  call_ = &call;
  abi.paths = &paths_;
  abi.model = &(model_ = {});
  const slicecheck_result result = call_backend(abi);

  if (result.status >= SLICECHECK_OUT_OF_BOUNDS && result.status <= SLICECHECK_HUNG) return self_reported(result);
  const bool open = answer.validity == Validity::kUnspecified;
  const bool rejected = result.status == SLICECHECK_REJECTED;
  if (std::optional<Outcome> damage = check_memory(answer)) return *std::move(damage);
  if (result.status == SLICECHECK_UNSUPPORTED) return {.verdict = Verdict::kUnsupported, .reason = message_of(result)};
  const bool copies_target = answer.is_of_slice() && output_.requested && result.status != SLICECHECK_SHAPE_ONLY;
  if (copies_target || (result.status == SLICECHECK_NOT_JUDGED && is_huge(call)))  // for want of memory
    return {.verdict = Verdict::kUnsupported, .reason = kCopiesInputReason};
  if (result.status == SLICECHECK_NOT_JUDGED) return {.verdict = Verdict::kNotJudged, .reason = message_of(result)};
  // An assignment may give an updated copy.
  const bool gives_output = !answer.in_place || (has_value(call.op) && output_.requested);
  if (result.status == SLICECHECK_SHAPE_ONLY && gives_output) return judge_shape(answer, result.message);
  if (open) return {.verdict = Verdict::kUnspecified, .digest = rejected ? 0 : digest(answer)};
  if (!rejected && result.status != SLICECHECK_DONE)
    return fault(Verdict::kMismatch, "wrong", fmt::format("{} is not a status", result.status));

  if (answer.validity == Validity::kInvalid) {
    if (rejected) return {};
    return fault(Verdict::kAcceptedInvalid, "got",
                 output_.requested ? fmt::format("an output of shape {}", output_.shape) : "success");
  }
  const bool refused_its_output = output_.requested && output_.data == nullptr;
  if (rejected && !refused_its_output) return as_it_says(Verdict::kRejectedValid, result);
  return gives_output ? judge_output(answer, result.message) : judge_elements(answer);
}

// Never 0. All NaNs of a fill count as one.
uint64_t Trial::digest(const Answer& answer) {
  if (has_scalar(call_->op)) {
    filled_ = {};
    if (input_bytes_ > 0) std::memcpy(filled_.data(), result_, width_);
    return digest_of(encode(answer.dtype, decode(answer.dtype, filled_)).data(), width_) | 1U;
  }
  const auto of_result = [](const Ints& shape, const uint8_t* data, size_t bytes) {
    return (mix(digest_of(shape.data(), shape.size() * sizeof(int64_t))) ^ digest_of(data, bytes)) | 1U;
  };
  target_shape_ = answer.in_place ? shape_of(answer.target()) : Ints();
  if (answer.in_place && !output_.requested)
    return of_result(target_shape_, result_, element_count(target_shape_) * width_);
  return output_.data == nullptr ? 1 : of_result(output_.shape, output_.data, output_.bytes);
}

}  // namespace slicecheck
