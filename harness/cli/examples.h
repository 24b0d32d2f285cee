// The examples that --help ends with.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

namespace slicecheck {

// By command; "slicecheck" is the program itself.
inline constexpr auto kExamples = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"slicecheck", "fuzz --time 10"},
    {"slicecheck", "fuzz --backend py:mine.py --corpus found --report report.html"},
    {"slicecheck", "replay found --backend py:mine.py"},
    {"slicecheck", "explain 4x6 '1:, ::-2'"},
    {"fuzz", "fuzz --backend plugin:mine.so --dialect onnx --dtype fp16,bf16 --time 30"},
    {"fuzz", "fuzz --backend py:mine.py --baseline known.json --update-baseline"},
    {"fuzz", "fuzz --backend py:mine.py --baseline known.json --seed 1 --cases 200000 --report junit.xml"},
    {"fuzz", "fuzz --seed 1 --cases 1000000 --shard 2/4 --report shard-2.json"},
    {"replay", "replay corpus --backend py:mine.py"},
    {"compare", "compare --backend simd --backend libtorch --cases 20000 --report matrix.html"},
    {"exhaust", "exhaust --backend py:mine.py --max-side 2"},
    {"sweep", "sweep --backend plugin:mine.so --max-length 70"},
    {"model", "model cases.jsonl --mode a2"},
    {"bench", "bench --threads 2 --report chart.svg"},
    {"merge", "merge shard-*.json --report all.json --report all.html"},
    {"diff", "diff before.json after.json"},
    {"explain", "explain 2x3x4 '..., None, ::-1'"},
    {"explain", "explain found"},
    {"import", "import model.onnx --dim batch_size=8 --out model.jsonl"},
    {"record", "record --backend onnxruntime --dialect onnx --seed 1 --out answers.jsonl"},
    {"export", "export --dialect tf --cases 500 --out bundle"},
    {"judge", "judge bundle --name board --report board.html"},
    {"backends", "backends"},
    {"install", "install onnxruntime openvino"},
});

inline std::string examples_of(std::string_view command) {
  std::string text = "Examples:";
  for (const auto& [owner, words] : kExamples) {
    if (owner == command) text.append("\n  slicecheck ").append(words);
  }
  if (command == "export" || command == "judge") {
    text +=
        "\n\nEach case has a folder with case.json and input.npy. The device's answer goes there too, as one of\n"
        "output.npy, rejected.txt, unsupported.txt, crash.txt and timeout.txt.";
  }
  return text;
}

}  // namespace slicecheck
