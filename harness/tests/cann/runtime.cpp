// libacl_rt.so
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <utility>

#include "harness/tests/cann/stand_in.h"

namespace stand_in {

State& state() {
  static State only;
  return only;
}

void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "the stand-in requires that %s\n", rule);
  std::abort();
}

std::string setting(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

int32_t injected(const std::string& call) {
  static const std::string kFailure = setting("STAND_IN_FAIL");
  if (!setting("STAND_IN_LATE").empty() && !state().late) return 0;
  return kFailure.starts_with(call + ":") ? std::stoi(kFailure.substr(call.size() + 1)) : 0;
}

uint8_t* on_host(const void* device, size_t bytes) {
  const auto address = reinterpret_cast<uintptr_t>(device);
  auto block = state().memory.upper_bound(address);
  require(block != state().memory.begin(), "a device address is in an allocation");
  --block;
  require(address - block->first + bytes <= block->second.size(), "a device range is in one allocation");
  return block->second.data() + (address - block->first);
}

void require_stream(const void* stream) { require(state().has_stream && stream == &state(), "the stream is live"); }

void* make(Object object) {
  require(state().has_device, "a device is set first");
  require(state().objects.size() < 8, "the last call's handles are destroyed");
  auto owned = std::make_unique<Object>(std::move(object));
  void* handle = owned.get();
  state().objects[handle] = std::move(owned);
  return handle;
}

}  // namespace stand_in

using namespace stand_in;

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
extern "C" {

int32_t aclInit(const char* /*config*/) {
  require(!state().initialised, "aclInit is called once");
  state().initialised = true;
  return injected("aclInit");
}

int32_t aclFinalize() {
  require(state().initialised && !state().has_device, "the device is reset before aclFinalize");
  state().initialised = false;
  std::ofstream log(setting("STAND_IN_LOG"), std::ios::app);
  for (const auto& [op, count] : state().ran) log << op << ' ' << count << '\n';
  log << "finalized" << '\n';
  return 0;
}

int32_t aclrtSetDevice(int32_t device) {
  require(state().initialised && device == 0, "aclInit comes before aclrtSetDevice(0)");
  state().has_device = true;
  return injected("aclrtSetDevice");
}

int32_t aclrtResetDevice(int32_t device) {
  require(state().has_device && device == 0, "only the device that is set is reset");
  require(!state().has_stream && state().memory.empty() && state().objects.empty(),
          "all is released before the device");
  state().has_device = false;
  return 0;
}

int32_t aclrtCreateStream(void** stream) {
  require(state().has_device && !state().has_stream, "there is a device, and one stream");
  state().has_stream = true;
  *stream = &state();
  return 0;
}

int32_t aclrtSynchronizeStream(void* stream) {
  require_stream(stream);
  for (const auto& work : state().queued) work();
  state().queued.clear();
  return injected("aclrtSynchronizeStream");
}

int32_t aclrtDestroyStream(void* stream) {
  require_stream(stream);
  require(state().queued.empty(), "a stream is idle when it is destroyed");
  state().has_stream = false;
  return 0;
}

int32_t aclrtMalloc(void** memory, size_t bytes, int32_t policy) {
  static uintptr_t next = uintptr_t{0xde} << 48U;
  require(state().has_device && bytes > 0 && policy == 0, "aclrtMalloc has a device, a size and a policy");
  require(state().memory.size() < 3, "the last call's memory is freed");
  if (state().memory.empty() && state().ran.size() == 4) state().late = true;
  const bool is_workspace = std::ranges::any_of(
      state().objects, [](const auto& entry) { return std::holds_alternative<Executor>(*entry.second); });
  if (const int32_t status = injected(is_workspace ? "workspace" : "aclrtMalloc")) return status;
  state().memory[next].assign(bytes, 0xcc);
  *memory = reinterpret_cast<void*>(next);  // NOLINT(performance-no-int-to-ptr): it is never dereferenced
  next += (bytes + 1023) / 512 * 512;
  return 0;
}

int32_t aclrtFree(void* memory) {
  require(state().queued.empty(), "memory is freed only when the stream is idle");
  require(state().memory.erase(reinterpret_cast<uintptr_t>(memory)) == 1, "only an allocation is freed, once");
  return injected("aclrtFree");
}

int32_t aclrtMemcpy(void* dst, size_t dst_bytes, const void* src, size_t bytes, int32_t kind) {
  require(bytes > 0 && bytes <= dst_bytes && (kind == 1 || kind == 2), "a copy has a size that fits, and a direction");
  require(state().queued.empty(), "the stream is synchronised before a copy");
  std::memcpy(kind == 1 ? on_host(dst, dst_bytes) : dst, kind == 2 ? on_host(src, bytes) : src, bytes);
  return injected("aclrtMemcpy");
}

const char* aclrtGetSocName() {
  static const std::string kName = setting("STAND_IN_SOC");
  return kName.c_str();
}

const char* aclGetRecentErrMsg() {
  static std::string text;
  text = "EZ1001: the vendor's words,\non two lines" + std::exchange(state().error, "");
  return text.c_str();
}
}
// NOLINTEND(readability-identifier-naming)
