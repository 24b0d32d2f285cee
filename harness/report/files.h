// Writes reports, baselines and corpus files, so that no failure loses an old one.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "harness/model/finding.h"
#include "harness/run/posix.h"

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

// Saves a file in a folder that other runs may share, unless another has made it. Returns whether it is new.
bool save_in_corpus(const std::filesystem::path& file, std::string_view text);

// Removes a file that this process has made with save_in_corpus, unless another has saved or changed it since.
void withdraw_from_corpus(const std::filesystem::path& file);

// Saves the witness in that way, as a case file named by its contents. Returns the path, and whether the file is new.
std::pair<std::filesystem::path, bool> save_finding(const std::filesystem::path& folder, std::string_view backend,
                                                    const Finding& finding);

}  // namespace slicecheck
