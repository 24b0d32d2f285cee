#include "harness/tools/bench/timings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "harness/base/text.h"
#include "harness/report/markup.h"

namespace slicecheck {
namespace {

constexpr int kWidth = 760, kLeft = 170, kRight = 730, kLine = 17;

std::string label(double x, int y, std::string_view anchor, const std::string& text) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{}\" text-anchor=\"{}\">{}</text>\n", x, y + 4, anchor,
                     escaped(printable(text)));
}

std::string line(double x1, int y1, double x2, int y2, std::string_view colour) {
  return fmt::format("<path d=\"M{:.1f} {}L{:.1f} {}\" stroke=\"{}\"/>\n", x1, y1, x2, y2, colour);
}

// Backends differ in shape as well as in colour.
std::string mark(size_t backend, double x, int y) {
  constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#555555"};
  constexpr std::array kShapes{"m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "m-4-4h8v8h-8", "m0-5 5 9h-10",
                               "m0-6 5 6-5 6-5-6"};
  return fmt::format("<path d=\"M{:.1f} {}{}z\" fill=\"{}\"/>\n", x, y, kShapes.at(backend % kShapes.size()),
                     kColours.at(backend % kColours.size()));
}

// Ratios lie on a scale of powers of 2, which always has 1.
struct Scale {
  int least = 0, most = 1;

  explicit Scale(const Timings& timings) {
    for (const WorkloadTimings& workload : timings.workloads) {
      for (size_t backend = 0; backend < timings.backends.size(); ++backend) {
        const double power = std::log2(workload.ratio(backend).value_or(1));
        least = std::min(least, static_cast<int>(std::floor(power)));
        most = std::max(most, static_cast<int>(std::ceil(power)));
      }
    }
  }
  double x(double power) const { return kLeft + (kRight - kLeft) * (power - least) / (most - least); }
};

}  // namespace

std::string bench_chart(const Timings& timings) {
  int y = kLine;
  std::string body = label(kLeft, y, "start",
                           fmt::format("Time over that of memcpy, or of memset for a fill, on {}. Less is better.",
                                       counted(timings.threads, "thread")));
  for (size_t backend = 0; backend < timings.backends.size(); ++backend) {
    const double x = kLeft + 190.0 * static_cast<double>(backend % 3);
    if (backend % 3 == 0) y += kLine + 4;
    const auto& [name, version] = timings.backends[backend];
    body += mark(backend, x + 5, y) + label(x + 16, y, "start", fmt::format("{} {}", name, version));
  }

  const Scale scale(timings);
  const int top = y + kLine, bottom = top + kLine * static_cast<int>(timings.workloads.size() + 1);
  for (int power = scale.least; power <= scale.most; ++power) {
    body += line(scale.x(power), top, scale.x(power), bottom, power == 0 ? "#666" : "#ddd") +
            label(scale.x(power), bottom + 10, "middle", fmt::format("{:g}", std::exp2(power)));
  }
  y = top;
  for (const WorkloadTimings& workload : timings.workloads) {
    y += kLine;
    body += label(kLeft - 10, y, "end", workload.id) + line(kLeft, y, kRight, y, "#eee");
    for (size_t backend = timings.backends.size(); backend-- > 0;) {
      if (const std::optional<double> ratio = workload.ratio(backend))
        body += mark(backend, scale.x(std::log2(*ratio)), y);
    }
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{2}</svg>\n",
      kWidth, bottom + kLine + 10, body);
}

}  // namespace slicecheck
