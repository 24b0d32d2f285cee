// Counts of verdicts.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <string>

#include "harness/run/board.h"

namespace slicecheck {

struct Counts {
  uint64_t valid = 0;                                                            // whatever the verdict
  uint64_t pass = 0, unsupported = 0, unspecified = 0, findings = 0, known = 0;  // each case is in one of these
  uint64_t native = 0, translated = 0;                                           // the valid cases among the passes

  uint64_t ran() const { return pass + unspecified + findings + known; }
  uint64_t cases() const { return ran() + unsupported; }

  Counts& operator+=(const Counts& other) {
    for (const auto count : {&Counts::valid, &Counts::pass, &Counts::unsupported, &Counts::unspecified,
                             &Counts::findings, &Counts::known, &Counts::native, &Counts::translated})
      this->*count += other.*count;
    return *this;
  }

  void add(const Record& record, bool is_known) {
    const bool is_valid = record.validity == Validity::kValid;
    valid += is_valid ? 1 : 0;
    if (record.verdict == Verdict::kPass && is_valid) ++(record.translated ? translated : native);
    if (is_finding(record.verdict)) {
      ++(is_known ? known : findings);
    } else {
      ++(record.verdict == Verdict::kPass ? pass : record.verdict == Verdict::kUnsupported ? unsupported : unspecified);
    }
  }
};

// One backend's counts.
struct Tally {
  Counts all;
  std::array<Counts, reference::kOpNames.size()> by_op;
  std::array<Counts, kDialectCount> by_dialect;
  std::array<Counts, kDtypeCount> by_dtype;
  std::array<std::array<Counts, kDtypeCount>, kDialectCount> by_dialect_and_dtype;
  std::map<std::string, uint64_t> unsupported_by_reason;
  // Of the cases that ran.
  std::array<uint64_t, 64> by_path{};
  std::array<uint64_t, Traits::kNoRule + 1> by_rule{};
  std::array<uint64_t, reference::kMaskCount> by_mask{};
  std::array<uint64_t, kSizeTiers.size()> by_size{};
  std::array<uint64_t, kTraitNames.size()> by_trait{};

  Tally& operator+=(const Tally& other) {
    const auto add_all = [](auto& own, const auto& more) {
      for (size_t i = 0; i < own.size(); ++i) own[i] += more[i];
    };
    const auto add_members = [&](auto... lists) { (add_all(this->*lists, other.*lists), ...); };
    all += other.all;
    add_members(&Tally::by_op, &Tally::by_dialect, &Tally::by_dtype, &Tally::by_path, &Tally::by_rule, &Tally::by_mask,
                &Tally::by_size, &Tally::by_trait);
    for (size_t i = 0; i < kDialectCount; ++i) add_all(by_dialect_and_dtype[i], other.by_dialect_and_dtype[i]);
    for (const auto& [reason, count] : other.unsupported_by_reason) unsupported_by_reason[reason] += count;
    return *this;
  }

  void add(const Record& record, bool is_known) {
    for (Counts* counts :
         {&all, &by_op.at(ordinal(record.op)), &by_dialect.at(ordinal(record.dialect)),
          &by_dtype.at(ordinal(record.dtype)), &by_dialect_and_dtype[ordinal(record.dialect)][ordinal(record.dtype)]}) {
      counts->add(record, is_known);
    }
    if (record.verdict == Verdict::kUnsupported) return;
    const auto add_each = [](auto& counts, uint64_t set) {
      for (; set != 0; set &= set - 1) ++counts.at(std::countr_zero(set));
    };
    add_each(by_path, record.paths);
    add_each(by_mask, record.traits.masks);
    add_each(by_trait, record.traits.others);
    ++by_rule[record.traits.rule];
    ++by_size.at(record.traits.size_tier);
  }
};

}  // namespace slicecheck
