#include "harness/worker/instrumented.h"

#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>
#include <span>
#include <sstream>
#include <tuple>

#include "harness/base/posix.h"
#include "harness/base/text.h"

namespace slicecheck {
namespace {

template <class T>
const T* at_address(uintptr_t address) {
  return reinterpret_cast<const T*>(address);  // NOLINT(performance-no-int-to-ptr): the loader gives numbers
}

bool calls_back(const ElfW(Dyn) * entry, uintptr_t base) {
  uintptr_t names = 0;
  size_t bytes = 0;
  for (; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRSZ) bytes = entry->d_un.d_val;
  }
  const std::string_view text(at_address<char>(names < base ? base + names : names), bytes);
  const auto has = [&](std::string_view name) {
    return memmem(text.data(), bytes, name.data(), name.size()) != nullptr;
  };
  // A sanitizer's runtime defines them, and so does the worker's own code in an interpreter.
  return has("__sanitizer_cov_trace_") && !has("__sanitizer_set_report_path") && !has("slicecheck_serve");
}

// What the call that would return to this address calls, directly or through the table of imports; or 0.
uintptr_t callee_before(uintptr_t address) {
  int32_t word = 0;
  std::memcpy(&word, at_address<char>(address - 4), sizeof word);
#ifdef __aarch64__
  return address % 4 == 0 && static_cast<uint32_t>(word) >> 26U == 0x25 ? address - 4 + (word << 6 >> 4) : 0;
#else
  const uint8_t opcode = *at_address<uint8_t>(address - 5);
  return opcode == 0xe8 || opcode == 0x15 ? address + word : 0;
#endif
}

// Each block starts with a call of the same function, which the blocks that were reached show.
std::vector<uintptr_t> blocks_of(const InstrumentedLibrary& library, const std::set<uintptr_t>& reached) {
  std::map<uintptr_t, size_t> callers;
  for (const uintptr_t address : reached) ++callers[callee_before(address)];
  callers.erase(0);
  std::vector<uintptr_t> blocks;
  if (callers.empty()) return blocks;
  const uintptr_t callback =
      std::ranges::max_element(callers, {}, [](const auto& entry) { return entry.second; })->first;
  for (uintptr_t address = library.begin + 5; address <= library.end; ++address) {
    if (callee_before(address) == callback) blocks.push_back(address);
  }
  return blocks;
}

using SourcePlace = std::pair<std::string, int>;  // a file and a line, or a function and 0

std::vector<SourcePlace> places_of(const InstrumentedLibrary& library, std::span<const uintptr_t> blocks) {
  constexpr size_t kMostArguments = 50'000;
  std::vector<SourcePlace> places;
  for (size_t first = 0; first < blocks.size(); first += kMostArguments) {
    std::vector<std::string> command{"addr2line", "--functions", "--demangle", "--exe", library.path};
    for (const uintptr_t block : blocks.subspan(first, std::min(kMostArguments, blocks.size() - first)))
      command.push_back(fmt::format("{:x}", block - 1 - library.base));
    std::istringstream lines(output_of(std::move(command)));
    for (std::string function, place; std::getline(lines, function);) {
      if (function.starts_with("addr2line: ") || !std::getline(lines, place)) continue;
      const size_t colon = std::min(place.rfind(':'), place.size() - 1);
      const auto line = static_cast<int>(std::strtol(&place[colon + 1], nullptr, 10));
      places.emplace_back(line > 0 ? place.substr(0, colon) : function.substr(0, 100), line);
    }
  }
  return places;
}

// Neighbouring lines that have blocks become one range.
void list_unreached(const std::map<SourcePlace, bool>& is_reached, std::vector<std::string>& texts) {
  for (auto first = is_reached.begin(), end = first; first != is_reached.end(); first = end) {
    const auto& [name, line] = first->first;
    end = std::find_if(first, is_reached.end(),
                       [&](const auto& other) { return other.first.first != name || other.second != first->second; });
    if (first->second || name == "??") continue;
    const int last = std::prev(end)->first.second;
    const std::string file = std::filesystem::path(name).filename();
    texts.push_back(printable(line == 0      ? name
                              : line == last ? fmt::format("{}:{}", file, line)
                                             : fmt::format("{}:{}-{}", file, line, last)));
  }
}

}  // namespace

std::vector<InstrumentedLibrary> instrumented_libraries() {
  std::vector<InstrumentedLibrary> libraries;
  const auto add = [](dl_phdr_info* info, size_t /*size*/, void* list) {
    InstrumentedLibrary library{info->dlpi_name, info->dlpi_addr};
    bool is_instrumented = false;
    for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      const uintptr_t first = library.base + segment.p_vaddr;
      if (segment.p_type == PT_DYNAMIC && library.path.starts_with('/'))
        is_instrumented = calls_back(at_address<ElfW(Dyn)>(first), library.base);
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
        std::tie(library.begin, library.end) = std::pair(first, first + segment.p_memsz);
    }
    if (is_instrumented) static_cast<std::vector<InstrumentedLibrary>*>(list)->push_back(std::move(library));
    return 0;
  };
  dl_iterate_phdr(add, &libraries);
  libraries.resize(std::min<size_t>(libraries.size(), 1U << (32 - kOffsetBits)));
  return libraries;
}

CodeCoverage code_coverage(const std::set<CodePlace>& reached) {
  CodeCoverage coverage;
  std::map<SourcePlace, bool> is_reached;
  for (CodePlace number = 0; const InstrumentedLibrary& library : instrumented_libraries()) {
    std::set<uintptr_t> own;
    for (const CodePlace place : reached) {
      const uintptr_t address = library.base + place % (1U << kOffsetBits);
      if (place >> kOffsetBits == number && address >= library.begin + 5 && address <= library.end) own.insert(address);
    }
    ++number;
    const std::vector<uintptr_t> blocks = blocks_of(library, own);
    const std::vector<SourcePlace> places = places_of(library, blocks);
    for (size_t i = 0; i < blocks.size(); ++i) {
      const bool has_place = places.size() == blocks.size();
      if (has_place && places[i].first.find("/include/") != std::string::npos) continue;
      ++coverage.blocks;
      coverage.reached_blocks += own.count(blocks[i]);
      if (has_place) is_reached[places[i]] |= own.contains(blocks[i]);
    }
  }
  list_unreached(is_reached, coverage.never_reached);
  return coverage;
}

}  // namespace slicecheck
