#include "harness/worker/sanitizers.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <regex>
#include <sstream>

#include "harness/base/posix.h"
#include "harness/worker/library.h"

namespace slicecheck {
namespace {

// The user's own options come between those that are defaults and those that findings depend on. Names are read off the
// stack only for a finding, since that takes longer than a hundred calls.
std::string options_variable(const char* name, std::string_view defaults) {
  const char* own = std::getenv(name);
  return fmt::format("{}=symbolize=0:{}:{}:halt_on_error=1:abort_on_error=1:color=never", name, defaults,
                     own == nullptr ? "" : own);
}

std::string first_group(const std::string& text, const char* pattern) {
  std::smatch match;
  return std::regex_search(text, match, std::regex(pattern)) ? match[1].str() : "";
}

// Clang links no runtime into a shared library. GCC's takes the same calls.
std::string compilers_runtime(const std::string& name, const std::string& name_in_clang) {
  const std::string machine = first_group(output_of({"uname", "-m"}), R"((\S+))");
  for (const auto& [compiler, file] :
       {std::pair("clang", fmt::format("libclang_rt.{}-{}.so", name_in_clang, machine)),
        std::pair("clang", fmt::format("libclang_rt.{}.so", name_in_clang)), std::pair("gcc", "lib" + name + ".so")}) {
    const std::string path = first_group(output_of({compiler, "-print-file-name=" + file}), "^(/.*)");
    if (!path.empty()) return path;
  }
  throw LoadError(fmt::format("it needs the runtime of {}, and neither clang nor gcc on PATH has one", name));
}

}  // namespace

std::vector<std::string> sanitizer_prefix(const std::filesystem::path& plugin) {
  // With -r, the loader also lists the symbols that no library defines.
  const std::string needs = std::filesystem::is_regular_file(plugin) ? output_of({"ldd", "-r", plugin}) : "";
  if (needs.find("san") == std::string::npos) return {};
  const auto lacks = [&](const char* symbol) { return needs.find(std::string("symbol: ") + symbol) != std::string::npos; };
  std::string runtime = first_group(needs, R"((?:libasan\.|libclang_rt\.asan)\S* => (/.*) \(0x)");
  if (runtime.empty() && lacks("__asan_")) runtime = compilers_runtime("asan", "asan");
  if (runtime.empty() && lacks("__ubsan_")) runtime = compilers_runtime("ubsan", "ubsan_standalone");
  if (runtime.empty() && needs.find("ubsan") == std::string::npos) return {};

  std::vector<std::string> prefix{
      "env", options_variable("UBSAN_OPTIONS", "report_error_type=1"),
      options_variable("ASAN_OPTIONS", "detect_leaks=0:quarantine_size_mb=16:malloc_context_size=2:print_legend=0:"
                                       "allocator_may_return_null=1:verify_asan_link_order=0")};
  const bool has_own = dlsym(RTLD_DEFAULT, "__asan_init") != nullptr;  // a process can have only one
  if (const char* others = std::getenv("LD_PRELOAD"); !runtime.empty() && !has_own)
    prefix.push_back(fmt::format("LD_PRELOAD={}{}{}", runtime, others == nullptr ? "" : ":", others == nullptr ? "" : others));
  return prefix;
}

std::string sanitizer_symptom(std::string_view report) {
  const std::string text(report);
  const std::string line = first_group(text, R"(([^/\s]+:\d+):\d+: runtime error: )");
  if (!line.empty()) return "UndefinedBehaviorSanitizer at " + line;
  const std::string kind = first_group(text, R"(ERROR: (\w+Sanitizer: [\w-]+))");
  const std::string access = first_group(text, R"((READ|WRITE) of size)");
  return kind.empty() ? "a sanitizer" : access.empty() ? kind : kind + (access == "READ" ? " in a read" : " in a write");
}

bool is_of_memory(std::string_view report) { return !first_group(std::string(report), "(READ|WRITE) of size").empty(); }

std::string report_excerpt(std::string_view report) {
  constexpr size_t kMostLines = 12;
  static const std::regex kNoise(R"(==\d+==| at pc 0x.*| thread T0| \(/.*\+0x\w+\).*)"), kAddress("0x[0-9a-f]{9,}");
  static const std::regex kLeftOut(R"(^\s*(#\d+ .*|=*|HINT: .*|\(longjmp.*|.* by here:|.* wild pointer .*|.* points here|[0-9a-f ^]*)$)");
  std::istringstream lines{std::string(report.substr(0, report.find("SUMMARY: ")))};
  std::string excerpt;
  size_t count = 0;
  for (std::string line; count < kMostLines && std::getline(lines, line);) {
    line = std::regex_replace(std::regex_replace(line.substr(0, 400), kNoise, ""), kAddress, "0x...");
    if (!std::regex_match(line, kLeftOut)) excerpt += (count++ > 0 ? "\n" : "") + line;
  }
  return excerpt;
}

}  // namespace slicecheck
