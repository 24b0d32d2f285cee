#include "harness/worker/library.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>

#include "harness/base/input_error.h"
#include "harness/base/names.h"
#include "harness/base/posix.h"
#include "harness/base/text.h"
#include "harness/execute/judge.h"
#include "harness/worker/ascend_operator.h"
#include "harness/worker/runtimes.h"
#include "harness/worker/sanitizers.h"
#include "harness/worker/serve.h"

namespace slicecheck {

namespace fs = std::filesystem;

namespace {

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

std::vector<std::string> python_command(const fs::path& file, const std::string& python) {
  return {find_python(python), own_file("python/adapter.py"), fs::absolute(file)};
}

// The interpreter of the Python package, if that has started this program.
std::string package_python() {
  const char* python = std::getenv("SLICECHECK_OWN_PYTHON");
  return python != nullptr ? python : "";
}

bool has_module(const std::string& python, const std::string& module) {
  return succeeds({"/bin/sh", "-c",
                   R"("$0" -c 'import importlib.util as u, sys; del sys.path[0]; u.find_spec(sys.argv[1]).name' "$1" \
                      >/dev/null 2>&1 </dev/null)",
                   python, module});
}

std::string module_of(const Runtime& runtime) {
  static const std::map<std::string, std::string> kOtherNames{
      {"onnx-reference", "onnx"}, {"xla", "tensorflow"}, {"litert", "ai_edge_litert"}, {"mnn", "MNN"}};
  return kOtherNames.contains(runtime.name) ? kOtherNames.at(runtime.name) : runtime.name;
}

// Anywhere but in a wheel, that is a backend that does not load.
bool is_missing_peer(std::string_view name) {
  return !package_python().empty() && (name == "libtorch" || name == "eigen") &&
         !fs::exists(own_file(fmt::format("backend-{}.so", name)));
}

// A name with a version always means the pinned environment, so that one run can set the user's own beside it.
std::vector<std::string> runtime_command(const Runtime& runtime, const std::string& python) {
  if (runtime.name.find('@') == std::string::npos) {
    if (!python.empty()) return python_command(runtime.backend_file, python);
    const std::string own = package_python();
    if (!own.empty() && (!runtime.is_installed() || has_module(own, module_of(runtime))))
      return python_command(runtime.backend_file, own);
  }
  if (!runtime.is_installed()) {
    throw LoadError(fmt::format(
        "it is not installed. Run `slicecheck install {}`, or name your own environment with --python", runtime.name));
  }
  return python_command(runtime.backend_file, runtime.python());
}

}  // namespace

fs::path own_file(std::string_view name) { return own_program().parent_path().parent_path() / "lib/slicecheck" / name; }

std::vector<std::string> without_missing_peers(std::vector<std::string> defaults) {
  std::vector<std::string> missing;
  std::ranges::copy_if(defaults, std::back_inserter(missing), is_missing_peer);
  if (std::erase_if(defaults, is_missing_peer) > 0) {
    warn(fmt::format("this build has no {}, so it runs only {}", fmt::join(missing, " or "),
                     fmt::join(defaults, " and ")));
  }
  return defaults;
}

std::string find_python(const std::string& chosen) {
  if (!chosen.empty()) return chosen;
  static const std::string kDefault = []() -> std::string {
    if (!package_python().empty()) return package_python();
    std::string found_by_build;
    std::getline(std::ifstream(own_file("python/interpreter.txt")), found_by_build);
    return !fs::exists(found_by_build) || has_module("python3", "numpy") ? "python3" : found_by_build;
  }();
  return kDefault;
}

std::vector<std::string> worker_command(const std::string& name, const std::string& python, Purpose purpose) {
  constexpr std::string_view kPlugin = "plugin:", kPython = "py:", kOperator = "ascend-op:";
  if (name.starts_with(kPlugin) && name != kPlugin) {
    const fs::path plugin = fs::absolute(name.substr(kPlugin.size()));
    std::vector<std::string> command = sanitizer_prefix(plugin);
    command.insert(command.end(), {own_program(), kWorkerFlag, plugin});
    return command;
  }
  if (name.starts_with(kPython) && name != kPython) return python_command(name.substr(kPython.size()), python);
  if (name.starts_with(kOperator) && name != kOperator)
    return {own_program(), kWorkerFlag, build_ascend_operator(name.substr(kOperator.size()))};
  if (const std::optional<Runtime> runtime = find_runtime(name)) return runtime_command(*runtime, python);
  try {
    std::vector<std::string_view> names(kBuiltInBackends.begin(), kBuiltInBackends.end());
    names.insert(names.end(), kRuntimes.begin(), kRuntimes.end());
    const std::string_view known = names[look_up(name, names, "backend")];
    if (known == "numpy") return python_command(own_file("python/numpy_backend.py"), python);
    if (is_missing_peer(known))
      throw LoadError("this build has no libtorch or Eigen; a checkout's ./slicecheck has both");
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
