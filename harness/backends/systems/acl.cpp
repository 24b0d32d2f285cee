#include <slicecheck/systems/acl.h>

#include <atomic>

#include "harness/backends/systems/adapters.h"

namespace slicecheck::backends::systems {
namespace {

namespace acl = slicecheck::systems::acl;

std::vector<int64_t> reversed(IntSpan list) { return {list.rbegin(), list.rend()}; }

// Cuts the window in three along one dimension, and each part in two along another. The input's shape picks them, so
// that they vary between cases and a case repeats.
std::array<acl::Window, 6> tiles_of(const slicecheck_call& call, const acl::Window& whole, size_t dimensions) {
  size_t choice = 0;
  for (const int64_t side : shape_of(call.tensor)) choice += side;
  const size_t first = choice % dimensions, second = choice / dimensions % dimensions;
  for (const size_t dimension : {first, second}) {
    if (whole[dimension].end > 1) took(call, static_cast<Path>(static_cast<size_t>(Path::kAclSplitX) + dimension));
  }
  std::array<acl::Window, 6> tiles;
  for (int i = 0; i < 6; ++i) tiles[i] = whole.split_window(first, i % 3, 3).split_window(second, i / 3, 2);
  return tiles;
}

slicecheck_result run_tiles(const slicecheck_call& call, const acl::StridedSliceKernel& kernel, IntSpan shape) {
  struct Job {
    const acl::StridedSliceKernel& kernel;
    std::array<acl::Window, 6> tiles;
    std::atomic<const char*> error;
  } job{kernel, tiles_of(call, kernel.window(), shape.size())};
  const auto run_tile = [](void* argument, int64_t index) {
    Job& shared = *static_cast<Job*>(argument);
    const kernels::Status status = shared.kernel.run(shared.tiles[index], {static_cast<int>(index), 6});
    if (!status.ok()) shared.error = status.message;
  };
  // Waking threads costs more than a whole small case.
  if (element_count(shape) < 256) {
    for (int64_t index = 0; index < 6; ++index) run_tile(&job, index);
  } else {
    took(call, Path::kAclThreads);
    const kernels::Pool& pool = *pool_for(call);
    pool.run(pool.context, 6, run_tile, &job);
  }
  return job.error == nullptr ? kDone : inconsistent(job.error);
}

}  // namespace

slicecheck_result slice_acl(const slicecheck_call& call) {
  const slicecheck_slice_args& args = *call.slice;
  const acl::Coordinates starts = narrow<int32_t>(span_of(args.begin)), ends = narrow<int32_t>(span_of(args.end)),
                         strides = narrow<int32_t>(span_of(args.strides));
  const auto begin_mask = narrow<int32_t>(args.mask_bits[SLICECHECK_BEGIN_MASK]),
             end_mask = narrow<int32_t>(args.mask_bits[SLICECHECK_END_MASK]),
             shrink_mask = narrow<int32_t>(args.mask_bits[SLICECHECK_SHRINK_AXIS_MASK]);
  const acl::Tensor input{{reversed(shape_of(call.tensor)), call.tensor.dtype, reversed(strides_of(call.tensor))},
                          call.tensor.data};
  acl::Tensor output;
  acl::StridedSliceKernel kernel;
  const auto configure = [&] {
    kernel.configure(&input, &output, starts, ends, strides, begin_mask, end_mask, shrink_mask);
  };
  // Either configure() or validate() decides, so that each is held to the dialect.
  if (is_full(call)) {
    const kernels::Status status = acl::StridedSliceKernel::validate(&input.info, &output.info, starts, ends, strides,
                                                                     begin_mask, end_mask, shrink_mask);
    if (!status.ok()) return rejected(status.message);
  }
  try {
    configure();
  } catch (const std::invalid_argument&) {
    if (is_full(call)) return inconsistent("configure threw where validate passed");
    throw;
  }

  const std::vector<int64_t> shape = reversed(output.info.shape);
  output.buffer = make_output(call, shape);
  if (output.buffer == nullptr) return kNoOutput;
  if (!is_full(call)) {
    took(call, Path::kAclWhole);
    return ran(kernel.run(kernel.window()));
  }
  took(call, Path::kAclPreset);
  output.info.shape.resize(4, 1);
  configure();
  return run_tiles(call, kernel, shape);
}

}  // namespace slicecheck::backends::systems
