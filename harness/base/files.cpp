#include "harness/base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <random>
#include <system_error>

#include "harness/base/input_error.h"
#include "harness/base/json_file.h"

namespace slicecheck {

namespace fs = std::filesystem;

namespace {

void write_all(int descriptor, std::string_view text) {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file sizes is an error like a full disk
  while (!text.empty())
    text.remove_prefix(checked(static_cast<int>(TEMP_FAILURE_RETRY(write(descriptor, text.data(), text.size()))), ""));
}

// With no link as its last part, even if that leads to nothing yet.
fs::path target_of(fs::path file) {
  std::ignore = fs::status(file);  // it throws at a loop of links
  while (fs::is_symlink(file)) file = file.parent_path() / fs::read_symlink(file);
  return file;
}

// Standard output or error, if that is where the path leads; otherwise -1.
int own_stream(const fs::path& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat own{}, named{};
    if (fstat(stream, &own) == 0 && stat(file.c_str(), &named) == 0 && own.st_dev == named.st_dev &&
        own.st_ino == named.st_ino)
      return stream;
  }
  return -1;
}

// Writes a hidden file beside the target, which takes the target's place if it is to be `kept`.
void write_draft(const fs::path& target, std::string_view text, bool kept) {
  std::random_device random;  // containers that share a folder also share process ids
  const fs::path draft = target.parent_path() / fmt::format(".slicecheck-{:08x}{:08x}.tmp", random(), random());
  const Descriptor file(checked(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), ""));
  const std::unique_ptr<const char, int (*)(const char*)> removal(draft.c_str(), unlink);
  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    std::ignore = fchown(file.get(), old.st_uid, old.st_gid);  // as far as this user may
    fchmod(file.get(), old.st_mode & ACCESSPERMS);
  }
  write_all(file.get(), text);
  if (!kept) return;
  checked(fsync(file.get()), "");
  fs::rename(draft, target);
}

}  // namespace

// Permissions do not tell of a full disk or a quota, so this writes a byte.
void require_writable(const fs::path& file, std::string_view flag) {
  std::string place = file;
  try {
    if (!file.has_filename()) throw InputError(fmt::format("{}: {:?} names no file", flag, place));
    if (fs::is_directory(file)) throw InputError(fmt::format("{}: {} is a folder", flag, place));
    if (own_stream(file) >= 0) return;
    if (fs::exists(file) && access(file.c_str(), W_OK) != 0)
      throw InputError(fmt::format("{}: {} is read-only", flag, place));
    if (fs::is_other(file)) return;
    const fs::path target = target_of(file);
    place = "in " + (target.has_parent_path() ? target.parent_path().string() : ".");
    write_draft(target, "\n", false);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: cannot write {}: {}", flag, place, error.code().message()));
  }
}

void require_apart(const fs::path& file, std::span<const std::string> inputs, std::string_view flag) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing)) return;
  const fs::path whole = fs::canonical(file, missing);
  const bool read_with_folder = ending_of(whole) == ".json" && !whole.filename().string().starts_with('.');
  for (const std::string& input : inputs) {
    const fs::path place = fs::canonical(input, missing);
    const bool within = !missing && std::ranges::mismatch(place, whole).in1 == place.end();
    if (fs::equivalent(file, input, missing) || (within && read_with_folder))
      throw InputError(fmt::format("{}: {} is an input of this run, and would be lost", flag, file.string()));
  }
}

Descriptor lock_folder_of(const fs::path& file) {
  Descriptor folder(
      open(fs::weakly_canonical(fs::absolute(file)).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  TEMP_FAILURE_RETRY(flock(folder.get(), LOCK_EX));
  return folder;
}

void write_whole(const fs::path& file, std::string_view text) try {
  std::fflush(stdout);
  if (own_stream(file) >= 0) return write_all(own_stream(file), text);
  if (!fs::is_other(file)) return write_draft(target_of(file), text, true);
  write_all(Descriptor(checked(open(file.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC), "")).get(), text);
} catch (const std::system_error& error) {
  throw std::system_error(error.code(), "cannot write " + file.string());
}

}  // namespace slicecheck
