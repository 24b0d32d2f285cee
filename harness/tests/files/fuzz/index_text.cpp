// libFuzzer's target for an index or a shape as text. Each is refused as input, or reads back as itself.
#include "harness/casefile/index_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "harness/base/input_error.h"

namespace {

template <class Parse, class Print>
void check_round_trip(std::string_view text, Parse parse, Print print) {
  decltype(parse(text)) parsed;
  try {
    parsed = parse(text);
  } catch (const slicecheck::InputError&) {
    return;
  }
  if (parse(print(parsed)) != parsed) std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace slicecheck;
  const std::string_view text(data, size);
  check_round_trip(text, parse_index, index_text);
  check_round_trip(text, parse_typed_index, index_text);
  check_round_trip(text, parse_typed_shape, [](const Ints& shape) { return fmt::to_string(shape); });
  return 0;
}
