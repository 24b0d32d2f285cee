#include "harness/backends/cuda/session.h"

#include <algorithm>

#include "impl/cuda/variants.h"

namespace slicecheck::backends::cuda {
namespace {

using impl::cuda::kVariants;
using impl::cuda::Launch;
using impl::cuda::Method;
using impl::cuda::TileArguments;

// A copy lies as far off a multiple of kAlignmentBytes as the host's buffer, so the kernels meet every alignment.
constexpr size_t kCanaryBytes = 1024, kAlignmentBytes = 256;

impl::cuda::Tuning tuning_for(int mode, const impl::Plan& plan) {
  impl::cuda::Tuning tuning;
  if (mode == 0) return tuning;
  tuning.large_units = 0;
  tuning.batched_items = plan.elements % 3 == 0 ? INT64_MAX : 0;
  tuning.always_wide = mode == 2;
  // A case has a few tiles, whatever its size.
  tuning.most_tile_bytes =
      tuning.always_wide ? 0 : std::clamp<int64_t>(plan.elements * plan.width_bytes / 2, 64, tuning.most_tile_bytes);
  tuning.least_tile_bytes = tuning.most_tile_bytes / 8;
  return tuning;
}

template <uint32_t TileArguments::GridAxis::* kSkipped>
bool skips(const TileArguments& tiles) {
  return std::any_of(tiles.grid, tiles.grid + tiles.grid_axes, [](const auto& axis) { return axis.*kSkipped > 0; });
}

struct TilePath {
  const char* name;
  bool (*taken)(const TileArguments& tiles);
};

constexpr std::array kTilePaths{
    TilePath{"one-axis", [](const TileArguments& tiles) { return tiles.tile_axes == 1; }},
    TilePath{"two-axes", [](const TileArguments& tiles) { return tiles.tile_axes == 2; }},
    TilePath{"three-axes", [](const TileArguments& tiles) { return tiles.tile_axes == 3; }},
    TilePath{"source-segments", [](const TileArguments& tiles) { return tiles.from.stride_bytes != 0; }},
    TilePath{"output-segments", [](const TileArguments& tiles) { return tiles.to.stride_bytes != 0; }},
    TilePath{"skipped-bytes", skips<&TileArguments::GridAxis::skipped_bytes>},
    TilePath{"skipped-segments", skips<&TileArguments::GridAxis::skipped_segments>}};

// The kernels without tiles come first in kVariants, and each has a second body for batches.
constexpr size_t kBatchedPaths =
    std::ranges::find(kVariants, Method::kCopyTiles, &impl::cuda::Variant::method) - kVariants.begin();
static_assert(kVariants.size() + kBatchedPaths + kTilePaths.size() <= 64);

bool is_batched(const Launch& launch) {
  const auto [method, unit_bytes, wide] = kVariants.at(launch.variant);
  const auto& given = launch.arguments;
  if (method == Method::kCopyRows || method == Method::kFillRows)
    return wide ? given.wide_rows.items.batched : given.rows.items.batched;
  return wide ? given.wide_units.items.batched : given.units.items.batched;
}

uint64_t paths_of(const Launch& launch) {
  if (launch.blocks == 0) return 0;
  if (launch.variant < kBatchedPaths)
    return uint64_t{1} << (launch.variant + (is_batched(launch) ? kVariants.size() : 0));
  uint64_t paths = uint64_t{1} << launch.variant;
  for (size_t i = 0; i < kTilePaths.size(); ++i)
    paths |= uint64_t{kTilePaths[i].taken(launch.arguments.tiles)} << (kVariants.size() + kBatchedPaths + i);
  return paths;
}

}  // namespace

std::vector<std::string> path_names() {
  constexpr std::array kMethods{"copy-units", "fill-units", "copy-rows", "fill-rows", "copy-tiles"};
  std::vector<std::string> names;
  names.reserve(64);
  for (const auto [method, unit_bytes, wide] : kVariants) {
    names.push_back(std::string(kMethods.at(static_cast<size_t>(method))) + "-" + std::to_string(unit_bytes) +
                    (wide ? "/wide" : ""));
  }
  for (size_t i = 0; i < kBatchedPaths; ++i) names.push_back(names[i] + "/batched");
  for (const TilePath& path : kTilePaths) names.push_back(std::string("tiles/") + path.name);
  return names;
}

uint8_t* Session::upload(Mirror& mirror, std::span<const uint8_t> host) {
  if (const size_t needed = host.size() + 2 * kCanaryBytes + kAlignmentBytes; needed > mirror.capacity_bytes) {
    mirror.memory.reset();
    mirror.capacity_bytes = 0;
    mirror.memory = device_->allocate(needed);
    mirror.capacity_bytes = needed;
  }
  uint8_t* lowest = mirror.memory.get() + kCanaryBytes;
  mirror.data =
      lowest + (reinterpret_cast<uintptr_t>(host.data()) - reinterpret_cast<uintptr_t>(lowest)) % kAlignmentBytes;
  std::array<uint8_t, kCanaryBytes> canary;
  canary.fill(mirror.canary);
  device_->upload(mirror.data - kCanaryBytes, canary.data(), kCanaryBytes);
  if (!host.empty()) device_->upload(mirror.data, host.data(), host.size());
  device_->upload(mirror.data + host.size(), canary.data(), kCanaryBytes);
  return mirror.data;
}

void Session::download(const Mirror& mirror, std::span<uint8_t> host) {
  std::array<uint8_t, kCanaryBytes> due, found;
  due.fill(mirror.canary);
  for (const bool before : {true, false}) {
    device_->download(found.data(), before ? mirror.data - kCanaryBytes : mirror.data + host.size(), kCanaryBytes);
    if (found != due) {
      throw Stop(Stop::Cause::kOutOfBounds,
                 std::string("canary: it wrote ") + (before ? "before" : "past") + " the " + mirror.name);
    }
  }
  if (!host.empty()) device_->download(host.data(), mirror.data, host.size());
}

uint64_t Session::copy(int mode, const impl::Plan& plan, Buffer input, Buffer output) {
  const bool shared = input.bytes.data() == output.bytes.data();
  uint8_t* written = upload(output_, output.bytes);
  const uint8_t* src = (shared ? written : upload(input_, input.bytes)) + input.lead_bytes;
  uint8_t* dst = written + output.lead_bytes;
  const Launch launch = impl::cuda::prepare_copy(plan, src, dst, tuning_for(mode, plan));
  device_->run(launch, impl::cuda::bounds_of(plan, src, dst));
  if (!shared) download(input_, input.bytes);
  download(output_, output.bytes);
  return paths_of(launch);
}

uint64_t Session::fill(int mode, const impl::Plan& plan, const impl::Pattern& pattern, Buffer target) {
  uint8_t* dst = upload(output_, target.bytes) + target.lead_bytes;
  const Launch launch = impl::cuda::prepare_fill(plan, pattern, dst, tuning_for(mode, plan));
  device_->run(launch, impl::cuda::bounds_of(plan, nullptr, dst));
  download(output_, target.bytes);
  return paths_of(launch);
}

}  // namespace slicecheck::backends::cuda
