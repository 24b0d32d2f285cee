// What the host tells the kernels. The vendor's compiler reads this too, so it is plain C++17 and includes nothing: the
// includer supplies the integer types.
#pragma once

namespace slicecheck::impl::ascend {

// A plan's axes, and the bytes of one contiguous run as axis 0.
constexpr int32_t kMaxAxes = 17;
constexpr uint32_t kBlockBytes = 32;
constexpr int32_t kNdDmaAxes = 5;

// A run is the bytes that are contiguous in both tensors. Rows are taken where a run has 512 bytes, or has 32 and the
// rows go forwards; compact rows where such short rows are no whole blocks; NDDMA where runs are under 32 bytes and
// more than a block apart; and otherwise a gather, through a table that each core builds once. A2 also takes
// rows for narrow elements that go forwards into a destination with gaps.
enum class Method : uint8_t {
  kRows,           // copy rows in, and out again
  kCompactRows,    // 950: short rows come in packed, and go out as one
  kGather,         // copy the spans that hold the elements, and gather them
  kWidenedGather,  // A2 cannot gather bytes: cast them to half and back
  kNdDma,          // 950: NDDMA fetches scattered elements
  kNdDmaGather,    // 950: the same, and a gather reverses axes
  kFillDense,
  kFillRows,
  kFillCompact,  // 950: short rows go out of a packed buffer
  kFillSerial    // a target that may overlap itself
};

enum class Transfer : uint8_t { kPadded, kCompact, kNdDma };

// How a tile moves between global memory and a buffer. Strides go by axis.
struct Route {
  int64_t offset_bytes;
  int64_t global_stride_bytes[kMaxAxes];
  uint32_t local_stride_bytes[kMaxAxes];
  uint32_t buffer_bytes;
  // The axes along which a tile extends. The first `row_axes` lie within one row of a copy. The next `call_axes` are
  // the copy's rows and then loop mode's loops, or all are NDDMA's. The kernel loops over the rest.
  uint8_t order[kMaxAxes];
  uint8_t axes, row_axes, call_axes;
  Transfer transfer;
  bool ascending;  // the buffer holds each axis in the order of its addresses, for a gather to reverse
};

// The output is cut into boxes of `tile`, smaller at the far edges, and each core takes a run of them.
struct Tiling {
  Method method;
  bool serial;   // the destination may overlap itself: one core, one store at a time
  int32_t rank;  // axes are in the destination's order, innermost first
  uint32_t cores;
  int64_t tiles;  // 0 if there is nothing to launch
  int64_t extent[kMaxAxes];
  uint32_t tile[kMaxAxes];
  Route load, store;
  uint32_t gather_bytes, nddma_bytes;  // the element of each
  uint32_t pattern[4];                 // of a fill
};

}  // namespace slicecheck::impl::ascend
