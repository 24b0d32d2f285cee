// slicecheck's generator, shrinker and reference, for a property test of your own. C++20, with RapidCheck and Catch2 3.
// Link with libslicecheck-property.so. The kernel runs in the test's process, with no guards around its buffers.
#pragma once

#include <rapidcheck.h>
#include <rapidcheck/shrinkable/Operations.h>
#include <slicecheck/backend.h>

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/matchers/catch_matchers_templated.hpp>
#include <cstdint>
#include <cstring>
#include <exception>
#include <memory>
#include <optional>
#include <ostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#define SLICECHECK_EXPORT __attribute__((visibility("default")))

namespace slicecheck::property {

using Ints = std::vector<int64_t>;

// What a kernel made: an output, row-major; or after a fill or an assignment, the target's shape and its whole buffer.
struct Output {
  template <class T>
  Output(Ints sides, const std::vector<T>& elements) : shape(std::move(sides)), bytes(elements.size() * sizeof(T)) {
    if (!bytes.empty()) std::memcpy(bytes.data(), elements.data(), bytes.size());
  }

  Ints shape;
  std::vector<uint8_t> bytes;
};

struct ChainStep;

// One case. It prints as a line that `slicecheck replay` reads.
class SLICECHECK_EXPORT Example {
 public:
  // From a line of a case file. Throws std::runtime_error if that is wrong.
  explicit Example(const std::string& json);

  std::string json() const;
  std::string dtype() const;
  Ints shape() const;

  // The input's buffer; T must be as wide as the dtype. Element (i, j, ...) is at offset() + i * strides()[0] + ...
  template <class T>
  std::vector<T> input() const {
    return elements_of<T>(input_bytes(sizeof(T)));
  }
  int64_t offset() const;
  Ints strides() const;

  // The same for the value of an assignment or a gradient. With a "value_index" its buffer is the input's.
  template <class T>
  std::vector<T> value() const {
    return elements_of<T>(value_bytes(sizeof(T)));
  }
  Ints value_shape() const;
  int64_t value_offset() const;
  Ints value_strides() const;

  std::vector<ChainStep> steps() const;

  // The arguments, by their keys in the case format. A list that the case leaves out is nothing, and a mask is 0.
  std::optional<Ints> list(const std::string& key) const;
  int64_t mask(const std::string& key) const;
  // Any argument as JSON text, such as a fill's "value"; a string such as "index" comes without its quotes.
  std::string text(const std::string& key) const;

  // What is wrong with this answer, or "" if it is right. No output stands for a rejection.
  std::string fault_in(const std::optional<Output>& output) const;

  // The examples that are a step simpler, within the limits that this one was drawn in.
  std::vector<Example> smaller() const;

  friend std::ostream& operator<<(std::ostream& stream, const Example& example) { return stream << example.json(); }

 private:
  friend class Source;
  struct State;
  explicit Example(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::vector<uint8_t> input_bytes(size_t width) const;
  std::vector<uint8_t> value_bytes(size_t width) const;

  template <class T>
  static std::vector<T> elements_of(const std::vector<uint8_t>& bytes) {
    std::vector<T> elements(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(elements.data(), bytes.data(), bytes.size());
    return elements;
  }

  std::shared_ptr<const State> state_;
};

struct ChainStep {
  std::string kind;             // its key in the case format
  std::vector<Example> slices;  // for their arguments: a slice's one, or those that a concat joins along `axis`
  int64_t axis;
  Ints numbers;  // a transpose's order, a flip's axes, or the shape after a reshape or an expand
  Ints lower, upper;
};

// Names are as on the command line, and an empty list stands for all.
struct Wanted {
  std::string op = "slice";
  std::vector<std::string> dialects{}, dtypes{};
  slicecheck_limits limits{0, 0, 0, 0, SLICECHECK_NO_VIEWS, 0};
};

class SLICECHECK_EXPORT Source {
 public:
  // Throws std::runtime_error for an unknown name, and std::invalid_argument if no case is wanted.
  explicit Source(const Wanted& wanted);
  Example draw(uint64_t seed) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

inline rc::Gen<Example> examples(const Wanted& wanted = {}) {
  const auto seed = rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()));
  const auto drawn = rc::gen::map(seed, [source = Source(wanted)](uint64_t value) { return source.draw(value); });
  return rc::gen::shrink(drawn, [](const Example& example) { return rc::seq::fromContainer(example.smaller()); });
}

// Matches a function from an Example to an Output. It rejects a call by throwing, or by returning std::nullopt. The
// cases follow Catch2's --rng-seed.
class ConformsOn : public Catch::Matchers::MatcherGenericBase {
 public:
  explicit ConformsOn(rc::Gen<Example> cases, int count = 20'000) : cases_(std::move(cases)), count_(count) {}

  template <class Kernel>
  bool match(const Kernel& kernel) const {
    const auto fault = [&](const Example& example) {
      std::optional<Output> output;
      std::string thrown;
      try {
        output = kernel(example);
      } catch (const std::exception& error) {
        thrown = std::string(": ") + error.what();
      }
      const std::string text = example.fault_in(output);
      return text.empty() ? text : text + thrown;
    };
    const auto fails = [&](const Example& example) { return !fault(example).empty(); };
    rc::Random random(Catch::getSeed());
    for (int i = 0; i < count_; ++i) {
      const rc::Shrinkable<Example> tree = cases_(random.split(), rc::kNominalSize);
      if (!fails(tree.value())) continue;
      const Example least = rc::shrinkable::findLocalMin(tree, fails).first;
      failure_ = "\n" + least.json() + "\n" + fault(least);
      return false;
    }
    return true;
  }

  std::string describe() const override { return "conforms on " + std::to_string(count_) + " cases" + failure_; }

 private:
  rc::Gen<Example> cases_;
  int count_;
  mutable std::string failure_;
};

}  // namespace slicecheck::property
