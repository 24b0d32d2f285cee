// What a tiling can ask about the chip.
#pragma once

#include <cstdint>

#include "ascend_sim/device.h"

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
enum class NpuArch : uint16_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xffff
};

namespace fe {

struct PlatFormInfos {
  slicecheck::ascend_sim::Chip chip_;
};

}  // namespace fe

namespace platform_ascendc {

enum class CoreMemType : uint8_t { UB };
enum class SocVersion : uint8_t {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_93,
  RESERVED_VERSION
};

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* platform) : chip_(platform->chip_) {}

  uint32_t GetCoreNum() const { return chip_.cores; }
  uint32_t GetCoreNumAiv() const { return chip_.cores; }
  uint32_t GetCoreNumAic() const { return chip_.cores / 2; }
  void GetCoreMemSize(CoreMemType /*memory*/, uint64_t& bytes) const { bytes = chip_.buffer_bytes; }
  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(chip_.arch); }
  SocVersion GetSocVersion() const {
    return GetCurNpuArch() == NpuArch::DAV_3510 ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
  }
  static constexpr uint32_t GetLibApiWorkSpaceSize() { return 16 << 20; }

 private:
  slicecheck::ascend_sim::Chip chip_;
};

}  // namespace platform_ascendc
// NOLINTEND(readability-identifier-naming)
