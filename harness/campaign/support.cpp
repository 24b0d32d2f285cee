#include "harness/campaign/support.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/casefile/fingerprint.h"
#include "harness/gate/assessment.h"
#include "harness/worker/protocol.h"

namespace slicecheck {

Support support_of(const GatedBackend& subject, const Results& results, const Tally& tally, Op op) {
  Support support{.backend = subject.baseline_name, .op = op, .valid = tally.by_op[ordinal(op)].valid};
  // A part of a set is no fair sample of it.
  if (results.seed || results.covers_set()) {
    SequenceSpec sequence = results.sequence;
    sequence.seed = 0;
    support.drawn = fmt::format("{:08x}", fingerprint(json_text(sequence)) >> 32U);
  }
  for (const int mode : members_of(subject.modes()))
    support.judged[subject.info.mode_name(mode)] = tally.reach[ordinal(op)].by_mode[mode].judged;
  return support;
}

std::vector<std::string> modes_with_less(const Support& one, const Support& other) {
  std::vector<std::string> modes;
  for (const auto& [mode, judged] : one.judged) {
    if (!one.drawn.empty() && one.drawn == other.drawn && other.judged.contains(mode) &&
        is_clearly_less({judged, one.valid}, {other.judged.at(mode), other.valid}))
      modes.push_back(mode);
  }
  return modes;
}

std::vector<std::string> support_shortfalls(const GatedBackend& subject, const Results& results, const Tally& tally,
                                            const Baseline& baseline) {
  std::vector<std::string> sentences;
  for (const Support& before : baseline.support) {
    if (!subject.answers_to(before.backend)) continue;
    const Support now = support_of(subject, results, tally, before.op);
    for (const std::string& mode : modes_with_less(now, before)) {
      const auto percent = [&](const Support& support) {
        return 100.0 * static_cast<double>(support.judged.at(mode)) / static_cast<double>(support.valid);
      };
      sentences.push_back(fmt::format("{} ran {:.1f}% of the valid {}s{}, and its baseline records {:.1f}%",
                                      subject.spec.name, percent(now), name(now.op),
                                      mode.empty() ? "" : " in the mode " + mode, percent(before)));
    }
  }
  return sentences;
}

}  // namespace slicecheck
