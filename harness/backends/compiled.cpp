// A peer for `bench`: a plain loop nest with constant bounds, compiled for each call as a graph compiler would.
#include <dlfcn.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "harness/backends/planning.h"
#include "impl/view.h"

namespace slicecheck::backends {
namespace {

namespace fs = std::filesystem;

using Nest = decltype(slicecheck_prepared::run);

const char* element_type(int width_bytes) {
  if (width_bytes == 1) return "unsigned char";
  if (width_bytes == 2) return "unsigned short";
  if (width_bytes == 4) return "unsigned";
  return width_bytes == 8 ? "unsigned long long" : "struct { unsigned long long halves[2]; }";
}

std::string element_at(const impl::View& view) {
  std::string text = fmt::format("{}LL", view.offset_elements);
  for (int axis = 0; axis < view.rank; ++axis) text += fmt::format(" + i{} * {}LL", axis, view.strides[axis]);
  return text;
}

// In C, with a loop for each axis. With no `from`, every element is the first of the input.
std::string nest_source(int width_bytes, const impl::View* from, const impl::View& to) {
  std::string text = fmt::format(
      "typedef {} T;\n"
      "void nest(const void* context, const void* restrict input, void* restrict output) {{\n"
      "  const T* x = input;\n  T* y = output;\n",
      element_type(width_bytes));
  for (int axis = 0; axis < to.rank; ++axis)
    text += fmt::format("  for (long long i{0} = 0; i{0} < {1}LL; ++i{0})\n", axis, to.sizes[axis]);
  return text + fmt::format("    y[{}] = x[{}];\n}}\n", element_at(to), from != nullptr ? element_at(*from) : "0");
}

std::string compiler() {
  if (const char* chosen = std::getenv("CC"); chosen != nullptr && *chosen != '\0') return chosen;
  std::string of_build;
  std::getline(std::ifstream(fs::read_symlink("/proc/self/exe").replace_filename("c-compiler.txt")), of_build);
  return fs::exists(of_build) ? of_build : "cc";
}

bool compile(const fs::path& source, const fs::path& library) {
  std::vector<std::string> words{compiler(), "-O3", "-march=native", "-shared", "-fPIC", source, "-o", library};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = 0;
  return posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

// Null if it cannot be compiled. It lasts until another is asked for.
Nest nest_for(const std::string& source) {
  static std::string last_source;
  static void* library = nullptr;
  if (source != last_source) {
    if (library != nullptr) dlclose(library);
    library = nullptr;
    last_source = source;
    std::error_code ignored;
    std::string name = fs::temp_directory_path(ignored) / "slicecheck-nest-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) return nullptr;
    const fs::path folder = name;
    std::ofstream(folder / "nest.c") << source;
    if (compile(folder / "nest.c", folder / "nest.so")) library = dlopen((folder / "nest.so").c_str(), RTLD_NOW);
    fs::remove_all(folder, ignored);
  }
  return library != nullptr ? reinterpret_cast<Nest>(dlsym(library, "nest")) : nullptr;
}

slicecheck_result run_nest(const slicecheck_call& call, const impl::View* from, const impl::View& to, const void* input,
                           void* output) {
  if (to.empty()) return kDone;
  const Nest nest = nest_for(nest_source(call.tensor.dtype.bits / 8, from, to));
  if (nest == nullptr) return unsupported("it needs a C compiler that takes -march=native, which $CC may name");
  nest(nullptr, input, output);
  if (call.prepared != nullptr) *call.prepared = {nest, nullptr, input, output};
  return kDone;
}

slicecheck_result slice(const slicecheck_call* call) {
  impl::Region region;
  if (const impl::Status status = resolve_slice(*call, region); !status.ok()) return rejected(status.error);
  void* output = make_output(*call, region.output_shape());
  if (output == nullptr) return kNoOutput;
  const impl::View from = impl::view_of(region, strides_of(call->tensor));
  return run_nest(*call, &from, impl::whole_view(region.output_shape()), call->tensor.data, output);
}

// The loops go in the order of the strides, which a compiler knows.
slicecheck_result fill(const slicecheck_call* call) {
  alignas(16) static impl::Pattern pattern;
  const impl::FillTarget target = target_of(*call);
  if (const impl::Status status = impl::resolve_torch_fill(target, value_of(*call), pattern); !status.ok())
    return rejected(status.error);
  impl::View to = impl::whole_view(target.shape, target.strides_elements);
  for (int axis = 1; axis < to.rank; ++axis) {
    for (int at = axis; at > 0 && std::abs(to.strides[at - 1]) < std::abs(to.strides[at]); --at) {
      std::swap(to.strides[at - 1], to.strides[at]);
      std::swap(to.sizes[at - 1], to.sizes[at]);
    }
  }
  return run_nest(*call, nullptr, to, pattern.data(), call->tensor.data);
}

}  // namespace
}  // namespace slicecheck::backends

const slicecheck_backend* slicecheck_get_backend() {
  using namespace slicecheck::backends;
  static constexpr slicecheck_backend kBackend{.abi_version = SLICECHECK_ABI_VERSION,
                                               .struct_size = sizeof(slicecheck_backend),
                                               .version = "-O3",
                                               .slice = slice,
                                               .fill = fill,
                                               .translated_slice_dialects = SLICECHECK_BIT(SLICECHECK_NUMPY),
                                               .translated_fill_dialects = SLICECHECK_BIT(SLICECHECK_TORCH),
                                               .limits = {.slow_calls = 2}};
  return &kBackend;
}
