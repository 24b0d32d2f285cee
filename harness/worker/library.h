// Finds and loads backends. Each is a shared library or a Python file, so the harness itself links none of them.
#pragma once

#include <slicecheck/backend.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace slicecheck {

// A backend cannot be had: exit status 3.
class LoadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline constexpr auto kBuiltInBackends =
    std::to_array<std::string_view>({"reference", "simd", "simd-prepared", "ascend-sim", "cann", "cuda",
                                     "cuda-emulated", "systems", "libtorch", "eigen", "compiled", "numpy"});
inline constexpr std::array<std::string_view, 4> kDefaultBackends{"simd", "ascend-sim", "libtorch", "eigen"};

// A file that is installed beside the built-in backends.
std::filesystem::path own_file(std::string_view name);

// Leaves out the peers that this build lacks, as a wheel does, and says so.
std::vector<std::string> without_missing_peers(std::vector<std::string> defaults);

// The user's choice of interpreter; or the one in which the Python package has started this program; or python3 if that
// has NumPy; or the one that the build found.
std::string find_python(const std::string& chosen);

// A peer has a library for each: one applies its own rules, and the other takes its fastest routes.
enum class Purpose : uint8_t { kChecking, kTiming };

// How to start a worker for a name as typed. Throws InputError
// for a name that is no backend's, and LoadError for a backend that this program does not have.
std::vector<std::string> worker_command(const std::string& name, const std::string& python,
                                        Purpose purpose = Purpose::kChecking);

// Loads it into this process for good. Fields that its header did not have yet are zero. Throws LoadError.
slicecheck_backend load_backend(const std::filesystem::path& library);

}  // namespace slicecheck
