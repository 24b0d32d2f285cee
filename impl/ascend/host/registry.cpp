// The registry, the log, and tiling keys.
#include <array>
#include <cstdarg>
#include <cstdio>
#include <string_view>

#include "ascend_host/template_arguments.h"
#include "ascend_host/toolkit.h"

namespace slicecheck::ascend_host {
namespace {

constexpr int32_t kErrorLevel = 3;

// opbase starts a line with the file, the thread and the operator, in brackets, which would differ from run to run.
void keep_error(const char* format, va_list arguments) {
  if (!registry().first_error.empty()) return;
  std::array<char, 1024> line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  std::string_view text = line.data();
  if (const size_t name = text.find("OpName:["); name != std::string_view::npos)
    text.remove_prefix(text.find(' ', name) + 1);
  registry().first_error = text;
}

}  // namespace

Registry& registry() {
  static Registry registry;
  return registry;
}

void log_error(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  keep_error(format, arguments);
  va_end(arguments);
}

std::vector<uint64_t> listed_values(const std::vector<uint64_t>& spelled) {
  if (spelled.at(0) == ASCENDC_TPL_UI_LIST) return {spelled.begin() + 1, spelled.end()};
  std::vector<uint64_t> values;
  size_t at = 2;
  for (; at < 2 + 2 * spelled.at(1); at += 2) {
    for (uint64_t value = spelled.at(at); value <= spelled.at(at + 1); ++value) values.push_back(value);
  }
  values.insert(values.end(), spelled.begin() + static_cast<ptrdiff_t>(at), spelled.end());
  return values;
}

uint64_t tiling_key(const TemplateArguments& declared, const std::vector<uint64_t>& values) {
  uint64_t key = 0;
  for (size_t i = std::min(declared.size(), values.size()); i-- > 0;) {
    const std::vector<uint64_t>& listed = declared[i].values;
    const auto found = std::ranges::find(listed, values[i]);
    if (found == listed.end()) return UINT64_MAX;
    key = key << declared[i].bits | (declared[i].by_position ? found - listed.begin() : values[i]);
  }
  return key;
}

}  // namespace slicecheck::ascend_host

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) {
  return level >= slicecheck::ascend_host::kErrorLevel ? 1 : 0;
}

void DlogRecord(int32_t /*module*/, int32_t /*level*/, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  slicecheck::ascend_host::keep_error(format, arguments);
  va_end(arguments);
}
