#include "harness/backends/cann/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

#include "impl/types.h"

namespace slicecheck::backends::cann {
namespace {

constexpr int32_t kDevice = 0, kHugePagesFirst = 0, kToDevice = 1, kToHost = 2, kFormatNd = 2;

// The length keeps the buffer as well aligned as the allocation.
constexpr size_t kCanaryBytes = 512;
constexpr uint8_t kCanary = 0x5a;

constexpr Status kAlreadyInitialised = 100002, kNoMemory = 200000, kNoDeviceMemory = 207001, kInvalidArgument = 161002,
                 kTilingFailed = 561002, kNoKernel = 561003, kInternalNull = 561103;

// aclDataType, by slicecheck_dtype.
constexpr std::array<int32_t, SLICECHECK_HIFLOAT8 + 1> kVendorTypes{12, 2, 6,  3,  9,  4,  7,  8,  10, 1,
                                                                    27, 0, 11, 33, 16, 17, 36, 35, 37, 34};

size_t width_of(int32_t dtype) { return impl::width_bytes(static_cast<impl::Type>(dtype)); }

}  // namespace

void end_process(const Stop& stop) noexcept {
  std::fprintf(stderr, "%s\n", stop.what());
  std::_Exit(EXIT_FAILURE);
}

Session::Session() {
  if (const Status status = libraries_.init(nullptr); status != kAlreadyInitialised) check(status, "aclInit");
  check(libraries_.set_device(kDevice), "aclrtSetDevice");
  check(libraries_.create_stream(&stream_), "aclrtCreateStream");
  const char* name = libraries_.soc_name();
  soc_name_ = name != nullptr ? name : "an unnamed chip";
}

void Session::close() noexcept {
  check_release(libraries_.destroy_stream(stream_), "aclrtDestroyStream");
  check_release(libraries_.reset_device(kDevice), "aclrtResetDevice");
  check_release(libraries_.finalize(), "aclFinalize");
}

void Session::check(Status status, const std::string& call, bool planning) const {
  if (status == 0) return;
  const char* message = libraries_.recent_error();  // reading it also clears it
  const std::string_view recent = message != nullptr ? message : "";
  std::string text = fmt::format("{} returned {}", call, status);
  if (status == kNoMemory || status == kNoDeviceMemory) throw Stop(SLICECHECK_NOT_JUDGED, text + ": no memory");
  if (status == kNoKernel) throw Stop(SLICECHECK_UNSUPPORTED, text + ": no kernel");
  if (!recent.empty()) text += fmt::format(": {:.300}", recent);
  std::ranges::replace(text, '\n', ' ');
  if (!planning) throw Stop(SLICECHECK_CRASHED, text, true);
  // Failed shape inference, which is a rejection, has the status of a missing kernel. Only the message differs.
  const bool no_shape = status == kInternalNull && recent.find("InferShape failed") != std::string_view::npos;
  if (status == kInvalidArgument || no_shape) throw Stop(SLICECHECK_REJECTED, text);
  if (status == kInternalNull || status == kTilingFailed) throw PlanningFailure(text);
  throw Stop(SLICECHECK_CRASHED, text);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a want of memory gets out
void Session::check_release(Status status, const char* call) const noexcept {
  try {
    check(status, call);
  } catch (const Stop& stop) {
    end_process(stop);
  }
}

Owned Session::own(Handle handle, const char* maker, Status (*release)(Handle), const char* releaser) const {
  if (handle == nullptr) throw Stop(SLICECHECK_CRASHED, fmt::format("{} returned null", maker));
  return {handle, [=, this](Handle owned) { check_release(release(owned), releaser); }};
}

Owned Session::allocate(size_t bytes) const {
  void* memory = nullptr;
  check(libraries_.allocate(&memory, bytes, kHugePagesFirst), "aclrtMalloc");
  return own(memory, "aclrtMalloc", libraries_.free, "aclrtFree");
}

Mirror Session::upload(std::span<uint8_t> host) const {
  std::vector<uint8_t> staged(host.size() + 2 * kCanaryBytes, kCanary);
  std::ranges::copy(host, staged.begin() + kCanaryBytes);
  Mirror mirror{allocate(staged.size()), host};
  check(libraries_.copy(mirror.memory.get(), staged.size(), staged.data(), staged.size(), kToDevice), "aclrtMemcpy");
  return mirror;
}

void Session::download(const Mirror& mirror, const char* role) const {
  std::vector<uint8_t> staged(mirror.host.size() + 2 * kCanaryBytes);
  check(libraries_.copy(staged.data(), staged.size(), mirror.memory.get(), staged.size(), kToHost), "aclrtMemcpy");
  const std::span all(staged);
  for (const auto& [canary, side] : {std::pair(all.first(kCanaryBytes), "before"), {all.last(kCanaryBytes), "past"}}) {
    if (std::ranges::count(canary, kCanary) != kCanaryBytes)
      throw Stop(SLICECHECK_OUT_OF_BOUNDS, fmt::format("the device wrote {} the {}", side, role));
  }
  std::ranges::copy(all.subspan(kCanaryBytes, mirror.host.size()), mirror.host.begin());
}

Owned Session::tensor(const Mirror& storage, int32_t dtype, std::span<const int64_t> shape,
                      std::span<const int64_t> strides, int64_t offset) const {
  const auto elements = static_cast<int64_t>(storage.host.size() / width_of(dtype));
  Handle made =
      libraries_.create_tensor(shape.data(), shape.size(), kVendorTypes.at(dtype), strides.data(), offset, kFormatNd,
                               &elements, 1, static_cast<uint8_t*>(storage.memory.get()) + kCanaryBytes);
  return own(made, "aclCreateTensor", libraries_.destroy_tensor, "aclDestroyTensor");
}

Owned Session::scalar(const void* value, int32_t dtype) const {
  alignas(16) impl::Pattern copy{};
  std::memcpy(copy.data(), value, width_of(dtype));
  return own(libraries_.create_scalar(copy.data(), kVendorTypes.at(dtype)), "aclCreateScalar",
             libraries_.destroy_scalar, "aclDestroyScalar");
}

Owned Session::ints(std::span<const int64_t> values) const {
  return own(libraries_.create_ints(values.data(), values.size()), "aclCreateIntArray", libraries_.destroy_ints,
             "aclDestroyIntArray");
}

void Session::execute(const char* name, decltype(Operator<>::run) run, uint64_t workspace_bytes,
                      Handle executor) const {
  Owned workspace;
  try {
    if (workspace_bytes > 0) workspace = allocate(workspace_bytes);
  } catch (const Stop&) {
    // Only the second phase frees an executor, unless it has been taken over.
    if (libraries_.keep_executor != nullptr && libraries_.destroy_executor != nullptr &&
        libraries_.keep_executor(executor) == 0) {
      check_release(libraries_.destroy_executor(executor), "aclDestroyAclOpExecutor");
    }
    throw;
  }
  // After a fault nothing is released: the device may still be using it, and a failure there would hide this one.
  try {
    check(run(workspace.get(), workspace_bytes, executor, stream_), name);
    check(libraries_.synchronize_stream(stream_), fmt::format("aclrtSynchronizeStream after {}", name));
  } catch (const Stop& stop) {
    if (stop.spoils_device) end_process(stop);
    throw;
  }
}

}  // namespace slicecheck::backends::cann
