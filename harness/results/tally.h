// Counts of verdicts.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <string>

#include "harness/worker/shared_results.h"

namespace slicecheck {

// What the gate makes of a call. A case has the highest standing of its modes.
enum class Standing : uint8_t { kUnsupported, kUnspecified, kPass, kKnown, kNotJudged, kNew };

struct Counts {
  uint64_t valid = 0;  // whatever the verdict
  // Each case is in one of these, or in `not_judged`.
  uint64_t pass = 0, unsupported = 0, unspecified = 0, findings = 0, known = 0;
  uint64_t native = 0, translated = 0;  // the valid cases among the passes
  uint64_t not_judged = 0;

  uint64_t ran() const { return pass + unspecified + findings + known; }
  uint64_t cases() const { return ran() + unsupported + not_judged; }

  Counts& operator+=(const Counts& other) {
    for (const auto count :
         {&Counts::valid, &Counts::pass, &Counts::unsupported, &Counts::unspecified, &Counts::findings, &Counts::known,
          &Counts::native, &Counts::translated, &Counts::not_judged})
      this->*count += other.*count;
    return *this;
  }

  void add(const Record& record, Standing standing) {
    constexpr std::array kByStanding{&Counts::unsupported, &Counts::unspecified, &Counts::pass,
                                     &Counts::known,       &Counts::not_judged,  &Counts::findings};
    const bool is_valid = record.validity == Validity::kValid;
    valid += is_valid ? 1 : 0;
    if (standing == Standing::kPass && is_valid) ++(record.translated ? translated : native);
    ++(this->*kByStanding[ordinal(standing)]);
  }
};

// How far a backend got with some valid cases.
struct Reach {
  uint64_t judged = 0, passed = 0;
  uint64_t passed_with_elements = 0;  // an empty output shows little

  Reach& operator+=(const Reach& other) {
    return *this = {judged + other.judged, passed + other.passed, passed_with_elements + other.passed_with_elements};
  }

  void add(const Record& record, uint32_t modes) {
    const bool has_passed = (record.passed_modes & modes) != 0;
    *this += {(record.judged_modes & modes) != 0, has_passed, has_passed && !record.selects_nothing};
  }
};

// Of one op's valid cases.
struct OpReach {
  uint64_t with_elements = 0;
  Reach in_any_mode;
  std::array<Reach, kMaxModes> by_mode;

  OpReach& operator+=(const OpReach& other) {
    with_elements += other.with_elements;
    in_any_mode += other.in_any_mode;
    for (size_t mode = 0; mode < kMaxModes; ++mode) by_mode[mode] += other.by_mode[mode];
    return *this;
  }

  void add(const Record& record) {
    with_elements += record.selects_nothing ? 0 : 1;
    in_any_mode.add(record, kAllModes);
    for (uint32_t rest = record.judged_modes; rest != 0; rest &= rest - 1)
      by_mode[std::countr_zero(rest)].add(record, rest & (0 - rest));
  }
};

// One backend's counts.
struct Tally {
  Counts all;
  std::array<Counts, kOpCount> by_op;
  std::array<Counts, kDialectCount> by_dialect;
  std::array<Counts, kDtypeCount> by_dtype;
  std::array<std::array<Counts, kDtypeCount>, kDialectCount> by_dialect_and_dtype;
  std::map<std::string, uint64_t> unsupported_by_reason, not_judged_by_reason;
  std::array<OpReach, kOpCount> reach;
  // Of the cases that ran.
  std::array<uint64_t, 64> by_path{};
  std::array<uint64_t, Traits::kNoRule + 1> by_rule{};
  std::array<uint64_t, reference::kMaskCount> by_mask{};
  std::array<uint64_t, kSizeTiers.size()> by_size{};
  std::array<uint64_t, kTraitNames.size()> by_trait{};

  // Over all ops.
  Reach reach_of(size_t mode) const {
    Reach sum;
    for (const OpReach& of_op : reach) sum += of_op.by_mode.at(mode);
    return sum;
  }

  Tally& operator+=(const Tally& other) {
    const auto add_all = [](auto& own, const auto& more) {
      for (size_t i = 0; i < own.size(); ++i) own[i] += more[i];
    };
    const auto add_members = [&](auto... lists) { (add_all(this->*lists, other.*lists), ...); };
    all += other.all;
    add_members(&Tally::by_op, &Tally::by_dialect, &Tally::by_dtype, &Tally::by_path, &Tally::by_rule, &Tally::by_mask,
                &Tally::by_size, &Tally::by_trait, &Tally::reach);
    for (size_t i = 0; i < kDialectCount; ++i) add_all(by_dialect_and_dtype[i], other.by_dialect_and_dtype[i]);
    for (const auto& [reason, count] : other.unsupported_by_reason) unsupported_by_reason[reason] += count;
    for (const auto& [reason, count] : other.not_judged_by_reason) not_judged_by_reason[reason] += count;
    return *this;
  }

  // `reason` is why the case is unsupported or not judged.
  void add(const Record& record, Standing standing, const std::string& reason = {}) {
    for (Counts* counts :
         {&all, &by_op.at(ordinal(record.op)), &by_dialect.at(ordinal(record.dialect)),
          &by_dtype.at(ordinal(record.dtype)), &by_dialect_and_dtype[ordinal(record.dialect)][ordinal(record.dtype)]}) {
      counts->add(record, standing);
    }
    if (record.validity == Validity::kValid) reach[ordinal(record.op)].add(record);
    if (standing == Standing::kUnsupported || standing == Standing::kNotJudged) {
      ++(standing == Standing::kUnsupported ? unsupported_by_reason : not_judged_by_reason)[reason];
      return;
    }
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
