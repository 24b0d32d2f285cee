#include "harness/run/library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "harness/cases/input_error.h"
#include "harness/cases/names.h"
#include "harness/judge/judge.h"

namespace slicecheck {

namespace fs = std::filesystem;

fs::path library_of(const std::string& name) {
  constexpr std::string_view kPlugin = "plugin:";
  constexpr std::array<std::string_view, 8> kReserved{"cuda",       "onnxruntime", "onnx-reference", "openvino",
                                                      "tensorflow", "xla",         "litert",         "numpy"};
  if (name.starts_with(kPlugin) && name != kPlugin) return fs::absolute(name.substr(kPlugin.size()));
  if (name.starts_with("py:") || std::ranges::count(kReserved, name) > 0)
    throw LoadError("this version does not have it");
  try {
    const std::string_view known = kBuiltInBackends[look_up(name, kBuiltInBackends, "backend")];
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/slicecheck" /
           fmt::format("backend-{}.so", known);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--backend: {}; your own is plugin:FILE.so", error.what()));
  }
}

slicecheck_backend load_backend(const fs::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw LoadError(dlerror());
  const auto get = reinterpret_cast<decltype(&slicecheck_get_backend)>(dlsym(handle, "slicecheck_get_backend"));
  if (get == nullptr) throw LoadError("it does not export slicecheck_get_backend");
  const slicecheck_backend* given = get();
  if (given == nullptr) throw LoadError("slicecheck_get_backend returned null");
  if (given->abi_version != SLICECHECK_ABI_VERSION) {
    throw LoadError(fmt::format("its abi_version is {}, not {}", given->abi_version, SLICECHECK_ABI_VERSION));
  }
  if (given->struct_size < offsetof(slicecheck_backend, dtypes)) throw LoadError("its struct_size is not set");

  slicecheck_backend backend{};
  std::memcpy(&backend, given, std::min<size_t>(given->struct_size, sizeof backend));
  if (backend.load_error != nullptr) throw LoadError(backend.load_error);
  if ((backend.slice_dialects | backend.translated_slice_dialects) != 0 && backend.slice == nullptr) {
    throw LoadError("it declares slice dialects and has no slice function");
  }
  if ((backend.fill_dialects | backend.translated_fill_dialects) != 0 && backend.fill == nullptr) {
    throw LoadError("it declares fill dialects and has no fill function");
  }
  if (names_in(backend.modes).size() > 32) throw LoadError("it has more than 32 modes");
  if (names_in(backend.paths).size() > 64) throw LoadError("it has more than 64 paths");
  return backend;
}

}  // namespace slicecheck
