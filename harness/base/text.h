// Text for people.
#pragma once

#include <cstdint>
#include <string>

namespace slicecheck {

// "1,873"
std::string grouped(uint64_t number);

// "1 case", "1,873 cases"
std::string cases_text(uint64_t number);

// Control characters in users' text become spaces.
std::string printable(std::string text);

// Prints one line to standard error, in the program's name.
void warn(const std::string& text);

}  // namespace slicecheck
