// The built-in backends that run a Python package, and the environments that hold those packages.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slicecheck {

inline constexpr std::array<std::string_view, 13> kRuntimes{
    "onnxruntime", "onnx-reference", "openvino", "tensorflow", "xla", "litert", "tinygrad", "torch", "jax", "tvm",
    "mlx",         "tract",          "mnn"};

// Where slicecheck keeps what it installs and builds for the user.
std::filesystem::path cache_folder();

// One pinned set of a runtime's packages: NAME, or NAME@VERSION for an older one.
struct Runtime {
  std::string name;
  std::filesystem::path backend_file, requirements;

  // In the user's cache folder. Its name follows the requirements, so a change of pins never meets old packages.
  std::filesystem::path environment() const;
  std::filesystem::path python() const { return environment() / "bin/python"; }
  bool is_installed() const;
  // That of the first requirement.
  std::string version() const;
};

// Nothing if the name is not a runtime's. Throws InputError for a version that is not pinned.
std::optional<Runtime> find_runtime(const std::string& name);

std::vector<Runtime> pinned_runtimes();

}  // namespace slicecheck
