// A stand-in for the vendor's three libraries. It ends the process at the first call that is out of order, has a wrong
// argument or leaves something unreleased. Device addresses cannot be dereferenced, and work waits for the stream.
//
//   STAND_IN_SOC        the chip's name
//   STAND_IN_FAIL       "call:status" makes that call return that status
//   STAND_IN_LATE       if set, STAND_IN_FAIL waits until all four operators have run, as they do at load
//   STAND_IN_NO_KERNEL  an operator, "int8" or "all": what has no kernel
//   STAND_IN_FLOAT8     if set, a 950 fills 8-bit floats, which the published source does not
//   STAND_IN_BUG        "overrun" writes a byte past each output; "any-pick" clamps a shrink that is out of range;
//                       "tiling" fails on each input of 3 elements
//   STAND_IN_LOG        a file that gets how often each operator ran, once aclFinalize has found nothing left
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "reference/call.h"

namespace stand_in {

using slicecheck::reference::Dtype;
using slicecheck::reference::Ints;

struct Tensor {
  Dtype dtype;
  Ints shape, strides;
  int64_t offset, storage_elements;
  void* memory;
};

struct Scalar {
  Dtype dtype;
  slicecheck::reference::Element value;
};

struct Executor {
  std::string op;
  uint64_t workspace_bytes;
  std::function<void()> work;
  bool kept = false;
};

using Object = std::variant<Tensor, Scalar, Ints, Executor>;

struct State {
  bool initialised = false, has_device = false, has_stream = false;
  std::map<uintptr_t, std::vector<uint8_t>> memory;
  std::map<const void*, std::unique_ptr<Object>> objects;
  std::vector<std::function<void()>> queued;
  std::map<std::string, int> ran;
  bool late = false;  // a call has begun since the fourth operator first ran
  std::string error;
};

State& state();

void require(bool holds, const char* rule);
// The status that STAND_IN_FAIL gives this call, or 0.
int32_t injected(const std::string& call);
std::string setting(const char* variable);
// Where the stand-in keeps these bytes of the device.
uint8_t* on_host(const void* device, size_t bytes);
void require_stream(const void* stream);

void* make(Object object);

template <class T>
T& get(const void* handle) {
  const auto found = state().objects.find(handle);
  require(found != state().objects.end() && std::holds_alternative<T>(*found->second),
          "a handle is live and of its kind");
  return std::get<T>(*found->second);
}

}  // namespace stand_in
