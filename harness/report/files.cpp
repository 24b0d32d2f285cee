#include "harness/report/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "harness/cases/input_error.h"
#include "harness/cases/json.h"
#include "harness/generate/rng.h"

namespace slicecheck {

namespace fs = std::filesystem;

void require_writable(const fs::path& file, std::string_view flag) {
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  if (fs::is_directory(file)) throw InputError(fmt::format("{}: {} is a folder", flag, file.string()));
  if (access((folder / ".").c_str(), W_OK) != 0) {
    throw InputError(
        fmt::format("{}: cannot write in {}: {}", flag, folder.string(), std::generic_category().message(errno)));
  }
}

void write_whole(const fs::path& file, std::string_view text) {
  const fs::path draft = file.parent_path() / fmt::format(".slicecheck-{}.tmp", getpid());
  std::ofstream stream(draft, std::ios::binary);
  stream << text;
  stream.close();
  if (!stream || std::rename(draft.c_str(), file.c_str()) != 0) {
    const int error = errno;
    unlink(draft.c_str());
    throw std::system_error(error, std::generic_category(), "cannot write " + file.string());
  }
}

std::pair<fs::path, bool> save_finding(const fs::path& folder, std::string_view backend, const Finding& finding) {
  Case c = finding.witness;
  uint64_t hash = 0;
  for (const char letter : case_text(c)) hash = mix(hash + static_cast<unsigned char>(letter));
  const size_t colon = backend.find(':');
  std::string stem(colon == std::string_view::npos ? backend
                                                   : fs::path(backend.substr(colon + 1)).stem().string().substr(0, 64));
  for (char& letter : stem) letter = std::isalnum(static_cast<unsigned char>(letter)) != 0 ? letter : '-';
  const std::string id = fmt::format("{}-{}-{:08x}", stem, name(finding.outcome.verdict), hash >> 32U);
  if (!c.labels) c.labels = Labels{.id = id};
  fs::path file = folder / (id + ".json");
  const bool is_new = !fs::exists(file);
  if (is_new) write_whole(file, case_text(c) + "\n");
  return {file, is_new};
}

}  // namespace slicecheck
