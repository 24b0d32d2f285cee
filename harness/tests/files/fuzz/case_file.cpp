// libFuzzer's target for a case file. Each case is refused as input, or reads back as itself.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <vector>

#include "harness/base/json_file.h"
#include "harness/casefile/case_json.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace slicecheck;
  static const int kFile = memfd_create("cases", 0);
  if (ftruncate(kFile, 0) != 0 || pwrite(kFile, data, size, 0) < 0) std::abort();
  std::vector<Case> cases;
  try {
    JsonFile file("/proc/self/fd/" + std::to_string(kFile));
    for (bool more = true; more;)
      more = file.read_next([&](const Json& json) { cases.push_back(case_from_json(json)); });
  } catch (const InputError& error) {
    if (!std::string_view(error.what()).starts_with("/proc/self/fd/")) std::abort();
  }
  for (const Case& c : cases) {
    if (case_from_json(Json::parse(case_text(c))) != c) std::abort();
  }
  return 0;
}
