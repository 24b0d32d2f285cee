// Statuses, data types and formats.
#pragma once

#include <cstdint>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): the names are the vendor's
namespace ge {

using char_t = char;
using graphStatus = uint32_t;
inline constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xffffffff, GRAPH_PARAM_INVALID = 50331649;
inline constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;

// A type that is narrower than a byte has this plus its bits as its size.
inline constexpr int kDataTypeSizeBitOffset = 1000;

// Name, number and size.
#define ASCEND_HOST_TYPES(row)                                                                                        \
  row(DT_FLOAT, 0, 4) row(DT_FLOAT16, 1, 2) row(DT_INT8, 2, 1) row(DT_INT32, 3, 4) row(DT_UINT8, 4, 1)                \
      row(DT_INT16, 6, 2) row(DT_UINT16, 7, 2) row(DT_UINT32, 8, 4) row(DT_INT64, 9, 8) row(DT_UINT64, 10, 8)         \
          row(DT_DOUBLE, 11, 8) row(DT_BOOL, 12, 1) row(DT_STRING, 13, -1) row(DT_COMPLEX64, 16, 8)                   \
              row(DT_COMPLEX128, 17, 16) row(DT_QINT8, 18, 1) row(DT_QINT16, 19, 2) row(DT_QINT32, 20, 4)             \
                  row(DT_QUINT8, 21, 1) row(DT_QUINT16, 22, 2) row(DT_BF16, 27, 2) row(DT_UNDEFINED, 28, -1)          \
                      row(DT_INT4, 29, 1004) row(DT_UINT1, 30, 1001) row(DT_COMPLEX32, 33, 4) row(DT_HIFLOAT8, 34, 1) \
                          row(DT_FLOAT8_E5M2, 35, 1) row(DT_FLOAT8_E4M3FN, 36, 1) row(DT_FLOAT8_E8M0, 37, 1)          \
                              row(DT_FLOAT4_E2M1, 40, 1004) row(DT_FLOAT4_E1M2, 41, 1004)

#define ASCEND_HOST_ENUMERATOR(name, number, size) name = (number),
#define ASCEND_HOST_SIZE(name, number, size) \
  if (type == (name)) return size;
#define ASCEND_HOST_NAME(name, number, size) \
  if (type == (name)) return #name;

enum DataType : uint8_t { ASCEND_HOST_TYPES(ASCEND_HOST_ENUMERATOR) DT_MAX };
enum Format : uint8_t {
  FORMAT_NCHW = 0,
  FORMAT_NHWC = 1,
  FORMAT_ND = 2,
  FORMAT_NC1HWC0 = 3,
  FORMAT_FRACTAL_Z = 4,
  FORMAT_HWCN = 16,
  FORMAT_NDHWC = 27,
  FORMAT_FRACTAL_NZ = 29,
  FORMAT_NCDHW = 30,
  FORMAT_NDC1HWC0 = 32,
  FORMAT_FRACTAL_Z_3D = 33
};

constexpr int GetSizeByDataType(DataType type) {
  ASCEND_HOST_TYPES(ASCEND_HOST_SIZE)
  return -1;
}

constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }

struct TypeUtils {
  static std::string DataTypeToSerialString(DataType type) {
    ASCEND_HOST_TYPES(ASCEND_HOST_NAME)
    return "UNDEFINED";
  }
  static std::string FormatToSerialString(Format format) { return format == FORMAT_ND ? "ND" : std::to_string(format); }
  static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
    if (GetSizeByDataType(type) < 0) return false;
    bytes = GetSizeByDataType(type);
    return true;
  }
};

}  // namespace ge
// NOLINTEND(readability-identifier-naming)
