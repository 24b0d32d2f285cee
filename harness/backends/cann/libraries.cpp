#include "harness/backends/cann/libraries.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace slicecheck::backends::cann {
namespace {

class Library {
 public:
  // Loads the first of the files that loads, for good. If none does, adds the reasons to `missing`.
  Library(std::initializer_list<const char*> files, std::vector<std::string>& missing) {
    std::vector<std::string> errors;
    for (const char* file : files) {
      file_ = file;
      handle_ = dlopen(file, RTLD_NOW | RTLD_GLOBAL);
      if (handle_ != nullptr) return;
      errors.emplace_back(dlerror());
    }
    missing.insert(missing.end(), errors.begin(), errors.end());
  }

  template <class Function>
  bool find(const std::string& name, Function& function) const {
    function = reinterpret_cast<Function>(dlsym(handle_, name.c_str()));
    return function != nullptr;
  }

  template <class Function>
  void require(const std::string& name, Function& function) const {
    if (!find(name, function)) throw std::runtime_error(fmt::format("{} lacks {}", file_, name));
  }

  template <class... Arguments>
  void require(const char* name, Operator<Arguments...>& op) const {
    op.name = name;
    require(name + std::string("GetWorkspaceSize"), op.plan);
    require(std::string(name), op.run);
  }

 private:
  const char* file_ = nullptr;
  void* handle_ = nullptr;
};

}  // namespace

Libraries::Libraries() : strided_slice{}, assign{} {
  std::vector<std::string> missing;
  const Library runtime({"libacl_rt.so", "libascendcl.so"}, missing);
  const Library base({"libnnopbase.so"}, missing);
  const Library operators({"libopapi_math.so", "libopapi.so"}, missing);
  if (!missing.empty()) {
    throw std::runtime_error(fmt::format(
        "it needs Huawei's CANN toolkit and an Ascend device. Source the toolkit's set_env.sh, which puts its "
        "libraries on LD_LIBRARY_PATH.\n  {}",
        fmt::join(missing, "\n  ")));
  }

  runtime.require("aclInit", init);
  runtime.require("aclFinalize", finalize);
  runtime.require("aclrtSetDevice", set_device);
  runtime.require("aclrtResetDevice", reset_device);
  runtime.require("aclrtCreateStream", create_stream);
  runtime.require("aclrtSynchronizeStream", synchronize_stream);
  runtime.require("aclrtDestroyStream", destroy_stream);
  runtime.require("aclrtMalloc", allocate);
  runtime.require("aclrtFree", free);
  runtime.require("aclrtMemcpy", copy);
  runtime.require("aclrtGetSocName", soc_name);
  runtime.require("aclGetRecentErrMsg", recent_error);

  base.require("aclCreateTensor", create_tensor);
  base.require("aclCreateScalar", create_scalar);
  base.require("aclCreateIntArray", create_ints);
  base.require("aclDestroyTensor", destroy_tensor);
  base.require("aclDestroyScalar", destroy_scalar);
  base.require("aclDestroyIntArray", destroy_ints);
  base.find("aclSetAclOpExecutorRepeatable", keep_executor);
  base.find("aclDestroyAclOpExecutor", destroy_executor);

  operators.require("aclnnInplaceFillScalar", fill_scalar);
  operators.require("aclnnInplaceFillTensor", fill_tensor);
  operators.require("aclnnSliceV2", slice_v2);
  if (operators.find("aclnnStridedSlice", strided_slice.run)) operators.require("aclnnStridedSlice", strided_slice);
  if (operators.find("aclnnStridedSliceAssignV2", assign.run)) operators.require("aclnnStridedSliceAssignV2", assign);
}

}  // namespace slicecheck::backends::cann
