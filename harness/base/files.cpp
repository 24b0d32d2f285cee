#include "harness/base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <optional>
#include <random>
#include <system_error>

#include "harness/base/input_error.h"
#include "harness/base/json_file.h"
#include "harness/base/posix.h"

namespace slicecheck {

namespace fs = std::filesystem;

namespace {

// Hidden, and with an ending that no reader of case folders takes.
constexpr std::string_view kDraftStart = ".slicecheck-", kDraftEnding = ".tmp";
// No draft is in use for this long, on whichever machine its writer runs.
constexpr std::chrono::hours kStaleAge{1};
constexpr int kMostLinks = 40;

void check(bool worked) {
  if (!worked) throw std::system_error(errno, std::generic_category());
}

// What a path leads to.
struct Target {
  fs::path file;                      // with no link as its last part
  std::optional<struct statx> old;    // if something is there
  std::optional<int> own_descriptor;  // for such as /dev/stdout, whatever that is redirected to

  fs::path folder() const { return file.has_parent_path() ? file.parent_path() : "."; }
  bool is_stream() const { return own_descriptor || (old && !S_ISREG(old->stx_mode)); }
};

Target target_of(const fs::path& file) {
  Target target{file};
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(target.file, error); ++links) {
    if (fs::equivalent(target.folder(), "/proc/self/fd", error)) {
      target.own_descriptor = std::stoi(target.file.filename());
      break;
    }
    target.file = target.file.parent_path() / fs::read_symlink(target.file);
  }
  if (struct statx old{}; statx(AT_FDCWD, target.file.c_str(), 0, STATX_BASIC_STATS, &old) == 0) target.old = old;
  check(target.old || errno == ENOENT);
  return target;
}

void write_all(int descriptor, std::string_view text) {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file sizes is an error like a full disk
  while (!text.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, text.data(), text.size()));
    check(written >= 0);
    text.remove_prefix(written);
  }
}

// A new file beside the target. It is removed again unless it takes the target's place.
class Draft {
 public:
  explicit Draft(const Target& target) : target_(target) {
    std::random_device random;  // containers that share a folder also share process ids
    path_ = target.folder() / fmt::format("{}{:08x}{:08x}{}", kDraftStart, random(), random(), kDraftEnding);
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, target.old ? 0600 : 0666));
    check(file_.get() >= 0);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(path_.c_str()); }

  void write(std::string_view text) const { write_all(file_.get(), text); }

  void commit() const {
    if (const auto& old = target_.old) {
      // As far as this user may, and the file system can.
      std::ignore = fchown(file_.get(), -1, old->stx_gid);
      std::ignore = fchown(file_.get(), old->stx_uid, -1);
      fchmod(file_.get(), old->stx_mode & ACCESSPERMS);
    }
    check(fsync(file_.get()) == 0 || errno == EINVAL);
    check(std::rename(path_.c_str(), target_.file.c_str()) == 0);
    // Not every file system can flush a folder, and without that the old file is still whole after a crash.
    fsync(Descriptor(open(target_.folder().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
  }

 private:
  const Target& target_;
  fs::path path_;
  Descriptor file_;
};

// Those of runs that were killed while writing.
void remove_stale_drafts(const fs::path& folder) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(kDraftStart) || !name.ends_with(kDraftEnding)) continue;
    const fs::file_time_type written = entry.last_write_time(error);
    if (!error && written < fs::file_time_type::clock::now() - kStaleAge) fs::remove(entry, error);
  }
}

// Why the old file may not or cannot be replaced, or nothing.
std::string_view obstacle(const Target& target) {
  const struct statx& old = *target.old;
  if (S_ISDIR(old.stx_mode)) return "is a folder";
  if (target.own_descriptor)
    return (fcntl(*target.own_descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY ? "is not open for writing" : "";
  if (S_ISSOCK(old.stx_mode)) return "is a socket";
  if (access(target.file.c_str(), W_OK) != 0) return "is read-only";
  if (target.is_stream()) return "";
  if ((old.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
    return "is a mount point, which cannot be replaced safely; mount its folder";
  struct stat folder{};
  const uid_t user = geteuid();
  const bool guarded = stat(target.folder().c_str(), &folder) == 0 && (folder.st_mode & S_ISVTX) != 0;
  return guarded && user != 0 && user != old.stx_uid && user != folder.st_uid ? "is another user's" : "";
}

}  // namespace

// Permissions do not tell of a full disk or a quota, nor what root may do, so this writes a byte.
void require_writable(const fs::path& file, std::string_view flag) {
  if (!file.has_filename()) throw InputError(fmt::format("{}: {:?} names no file", flag, file.string()));
  std::string place = file;
  try {
    const Target target = target_of(file);
    if (const std::string_view why = target.old ? obstacle(target) : ""; !why.empty())
      throw InputError(fmt::format("{}: {} {}", flag, file.string(), why));
    if (target.is_stream()) return;
    place = "in " + target.folder().string();
    remove_stale_drafts(target.folder());
    Draft(target).write("\n");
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
  const Target target = target_of(file);
  if (target.own_descriptor) {
    std::fflush(stdout);
    write_all(*target.own_descriptor, text);
  } else if (target.is_stream()) {
    const Descriptor stream(open(target.file.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
    check(stream.get() >= 0);
    write_all(stream.get(), text);
  } else {
    const Draft draft(target);
    draft.write(text);
    draft.commit();
  }
} catch (const std::system_error& error) {
  throw std::system_error(error.code(), "cannot write " + file.string());
}

}  // namespace slicecheck
