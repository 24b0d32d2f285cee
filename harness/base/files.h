// Writes reports, baselines and corpus files, so that no failure loses an old one.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "harness/base/posix.h"

namespace slicecheck {

// Throws InputError unless write_whole can write at this path now. `flag` is the option that named it.
void require_writable(const std::filesystem::path& file, std::string_view flag);

// Throws InputError if writing the file would replace one of the run's inputs, which are files or folders of them.
void require_apart(const std::filesystem::path& file, std::span<const std::string> inputs, std::string_view flag);

// Readers see the old file or the new one, never a part, and so does whoever looks after a crash. A symbolic link is
// followed, and an old file's permissions stay. A pipe, a device or /dev/stdout is written to as it is.
void write_whole(const std::filesystem::path& file, std::string_view text);

// Held until the descriptor is closed. A file system without locks only widens a race.
Descriptor lock_folder_of(const std::filesystem::path& file);

}  // namespace slicecheck
