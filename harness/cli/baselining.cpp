#include "harness/cli/baselining.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "harness/cases/input_error.h"
#include "harness/report/files.h"
#include "harness/report/finding_text.h"
#include "harness/run/interrupt.h"

namespace slicecheck {

Baselining::Baselining(const Options& options) : options_(options) {
  if (!options.baseline) return;
  const std::string& path = *options.baseline;
  for (const std::string& report : options.reports) require_apart(report, std::span(&path, 1), "--report");
  if (options.update_baseline) require_writable(path, "--baseline");
  if (std::filesystem::exists(path)) {
    baseline_ = read_baseline(path);
  } else if (!options.update_baseline) {
    throw InputError(fmt::format("--baseline: there is no file {}; --update-baseline writes one", path));
  }
}

void Baselining::apply(std::vector<Subject>& subjects, const Job& job) {
  const auto portable = [](const Subject& subject) { return portable_name(subject.spec.name); };
  for (size_t i = 0; i < subjects.size(); ++i) {
    Subject& subject = subjects[i];
    const bool is_unique = std::ranges::count(subjects, portable(subject), portable) == 1;
    subject.gate = &gates_.emplace_back(baseline_, is_unique ? portable(subject) : subject.spec.name, subject.spec,
                                        subject.info, *job[i]);
    subject.spec = subject.gate->spec();
  }
  if (!baseline_.empty() && std::ranges::all_of(gates_, &Gate::is_empty)) {
    fmt::print(stderr, "slicecheck: no waiver in {} is for a backend of this run; its first is for {}\n",
               *options_.baseline, printable(baseline_.front().backend));
  }
}

std::string Baselining::update(const Results& results) {
  set_deadline(Clock::time_point::max());
  fmt::print(stderr, "slicecheck: updating {}\n", *options_.baseline);
  DeckSpec deck = results.deck;
  deck.kind = DeckSpec::Kind::kRandom;
  std::string text;
  auto backend = results.backends.begin();
  for (Gate& gate : gates_) {
    for (const std::string& change : gate.update(backend->findings, deck, backend->limits))
      text += printable(change) + "\n";
    ++backend;
  }
  if (interrupt_count() > 0) return fmt::format("interrupted, so {} is as it was\n", *options_.baseline);
  const bool changes = !text.empty() || !std::filesystem::exists(*options_.baseline);
  if (changes) write_whole(*options_.baseline, baseline_text(baseline_));
  return fmt::format("{}{} {} {} waiver{}\n", text, *options_.baseline, changes ? "now has" : "is unchanged, with",
                     baseline_.size(), baseline_.size() == 1 ? "" : "s");
}

}  // namespace slicecheck
