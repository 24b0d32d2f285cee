// GlobalTensor and LocalTensor.
#pragma once

#include "ascend_sim/api_language.h"

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace ASCEND_SIM_API {

template <class T>
class GlobalTensor {
 public:
  // The device does not enforce `elements`, so accesses are held to the buffer that `first` points into.
  void SetGlobalBuffer(T* first, uint64_t elements = 0) {
    place_.origin = place_.address = reinterpret_cast<uintptr_t>(first);
    elements_ = elements;
  }
  uint64_t GetSize() const { return elements_; }
  const T* GetPhyAddr() const { return GetPhyAddr(0); }
  T* GetPhyAddr(uint64_t index) const {
    return reinterpret_cast<T*>(place_.address + index * sizeof(T));  // NOLINT(performance-no-int-to-ptr)
  }

  GlobalTensor operator[](uint64_t index) const {
    GlobalTensor view = *this;
    view.place_.address += index * sizeof(T);
    view.elements_ -= index < elements_ ? index : elements_;
    return view;
  }

  T GetValue(uint64_t index, ASCEND_SIM_SITE) const {
    T value;
    sim::get_global(site, (*this)[index].place_, &value, sizeof(T));
    return value;
  }
  void SetValue(uint64_t index, T value, ASCEND_SIM_SITE) {
    sim::set_global(site, (*this)[index].place_, &value, sizeof(T));
  }

  friend sim::Global place_of(const GlobalTensor& tensor) { return tensor.place_; }

 private:
  sim::Global place_;
  uint64_t elements_ = 0;
};

template <class T>
class LocalTensor {
 public:
  LocalTensor() = default;
  explicit LocalTensor(sim::Local place) : place_(place) {}

  uint32_t GetSize() const { return static_cast<uint32_t>((place_.end - place_.address) / sizeof(T)); }
  // Kernels cast it to a __ubuf__ pointer.
  uint64_t GetPhyAddr(uint32_t index = 0) const { return sim::pointer_to((*this)[index].place_); }

  LocalTensor operator[](uint32_t index) const {
    return LocalTensor({place_.address + static_cast<int64_t>(index * sizeof(T)), place_.begin, place_.end});
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(place_);
  }

  T GetValue(uint32_t index, ASCEND_SIM_SITE) const {
    T value;
    sim::get_local(site, (*this)[index].place_, &value, sizeof(T));
    return value;
  }
  template <class U>
  void SetValue(uint32_t index, U value, ASCEND_SIM_SITE) const {
    const auto element = static_cast<T>(value);
    sim::set_local(site, (*this)[index].place_, &element, sizeof(T));
  }

  // What tensor(i) stands for: GetValue, or SetValue when it is assigned to.
  struct Element {
    operator T() const { return tensor.GetValue(0, site); }
    Element& operator=(T value) {
      tensor.SetValue(0, value, site);
      return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,misc-unconventional-assign-operator): it copies the value
    Element& operator=(const Element& other) { return *this = static_cast<T>(other); }

    const LocalTensor tensor;
    sim::Site site;
  };
  Element operator()(uint32_t index, ASCEND_SIM_SITE) const { return {(*this)[index], site}; }

  friend sim::Local place_of(const LocalTensor& tensor) { return tensor.place_; }

 private:
  sim::Local place_;
};

}  // namespace ASCEND_SIM_API
// NOLINTEND(readability-identifier-naming)
