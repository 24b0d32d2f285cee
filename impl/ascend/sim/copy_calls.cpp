// DataCopy, DataCopyPad, InitOutput, NDDMA and loop mode.
#include <algorithm>
#include <cstring>

#include "impl/ascend/sim/machine.h"

namespace slicecheck::ascend_sim::detail {
namespace {

constexpr int64_t kMostRows = 4095;
constexpr int64_t below_power(int bits) { return (int64_t{1} << bits) - 1; }

constexpr auto kLocalStride = &Rows::Axis::local_stride_bytes;

// What a copy in writes around each row. Compact rows have filler only after the last of each group.
struct Margins {
  int64_t left_bytes = 0, right_bytes = 0, rows_in_group = 1;
  const uint8_t* value = nullptr;  // of the paddings; null if they are arbitrary
  int width = 1;
};

void check_global_alignment(Global place, int64_t multiple, Rule rule = Rule::kAlignment) {
  if (place.address % multiple == 0) return;
  report(rule, "the global address is ", place.address % multiple, " past a multiple of ", multiple);
}

void require_950(const Machine& machine) {
  if (!machine.is_950()) fail(Rule::kRange, "only the 950 has this");
}

Rows::Axis axis_of(Direction direction, int64_t count, int64_t src_stride_bytes, int64_t dst_stride_bytes) {
  return direction == Direction::kIn ? Rows::Axis{count, src_stride_bytes, dst_stride_bytes}
                                     : Rows::Axis{count, dst_stride_bytes, src_stride_bytes};
}

// Wraps the loops of loop mode around the rows, if it is on. False if there is nothing to copy.
bool apply_loop_mode(const Machine& machine, Direction direction, Global global, Rows& rows) {
  if (const auto& mode = machine.loop_modes[static_cast<size_t>(direction)]) {
    check_global_alignment(global, kBlockBytes, Rule::kLoopAlignment);
    for (const Loop& loop : {mode->inner, mode->outer}) {
      rows.repeat(axis_of(direction, static_cast<int64_t>(loop.count), static_cast<int64_t>(loop.src_stride),
                          static_cast<int64_t>(loop.dst_stride)));
    }
  }
  return rows.count() > 0 && rows.row_bytes() > 0;
}

void taint_filler(LocalMemory::Span span, int64_t from, int64_t bytes) {
  std::memset(span.data + from, kGarbage, bytes);
  std::memset(span.taint + from, kFiller, bytes);
}

void pad(LocalMemory::Span span, int64_t from, int64_t bytes, const Margins& margins) {
  if (bytes == 0) return;
  if (margins.value == nullptr) return taint_filler(span, from, bytes);
  for (int64_t i = 0; i < bytes; ++i) span.data[from + i] = margins.value[i % margins.width];
  std::memset(span.taint + from, kDefined, bytes);
}

void move_in(Machine& machine, Local dst, Global src, Rows rows, const Margins& margins) {
  if (!apply_loop_mode(machine, Direction::kIn, src, rows)) return;
  const int64_t row_bytes = rows.row_bytes(), data_bytes = row_bytes * margins.rows_in_group;
  const int64_t used_bytes = margins.left_bytes + data_bytes + margins.right_bytes;
  const int64_t group_bytes = whole_blocks(used_bytes);
  check_operand("the destination", dst, rows.reach(kLocalStride) - (data_bytes - row_bytes) + group_bytes);
  if (rows.count() * static_cast<double>(row_bytes) > static_cast<double>(dst.end - dst.address))
    fail(Rule::kRange, "its rows overlap in the unified buffer");
  machine.issue(Pipe::kMte2);
  const uint8_t* source = machine.global.read(src, rows);

  int64_t rows_left = 0;
  rows.for_each([&](int64_t global, int64_t local) {
    const int64_t address = dst.address + local;
    if (rows_left-- == 0) {
      rows_left = margins.rows_in_group - 1;
      if (machine.local.written_by_current_call(address) ||
          machine.local.written_by_current_call(address + group_bytes - 1)) {
        fail(Rule::kRange, "its rows overlap in the unified buffer");
      }
      const LocalMemory::Span group = machine.local.write(address, group_bytes);
      pad(group, 0, margins.left_bytes, margins);
      std::memset(group.taint + margins.left_bytes, kDefined, data_bytes);
      pad(group, margins.left_bytes + data_bytes, margins.right_bytes, margins);
      taint_filler(group, used_bytes, group_bytes - used_bytes);
    }
    std::memcpy(machine.local.at(address + margins.left_bytes).data, source + global, row_bytes);
  });
  machine.usage().in.add(src.address, rows);
}

void move_out(Machine& machine, Global dst, Local src, Rows rows) {
  if (!apply_loop_mode(machine, Direction::kOut, dst, rows)) return;
  const int64_t row_bytes = rows.row_bytes();
  check_operand("the source", src, rows.reach(kLocalStride) + row_bytes);
  machine.issue(Pipe::kMte3);
  uint8_t* target = machine.global.write(dst, rows);
  rows.for_each([&](int64_t global, int64_t local) {
    std::memcpy(target + global, machine.local.read_defined(src.address + local, row_bytes, "writes out"), row_bytes);
  });
  machine.usage().out.add(dst.address, rows);
}

// The rows of a DataCopyPad, in which each takes `local_bytes` of the unified buffer before it is rounded up.
Rows byte_rows(const Machine& machine, Direction direction, int width, const ByteCopy& copy, int64_t local_bytes) {
  const bool in = direction == Direction::kIn;
  const int64_t global_gap = in ? copy.src_gap : copy.dst_gap, local_gap = in ? copy.dst_gap : copy.src_gap;
  check_range("blockCount", copy.rows, 0, kMostRows);
  check_range("blockLen", copy.row_bytes, 0, below_power(21));
  if (copy.row_bytes % width != 0)
    fail(Rule::kRange, "blockLen is ", copy.row_bytes, ", no multiple of the element's ", width, " bytes");
  check_range("rsv", copy.reserved, 0, 0);
  if (copy.compact) require_950(machine);
  const bool wide = machine.is_950();
  check_range(in ? "srcStride" : "dstStride", global_gap, wide && in ? -copy.row_bytes : 0,
              below_power(wide ? 40 : 32));
  if (!copy.compact) check_range(in ? "dstStride" : "srcStride", local_gap, 0, below_power(wide ? 16 : 32));

  Rows rows(copy.row_bytes);
  rows.repeat({copy.rows, copy.row_bytes + global_gap,
               copy.compact ? copy.row_bytes : whole_blocks(local_bytes) + local_gap * kBlockBytes});
  return rows;
}

Rows block_rows(const BlockCopy& copy, Direction direction) {
  check_range("blockCount", copy.rows, 0, kMostRows);
  const int64_t src = (copy.row_blocks + copy.src_gap_blocks) * kBlockBytes;
  const int64_t dst = (copy.row_blocks + copy.dst_gap_blocks) * kBlockBytes;
  Rows rows(copy.row_blocks * kBlockBytes);
  rows.repeat(axis_of(direction, copy.rows, src, dst));
  return rows;
}

Rows nddma_rows(int width, const NdDma& copy) {
  double src_span = 0;
  for (int axis = 0; axis < copy.rank; ++axis) {
    const Loop& loop = copy.loops[axis];
    check_range("loopSize", loop.count, 1, below_power(20));
    check_range("loopSrcStride", loop.src_stride, 0, below_power(40));
    check_range("loopDstStride", loop.dst_stride, 0, below_power(20));
    src_span += static_cast<double>((loop.count - 1) * loop.src_stride) * width;
    if (axis == 0 || loop.count == 1) continue;
    const Loop& below = copy.loops[axis - 1];
    if (loop.dst_stride >= below.dst_stride && loop.dst_stride <= (below.count - 1) * below.dst_stride)
      fail(Rule::kRange, "axis ", axis, " lands inside axis ", axis - 1, " in the unified buffer");
  }
  if (src_span >= 0x1p40) fail(Rule::kRange, "it spans 2^40 bytes or more");

  const bool contiguous = copy.loops[0].src_stride == 1 && copy.loops[0].dst_stride == 1;
  Rows rows(width * (contiguous ? static_cast<int64_t>(copy.loops[0].count) : 1));
  for (int axis = contiguous ? 1 : 0; axis < copy.rank; ++axis) {
    const Loop& loop = copy.loops[axis];
    rows.repeat({static_cast<int64_t>(loop.count), static_cast<int64_t>(loop.src_stride) * width,
                 static_cast<int64_t>(loop.dst_stride) * width});
  }
  return rows;
}

// The copy that writes the same elements of the unified buffer, paddings and all.
NdDma with_paddings(int width, NdDma copy) {
  for (int axis = 0; axis < copy.rank; ++axis) {
    check_range("loopLpSize", copy.left_padding[axis], 0, UINT8_MAX);
    check_range("loopRpSize", copy.right_padding[axis], 0, UINT8_MAX);
    copy.loops[axis].count += copy.left_padding[axis] + copy.right_padding[axis];
  }
  if (width == 8 && (copy.pads_with_nearest || copy.padding_value != decltype(copy.padding_value){}))
    report(Rule::kRange, "elements of 8 bytes can be padded only with 0");
  return copy;
}

// Writes the axes up to `axis`, with their paddings. `source` is null inside a constant padding.
void write_padded(LocalMemory& local, int64_t address, const uint8_t* source, int width, const NdDma& copy, int axis) {
  if (axis < 0) {
    const LocalMemory::Span element = local.write(address, width);
    std::memcpy(element.data, source != nullptr ? source : copy.padding_value.data(), width);
    std::memset(element.taint, kDefined, width);
    return;
  }
  const Loop& loop = copy.loops[axis];
  const auto count = static_cast<int64_t>(loop.count);
  for (int64_t i = -copy.left_padding[axis]; i < count + copy.right_padding[axis]; ++i) {
    const int64_t nearest = std::clamp<int64_t>(i, 0, count - 1);
    const bool copied = source != nullptr && (i == nearest || copy.pads_with_nearest);
    write_padded(local, address, copied ? source + nearest * loop.src_stride * width : nullptr, width, copy, axis - 1);
    address += static_cast<int64_t>(loop.dst_stride) * width;
  }
}

}  // namespace

void copy_blocks(Site site, Direction direction, Local local, Global global, int width, BlockCopy copy) {
  Machine& machine = enter({"DataCopy", site});
  check_global_alignment(global, width);
  if (direction == Direction::kIn) {
    move_in(machine, local, global, block_rows(copy, direction), {});
  } else {
    move_out(machine, global, local, block_rows(copy, direction));
  }
}

// The chip drops a last part of a block without an error.
void copy_elements(Site site, Direction direction, Local local, Global global, int width, int64_t count) {
  copy_blocks(site, direction, local, global, width, {1, count * width / kBlockBytes, 0, 0});
}

void copy_within(Site site, Local dst, Local src, BlockCopy copy) {
  Machine& machine = enter({"DataCopy", site});
  const Rows rows = block_rows(copy, Direction::kIn);  // the source stands in for global memory
  const int64_t row_bytes = rows.row_bytes();
  if (copy.rows == 0 || row_bytes == 0) return;
  check_operand("the source", src, rows.reach(&Rows::Axis::global_stride_bytes) + row_bytes);
  check_operand("the destination", dst, rows.reach(kLocalStride) + row_bytes);
  machine.issue(Pipe::kV);
  rows.for_each([&](int64_t from, int64_t to) {
    const LocalMemory::Span source = machine.local.read(src.address + from, row_bytes);
    const LocalMemory::Span target = machine.local.write(dst.address + to, row_bytes);
    std::memmove(target.data, source.data, row_bytes);
    std::memmove(target.taint, source.taint, row_bytes);
  });
  ++machine.usage().vector_calls;
  machine.usage().vector_bytes += copy.rows * row_bytes;
}

void copy_bytes_in(Site site, Local dst, Global src, int width, ByteCopy copy, Padding padding) {
  Machine& machine = enter({"DataCopyPad", site});
  check_range("leftPadding", padding.left_elements, 0, kBlockBytes / width);
  check_range("rightPadding", padding.right_elements, 0, kBlockBytes / width);
  if (width == 8 && padding.value != decltype(padding.value){})
    fail(Rule::kRange, "paddingValue is not 0, as it must be for 8 bytes");
  const Margins margins = copy.compact ? Margins{.rows_in_group = copy.rows}
                                       : Margins{padding.left_elements * width, padding.right_elements * width, 1,
                                                 padding.has_value ? padding.value.data() : nullptr, width};
  const int64_t local_bytes = margins.left_bytes + copy.row_bytes + margins.right_bytes;
  move_in(machine, dst, src, byte_rows(machine, Direction::kIn, width, copy, local_bytes), margins);
}

void copy_bytes_out(Site site, Global dst, Local src, int width, ByteCopy copy) {
  Machine& machine = enter({"DataCopyPad", site});
  move_out(machine, dst, src, byte_rows(machine, Direction::kOut, width, copy, copy.row_bytes));
}

void copy_nddma(Site site, Local dst, Global src, int width, const NdDma& copy) {
  Machine& machine = enter({"DataCopy", site});
  require_950(machine);
  if (!machine.nddma_cache_dropped)
    report(Rule::kNdDmaCache, "no NdDmaDci came first, so its cache may hold an earlier kernel's data");
  const Rows rows = nddma_rows(width, copy);
  const bool padded = copy.left_padding != decltype(copy.left_padding){} || copy.right_padding != copy.left_padding;
  const Rows written = padded ? nddma_rows(width, with_paddings(width, copy)) : rows;
  const int64_t row_bytes = rows.row_bytes(), local_span = written.reach(kLocalStride) + written.row_bytes();
  check_global_alignment(src, width);
  if (dst.address % width != 0) fail(Rule::kAlignment, "the destination is off its element");
  if (dst.address % kBlockBytes != 0)
    report(Rule::kNdDmaAlignment, "the destination starts at byte ", dst.address - dst.begin, ", no multiple of 32");
  check_inside("the destination", dst, local_span);
  if (written.count() * static_cast<double>(written.row_bytes()) > static_cast<double>(local_span))
    fail(Rule::kRange, "its elements overlap in the unified buffer");
  machine.issue(Pipe::kMte2);
  const uint8_t* source = machine.global.read(src, rows);
  machine.usage().in.add(src.address, rows);
  if (padded) return write_padded(machine.local, dst.address, source, width, copy, copy.rank - 1);
  rows.for_each([&](int64_t global, int64_t local) {
    const LocalMemory::Span row = machine.local.write(dst.address + local, row_bytes);
    std::memcpy(row.data, source + global, row_bytes);
    std::memset(row.taint, kDefined, row_bytes);
  });
}

void fill_global(Site site, Global dst, const void* value, int width, int64_t count) {
  Machine& machine = enter({"InitOutput", site});
  if (count == 0) return;
  const Rows rows(count * width);
  machine.issue(Pipe::kMte3);
  uint8_t* target = machine.global.write(dst, rows);
  for (int64_t i = 0; i < count; ++i) std::memcpy(target + i * width, value, width);
  machine.usage().out.add(dst.address, rows);
}

void drop_nddma_cache(Site site) {
  Machine& machine = enter({"NdDmaDci", site});
  require_950(machine);
  machine.nddma_cache_dropped |= machine.keeps_sync();
}

void set_loop_mode(Site site, Direction direction, Loop inner, Loop outer) {
  Machine& machine = enter({"SetLoopModePara", site});
  require_950(machine);
  const bool in = direction == Direction::kIn;
  for (const Loop& loop : {inner, outer}) {
    const uint64_t local_stride = in ? loop.dst_stride : loop.src_stride;
    check_range("a loop's size", loop.count, 0, below_power(21));
    check_range("a loop's stride in global memory", in ? loop.src_stride : loop.dst_stride, 0, below_power(40));
    check_range("a loop's stride in the unified buffer", local_stride, 0, below_power(21));
    if (local_stride % kBlockBytes != 0)
      fail(Rule::kAlignment, "a loop's stride in the unified buffer is ", local_stride, ", no multiple of 32");
  }
  machine.loop_modes[static_cast<size_t>(direction)] = {inner, outer, machine.call};
}

void reset_loop_mode(Site site, Direction direction) {
  Machine& machine = enter({"ResetLoopModePara", site});
  require_950(machine);
  if (machine.keeps_sync()) machine.loop_modes[static_cast<size_t>(direction)].reset();
}

}  // namespace slicecheck::ascend_sim::detail
