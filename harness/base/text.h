// Text for people.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace slicecheck {

// "1,873"
std::string grouped(uint64_t number);

// "no findings", "1 finding", "1,873 findings"
std::string counted(uint64_t number, std::string_view thing, std::string_view none = "no");
inline std::string cases_text(uint64_t number) { return counted(number, "case", "0"); }

std::string hex(std::span<const uint8_t> bytes);

// Makes each pair's replacement in turn.
std::string replaced(std::string_view text, std::initializer_list<std::pair<std::string_view, std::string_view>> pairs);

// Control characters in users' text become spaces.
std::string printable(std::string text);

// Prints one line to standard error, in the program's name.
void warn(const std::string& text);

}  // namespace slicecheck
