#include "harness/worker/library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "harness/base/input_error.h"
#include "harness/base/names.h"
#include "harness/base/posix.h"
#include "harness/execute/judge.h"
#include "harness/worker/ascend_operator.h"
#include "harness/worker/runtimes.h"
#include "harness/worker/serve.h"

namespace slicecheck {

namespace fs = std::filesystem;

namespace {

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

std::vector<std::string> python_command(const fs::path& file, const std::string& python) {
  return {find_python(python), own_file("python/adapter.py"), fs::absolute(file)};
}

// A name with a version always means the pinned environment, so that one run can set the user's own beside it.
std::vector<std::string> runtime_command(const Runtime& runtime, const std::string& python) {
  if (!python.empty() && runtime.name.find('@') == std::string::npos)
    return python_command(runtime.backend_file, python);
  if (!runtime.is_installed()) {
    throw LoadError(fmt::format(
        "it is not installed. Run `slicecheck install {}`, or name your own environment with --python", runtime.name));
  }
  return python_command(runtime.backend_file, runtime.python());
}

}  // namespace

fs::path own_file(std::string_view name) { return own_program().parent_path().parent_path() / "lib/slicecheck" / name; }

std::string find_python(const std::string& chosen) {
  if (!chosen.empty()) return chosen;
  static const bool kIsOnPath =
      !fs::exists(SLICECHECK_PYTHON) ||
      succeeds({"/bin/sh", "-c",
                R"(python3 -c 'import importlib.util as u; u.find_spec("numpy").name' >/dev/null 2>&1 </dev/null)"});
  return kIsOnPath ? "python3" : SLICECHECK_PYTHON;
}

std::vector<std::string> worker_command(const std::string& name, const std::string& python, Purpose purpose) {
  constexpr std::string_view kPlugin = "plugin:", kPython = "py:", kOperator = "ascend-op:";
  if (name.starts_with(kPlugin) && name != kPlugin)
    return {own_program(), kWorkerFlag, fs::absolute(name.substr(kPlugin.size()))};
  if (name.starts_with(kPython) && name != kPython) return python_command(name.substr(kPython.size()), python);
  if (name.starts_with(kOperator) && name != kOperator)
    return {own_program(), kWorkerFlag, build_ascend_operator(name.substr(kOperator.size()))};
  if (const std::optional<Runtime> runtime = find_runtime(name)) return runtime_command(*runtime, python);
  try {
    std::vector<std::string_view> names(kBuiltInBackends.begin(), kBuiltInBackends.end());
    names.insert(names.end(), kRuntimes.begin(), kRuntimes.end());
    const std::string_view known = names[look_up(name, names, "backend")];
    if (known == "numpy") return python_command(own_file("python/numpy_backend.py"), python);
    if (known == "cuda" && !fs::exists(own_file("backend-cuda.so"))) {
      throw LoadError(
          "this build has no device code: it needs an nvcc on PATH that works with its C++ compiler. cuda-emulated "
          "runs the same kernels on the CPU");
    }
    const bool timed_peer = purpose == Purpose::kTiming && (known == "libtorch" || known == "eigen");
    return {own_program(), kWorkerFlag, own_file(fmt::format("backend-{}{}.so", known, timed_peer ? "-timed" : ""))};
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("--backend: {}; your own is plugin:FILE.so, py:FILE.py or ascend-op:DIR", error.what()));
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
  for (const Op op : all_ops()) {
    const auto [own, translated, function] = kEntryPoints[ordinal(op)];
    if ((backend.*own | backend.*translated) != 0 && backend.*function == nullptr)
      throw LoadError(fmt::format("it declares {0} dialects and has no {0} function", name(op)));
  }
  if (std::popcount(backend.alignment_bytes) > 1 || std::max(backend.alignment_bytes, backend.padding_bytes) > 4096)
    throw LoadError("its alignment_bytes must be a power of two, and that and padding_bytes at most 4096");
  if (names_in(backend.modes).size() > 32) throw LoadError("it has more than 32 modes");
  if (names_in(backend.paths).size() > 64) throw LoadError("it has more than 64 paths");
  return backend;
}

}  // namespace slicecheck
