// cuda-pack PATH...     writes case files as the lines that cuda-check reads
// cuda-pack --unpack    turns such lines on standard input back into cases
#include <iostream>

#include "harness/casefile/case_json.h"
#include "harness/casefile/reader.h"
#include "harness/tests/cuda/packed.h"

int main(int count, char** arguments) try {
  using namespace slicecheck;
  const std::vector<std::string> paths(arguments + 1, arguments + count);
  if (paths.empty()) throw std::runtime_error("name case files, or give --unpack");
  if (paths.front() == "--unpack") {
    for (std::string line; std::getline(std::cin >> std::ws, line);)
      std::cout << case_text(packed::case_of(line)) << '\n';
  } else {
    CaseReader reader(paths);
    while (const std::optional<FiledCase> filed = reader.next()) std::cout << packed::line_of(filed->c) << '\n';
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
  return 0;
} catch (const std::exception& error) {
  std::cerr << "cuda-pack: " << error.what() << '\n';
  return 2;
}
