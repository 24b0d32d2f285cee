#include "harness/worker/native_stack.h"

#ifdef SLICECHECK_HAS_STACKTRACE
#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <ranges>
#include <stacktrace>
#include <string_view>
#endif

namespace slicecheck {

#ifdef SLICECHECK_HAS_STACKTRACE
namespace {

constexpr size_t kMostFrames = 16, kLongestName = 120;

bool is_outside_backend(std::string_view function) {
  return std::ranges::any_of(std::array{"slicecheck::Trial::", "_Py", "Py", "ffi_"},
                             [&](const char* start) { return function.starts_with(start); });
}

// What addr2line takes.
std::string place_in_library(const std::stacktrace_entry& frame) {
  Dl_info info{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address
  if (dladdr(reinterpret_cast<void*>(frame.native_handle()), &info) == 0) return "?";
  return std::format("{}+{:#x}", std::filesystem::path(info.dli_fname).filename().string(),
                     frame.native_handle() - reinterpret_cast<uintptr_t>(info.dli_fbase));
}

}  // namespace

std::string native_stack() {
  constexpr size_t kOwnFrames = 3;  // this function, the handler, and the kernel's way back from it
  std::string text;
  const auto frames = std::stacktrace::current(kOwnFrames, 2 * kMostFrames);
  // A sanitizer's report ends in abort(), and only the frames that led to the report count.
  const auto is_sanitizer = [](const std::stacktrace_entry& frame) {
    const std::string place = place_in_library(frame);
    return place.starts_with("libasan.") || place.starts_with("libubsan.") || place.starts_with("libclang_rt.");
  };
  const auto first = std::find_if(frames.rbegin(), frames.rend(), is_sanitizer).base();
  for (const std::stacktrace_entry& frame : std::ranges::subrange(first, frames.end()) | std::views::take(kMostFrames)) {
    const std::string function = frame.description().substr(0, kLongestName);
    if (!frame || is_outside_backend(function)) break;
    text += frame.source_line() > 0 ? std::format("{}:{}", frame.source_file(), frame.source_line())
                                    : place_in_library(frame);
    text += function.empty() ? "\n" : " in " + function + "\n";
  }
  return text;
}
#else
std::string native_stack() { return {}; }
#endif

}  // namespace slicecheck
