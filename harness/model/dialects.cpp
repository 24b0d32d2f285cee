#include "harness/model/dialects.h"

namespace slicecheck {
namespace {

using enum Syntax::Masks;
constexpr std::array kAllMasks{true, true, true, true, true};

constexpr DialectDescriptor kNumpy{Entries::kIndex, {}, {}};

constexpr DialectDescriptor kTorch{Entries::kIndex, {}, {.backward = false}};

constexpr DialectDescriptor kTf{Entries::kMaskedLists,
                                {.begin = "begin",
                                 .end = "end",
                                 .strides = "strides",
                                 .index_dtype = true,
                                 .masks = kBits,
                                 .has_mask = kAllMasks,
                                 .ranks_masks = true,
                                 .zero_strides = true},
                                {}};

constexpr DialectDescriptor kCann{Entries::kMaskedAxes,
                                  {.begin = "begin",
                                   .end = "end",
                                   .strides = "strides",
                                   .axes = true,
                                   .index_dtype = true,
                                   .masks = kBits,
                                   .has_mask = kAllMasks,
                                   .ranks_masks = true},
                                  {.min_rank = 1}};

constexpr DialectDescriptor kOnnx{
    Entries::kNamedAxes,
    {.begin = "starts", .end = "ends", .strides = "steps", .axes = true, .index_dtype = true},
    {.picks = false, .new_axes = false, .open_bounds = false, .early_begin_is_first = true}};

constexpr DialectDescriptor kInfinitensor{
    Entries::kNamedAxes,
    {.begin = "starts", .end = "ends", .strides = "steps", .axes = true},
    {.picks = false, .new_axes = false, .backward = false, .open_bounds = false, .clamps_below = false}};

constexpr DialectDescriptor kOpenvino{Entries::kMaskedLists,
                                      {.begin = "begin",
                                       .end = "end",
                                       .strides = "strides",
                                       .index_dtype = true,
                                       .masks = kLists,
                                       .has_mask = kAllMasks,
                                       .zero_strides = true},
                                      {.early_begin_is_first = true}};

constexpr DialectDescriptor kCldnn{Entries::kEveryAxis,
                                   {.begin = "begin",
                                    .end = "end",
                                    .strides = "strides",
                                    .strides_required = true,
                                    .padding = true,
                                    .masks = kLists,
                                    .has_mask = {true, true, false, true, true}},
                                   {.min_rank = 4,
                                    .max_rank = 4,
                                    .new_axes = false,
                                    .empty = false,
                                    .wraps = false,
                                    .clamps_above = false,
                                    .clamps_below = false,
                                    .reshapes = true}};

constexpr DialectDescriptor kAcl{Entries::kInnermostFirst,
                                 {.begin = "starts",
                                  .end = "ends",
                                  .strides = "strides",
                                  .strides_required = true,
                                  .masks = kBits,
                                  .has_mask = {true, true, false, false, true}},
                                 {.min_rank = 1,
                                  .max_rank = 4,
                                  .new_axes = false,
                                  .empty = false,
                                  .early_begin_is_first = true,
                                  .late_begin_is_last = true}};

constexpr DialectDescriptor kStablehlo{
    Entries::kEveryAxis,
    {.begin = "start_indices", .end = "limit_indices", .strides = "strides", .sizes = "slice_sizes"},
    {.picks = false,
     .new_axes = false,
     .backward = false,
     .open_bounds = false,
     .wraps = false,
     .clamps_above = false,
     .clamps_below = false}};

// In the order of Dialect.
constexpr std::array kDescriptors{kNumpy,        kTorch,    kTf,    kCann, kOnnx,
                                  kInfinitensor, kOpenvino, kCldnn, kAcl,  kStablehlo};
static_assert(kDescriptors.size() == kDialectCount);

}  // namespace

const DialectDescriptor& descriptor_of(Dialect dialect) { return kDescriptors[ordinal(dialect)]; }

}  // namespace slicecheck
