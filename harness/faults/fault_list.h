// Every planted fault: its enumerator and its name. planted.jsonl describes each and has its smallest case.
#pragma once

#define SLICECHECK_FAULTS(X)                                      \
  /* rules */                                                     \
  X(kNegativeEndInclusive, "negative-end-inclusive")              \
  X(kNegativeAxisByEntries, "negative-axis-by-entries")           \
  X(kBeginWrapsTwice, "begin-wraps-twice")                        \
  X(kReverseBeginClamp, "reverse-begin-clamp")                    \
  X(kReverseEndClamp, "reverse-end-clamp")                        \
  X(kEarlyStartAsNumpy, "early-start-as-numpy")                   \
  X(kReverseLengthFloor, "reverse-length-floor")                  \
  X(kStepsNeedAxes, "steps-need-axes")                            \
  X(kSameShapeNoOp, "same-shape-no-op")                           \
  X(kMaxEndNoOp, "max-end-no-op")                                 \
  X(kEqualBoundsKeepOne, "equal-bounds-keep-one")                 \
  X(kShrinkAtSize, "shrink-at-size")                              \
  X(kZeroStepOnEmptyAxis, "zero-step-on-empty-axis")              \
  X(kAxesSortedAlone, "axes-sorted-alone")                        \
  X(kEmptyStepsAsOmitted, "empty-steps-as-omitted")               \
  X(kMergeIgnoresDirection, "merge-ignores-direction")            \
  /* masks */                                                     \
  X(kMaskBitByAxis, "mask-bit-by-axis")                           \
  X(kShrinkMinusOne, "shrink-minus-one")                          \
  X(kMaskedReverseEndWraps, "masked-reverse-end-wraps")           \
  X(kNewAxisBeatsEllipsis, "new-axis-beats-ellipsis")             \
  X(kShrinkBeatsNewAxis, "shrink-beats-new-axis")                 \
  X(kEllipsisCountsNewAxes, "ellipsis-counts-new-axes")           \
  X(kSurplusNewAxisBits, "surplus-new-axis-bits")                 \
  X(kMaskedShrinkTakesZero, "masked-shrink-takes-zero")           \
  X(kMasksInEightBits, "masks-in-eight-bits")                     \
  /* overflow */                                                  \
  X(kStepInInt32, "step-in-int32")                                \
  X(kEndInInt32, "end-in-int32")                                  \
  X(kLengthSumWraps, "length-sum-wraps")                          \
  X(kLeastStepRejected, "least-step-rejected")                    \
  X(kLengthInFloat32, "length-in-float32")                        \
  X(kOffsetIn16Bits, "offset-in-16-bits")                         \
  X(kRowPitchIn16Bits, "row-pitch-in-16-bits")                    \
  /* view */                                                      \
  X(kViewOffsetTwice, "view-offset-twice")                        \
  X(kInnerBeginIgnoresStride, "inner-begin-ignores-stride")       \
  X(kPermutedTakenAsDense, "permuted-taken-as-dense")             \
  X(kZeroStrideAsUnset, "zero-stride-as-unset")                   \
  X(kTwoReversalsStayBackward, "two-reversals-stay-backward")     \
  X(kFillIgnoresRowGaps, "fill-ignores-row-gaps")                 \
  X(kFillSortsPitchesAlone, "fill-sorts-pitches-alone")           \
  X(kFillDenseByExtent, "fill-dense-by-extent")                   \
  /* bits */                                                      \
  X(kGatherQuietsNan, "gather-quiets-nan")                        \
  X(kReverseLosesNegativeZero, "reverse-loses-negative-zero")     \
  X(kGatherFlushesBfloat16, "gather-flushes-bfloat16")            \
  X(kReverseInt64ViaDouble, "reverse-int64-via-double")           \
  X(kBroadcastDropsNanPayload, "broadcast-drops-nan-payload")     \
  X(kFillNegativeZeroCleared, "fill-negative-zero-cleared")       \
  /* fill-value */                                                \
  X(kFloat64ViaFloat32, "float64-via-float32")                    \
  X(kIntegerViaDouble, "integer-via-double")                      \
  X(kBfloat16Truncated, "bfloat16-truncated")                     \
  X(kBoolIgnoresImaginary, "bool-ignores-imaginary")              \
  X(kNegativeFractionFloored, "negative-fraction-floored")        \
  X(kSameWidthTensorUnconverted, "same-width-tensor-unconverted") \
  X(kIntegerRoundedTwice, "integer-rounded-twice")                \
  X(kFloat16TiesAway, "float16-ties-away")                        \
  X(kLeastIntegerRejected, "least-integer-rejected")              \
  X(kMemsetByEndBytes, "memset-by-end-bytes")                     \
  /* stale-plan */                                                \
  X(kPlanKeyOmitsWidth, "plan-key-omits-width")                   \
  X(kPlanKeyOmitsBegin, "plan-key-omits-begin")                   \
  X(kPlanKeyOmitsStrides, "plan-key-omits-strides")               \
  X(kPlanKeyOmitsStep, "plan-key-omits-step")                     \
  X(kFillKeyOmitsStrides, "fill-key-omits-strides")               \
  X(kValueKeyOmitsDtype, "value-key-omits-dtype")                 \
  X(kValueKeyOmitsImaginary, "value-key-omits-imaginary")         \
  /* vector-tail */                                               \
  X(kReverseTailForward, "reverse-tail-forward")                  \
  X(kReverseHalvesUnswapped, "reverse-halves-unswapped")          \
  X(kStepTwoOverread, "step-two-overread")                        \
  X(kStepThreeTailDropped, "step-three-tail-dropped")             \
  X(kTailOfThreeDropped, "tail-of-three-dropped")                 \
  X(kStepMinusTwoTailStart, "step-minus-two-tail-start")          \
  X(kTwoMovesFor33Bytes, "two-moves-for-33-bytes")                \
  X(kFillTailInWords, "fill-tail-in-words")                       \
  X(kFillTailInPairs, "fill-tail-in-pairs")                       \
  /* alignment */                                                 \
  X(kWordCopyUnalignedStart, "word-copy-unaligned-start")         \
  X(kOnlyFirstRowAligned, "only-first-row-aligned")               \
  X(kAlignedLoadTraps, "aligned-load-traps")                      \
  X(kPackCarryLost, "pack-carry-lost")                            \
  X(kBodyIgnoresHead, "body-ignores-head")                        \
  X(kUnalignedPlanesAdjacent, "unaligned-planes-adjacent")        \
  X(kFillStartRoundedDown, "fill-start-rounded-down")             \
  /* threshold */                                                 \
  X(kRepeatOf256Rows, "repeat-of-256-rows")                       \
  X(kSecondRowBatchRestarts, "second-row-batch-restarts")         \
  X(kGatherOf16384, "gather-of-16384")                            \
  X(kGatherSpanAbove64k, "gather-span-above-64k")                 \
  X(kFullLastTileEmpty, "full-last-tile-empty")                   \
  X(kReverseTilesInOrder, "reverse-tiles-in-order")               \
  X(kStreamTailDropped, "stream-tail-dropped")                    \
  X(kTransposeCornerSkipped, "transpose-corner-skipped")          \
  X(kFillLastChunkDropped, "fill-last-chunk-dropped")             \
  X(kStridedFillCount16Bits, "strided-fill-count-16-bits")        \
  /* core-remainder */                                            \
  X(kRemainderRowsDropped, "remainder-rows-dropped")              \
  X(kLastCoreNegativeShare, "last-core-negative-share")           \
  X(kLateCoresStartEarly, "late-cores-start-early")               \
  X(kFillShareFloored, "fill-share-floored")                      \
  X(kFillShareBeforeCap, "fill-share-before-cap")                 \
  /* deep-rank */                                                 \
  X(kOffsetOfFourAxes, "offset-of-four-axes")                     \
  X(kFourLoopsForwardRewind, "four-loops-forward-rewind")         \
  X(kCarryStopsEarly, "carry-stops-early")                        \
  X(kSixthLoopOutputPitch, "sixth-loop-output-pitch")             \
  X(kHostLoopsSwapped, "host-loops-swapped")                      \
  X(kEighthLoopMerged, "eighth-loop-merged")                      \
  X(kFillFifthLoopDropped, "fill-fifth-loop-dropped")
