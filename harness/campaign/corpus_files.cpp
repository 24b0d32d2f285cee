// Runs that share a corpus folder may find the same case. The one that comes second claims the file by writing it anew,
// and the first, which then no longer finds the very file that it made, leaves it there.
#include "harness/campaign/corpus_files.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cctype>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <system_error>
#include <tuple>

#include "harness/base/files.h"
#include "harness/base/posix.h"
#include "harness/casefile/case_json.h"
#include "harness/generate/rng.h"

namespace slicecheck {

namespace fs = std::filesystem;

namespace {

// Inodes are reused, so the time of the last change goes with the number.
using Identity = std::tuple<ino_t, time_t, int64_t>;

std::optional<Identity> identity_of(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return Identity{status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

// The files that this process has made, as it left them, and with no identity those that it has claimed.
std::map<fs::path, std::optional<Identity>> g_saved;

}  // namespace

bool save_in_corpus(const fs::path& file, std::string_view text) {
  const Descriptor lock = lock_folder_of(file);
  const std::optional<Identity> found = identity_of(file);
  const auto [saved, is_first] = g_saved.try_emplace(file);
  std::ifstream stream(file, std::ios::binary);
  const std::string old(std::istreambuf_iterator<char>(stream), {});
  if (!found || (found == saved->second && old != text)) {
    write_whole(file, text);
    saved->second = identity_of(file);
  } else if (is_first && stream.is_open()) {
    try {
      write_whole(file, old);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the case is there, if unclaimed
    }
  }
  return !found;
}

void withdraw_from_corpus(const fs::path& file) {
  const Descriptor lock = lock_folder_of(file);
  const auto saved = g_saved.extract(file);
  if (saved && saved.mapped() && saved.mapped() == identity_of(file)) fs::remove(file);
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
  const fs::path file = folder / (id + ".json");
  return {file, save_in_corpus(file, case_text(c) + "\n")};
}

}  // namespace slicecheck
