#include "harness/report/forms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <span>

#include "harness/execute/answer.h"
#include "harness/report/finding_text.h"

namespace slicecheck {
namespace {

// A lone row may wrap, so it can be longer than the rows of a plane.
constexpr int64_t kMostInLoneRow = 40, kMostColumns = 10, kMostRows = 8, kMostPlanes = 4;
constexpr size_t kMostCells = 160;  // of several planes
constexpr int64_t kGap = -1;        // stands for positions that are left out

struct Cell {
  std::string_view style;  // a class of html_report.css
  std::string label;
};

struct Grid {
  std::string title;
  Ints shape;
  int64_t focus = 0;  // the element that must be shown, row-major
  std::function<Cell(int64_t number)> cell = [](int64_t) { return Cell{}; };
  std::string note;
};

// All the positions if they fit, and otherwise the two ends and those around the focus.
Ints window(int64_t size, int64_t focus, int64_t most) {
  const int64_t length = size <= most ? size : std::max<int64_t>(most - 4, 2);
  int64_t from = std::clamp<int64_t>(focus - length / 2, 0, size - length), to = from + length;
  if (from <= 2) from = 0;
  if (to >= size - 2) to = size;
  Ints shown = from > 0 ? Ints{0, kGap} : Ints{};
  for (int64_t at = from; at < to; ++at) shown.push_back(at);
  if (to < size) shown.insert(shown.end(), {kGap, size - 1});
  return shown;
}

std::string plane_caption(std::span<const int64_t> outer, int64_t plane) {
  Ints index(outer.size());
  for (size_t axis = outer.size(); axis-- > 0; plane /= outer[axis]) index[axis] = plane % outer[axis];
  return outer.empty() ? "" : fmt::format("<small>[{}, :, :]</small>", fmt::join(index, ", "));
}

// The last two axes make a plane. `widest` becomes the length of the longest number in or above a cell.
std::string planes_html(const Grid& grid, size_t& widest) {
  const size_t rank = grid.shape.size();
  const auto outer = std::span(grid.shape).first(rank > 2 ? rank - 2 : 0);
  const int64_t columns = rank > 0 ? grid.shape.back() : 1, rows = rank > 1 ? grid.shape[rank - 2] : 1;
  const int64_t planes = element_count(outer);
  const bool lone = planes * rows == 1;
  const Ints shown_columns = window(columns, grid.focus % columns, lone ? kMostInLoneRow : kMostColumns);
  const auto row_html = [&](int64_t first, bool numbered) {
    std::string html;
    for (const int64_t column : shown_columns) {
      const Cell cell = column == kGap ? Cell{"gap", "…"} : grid.cell(first + column);
      const std::string place = numbered && column != kGap ? std::to_string(column) : "";
      if (column != kGap) widest = std::max({widest, cell.label.size(), place.size()});
      html += fmt::format(R"(<i class="{}"{}>{}</i>)", cell.style,
                          place.empty() ? "" : fmt::format(R"( data-at="{}")", place), cell.label);
    }
    return html;
  };
  if (lone) return fmt::format(R"(<div class="lone">{}</div>)", row_html(0, rank > 0));

  const int64_t focus_plane = grid.focus / columns / rows;
  const Ints shown_rows = window(rows, grid.focus / columns % rows, kMostRows);
  Ints shown_planes = window(planes, focus_plane, kMostPlanes);
  if (shown_planes.size() * shown_rows.size() * shown_columns.size() > kMostCells) shown_planes = {focus_plane};
  std::string html;
  for (const int64_t plane : shown_planes) {
    if (plane == kGap) {
      html += R"(<div class="more">…</div>)";
      continue;
    }
    html +=
        fmt::format(R"(<div class="plane" style="--columns:{}">{})", shown_columns.size(), plane_caption(outer, plane));
    for (const int64_t row : shown_rows) {
      html += row == kGap ? R"(<b class="rows">⋮</b>)"
                          : fmt::format("<b>{}</b>{}", row, row_html((plane * rows + row) * columns, row == 0));
    }
    html += "</div>";
  }
  return html;
}

std::string figure_html(const Grid& grid) {
  // A backend's wrong shape may be anything.
  double elements = 1;
  for (const int64_t dim : grid.shape) elements *= static_cast<double>(dim);
  const bool absurd = std::ranges::any_of(grid.shape, [](int64_t dim) { return dim < 0; }) || elements > 0x1p62;
  size_t widest = 2;
  const std::string body = absurd ? R"(<div class="none">no tensor has this shape</div>)"
                           : std::ranges::count(grid.shape, 0) > 0 ? R"(<div class="none">no elements</div>)"
                                                                   : planes_html(grid, widest);
  return fmt::format(
      R"(<figure style="--digits:{}"><figcaption>{} <code>{}</code>{}</figcaption><div class="planes">{}</div></figure>)",
      widest, grid.title, grid.shape, grid.note.empty() ? "" : " <span>" + grid.note + "</span>", body);
}

// Whether the selection takes the input's element of this number.
bool is_taken(const Selection& selection, const Ints& shape, int64_t number) {
  size_t axis = shape.size();
  for (auto cut = selection.rbegin(); cut != selection.rend(); ++cut) {
    if (cut->kind == Cut::Kind::kNewAxis) continue;
    const int64_t distance = number % shape[--axis] - cut->start, step = cut->count > 1 ? cut->step : 1;
    if (distance % step != 0 || distance / step < 0 || distance / step >= cut->count) return false;
    number /= shape[axis];
  }
  return true;
}

// Marks the wrong elements, and dims those past the last that the outcome has room for.
void mark_wrong(Grid& grid, const WrongElements& wrong) {
  if (wrong.runs.empty()) return;
  int64_t listed = 0;
  for (const auto& [from, to] : wrong.runs) listed += to - from;
  const int64_t known_below = listed < wrong.count ? wrong.runs.back().second : INT64_MAX;
  grid.focus = wrong.runs.front().first;
  grid.note = fmt::format("{} wrong", grouped(wrong.count));
  if (listed < wrong.count) grid.note += fmt::format(", the first {} of them marked", grouped(listed));
  grid.cell = [&wrong, known_below, plain = grid.cell](int64_t number) {
    const auto holds = [&](const auto& run) { return run.first <= number && number < run.second; };
    const std::string label = plain(number).label;
    if (std::ranges::any_of(wrong.runs, holds)) return Cell{"wrong", label.empty() ? "×" : label};
    return Cell{number < known_below ? "right" : "unknown", label};
  };
}

// Each cell has the number of the element that belongs there, by the same map as the verdict.
std::string map_html(Case c, const Ruling& ruling, const Outcome& outcome, Grid input) {
  c.call = without_views(c.call);
  const Answer answer(c, ruling, true);
  const auto source = [&](int64_t number) {
    return answer.sources ? position_of(*answer.sources, number) : answer.listed_sources->at(number);
  };
  const bool has_sources = answer.sources || answer.listed_sources;
  Grid output = answer.in_place ? input : Grid{outcome.wrong.count > 0 ? "output" : "due output", answer.shape};
  if (has_sources || answer.constant) {
    output.cell = [&](int64_t number) {
      if (!has_sources) return Cell{"taken", ""};
      const bool stays = source(number) == reference::kZero || (answer.in_place && source(number) == number);
      return Cell{stays ? "" : "taken", source_label(answer.inputs, source(number))};
    };
  }
  mark_wrong(output, outcome.wrong);
  std::string html;
  if (has_value(c.call.op) && !c.call.value.index) {
    const auto cell = [&](int64_t number) {
      return Cell{"taken", source_label(answer.inputs, answer.inputs.tensor_elements + number)};
    };
    html = figure_html({.title = "value", .shape = c.call.value.shape, .cell = cell});
  } else if (!answer.in_place) {
    if (has_sources && element_count(output.shape) > 0) input.focus = std::max<int64_t>(source(output.focus), 0);
    input.cell = [&](int64_t number) {
      const bool taken = answer.listed_sources ? std::ranges::count(*answer.listed_sources, number) > 0
                                               : answer.sources && is_taken(ruling.selection, c.call.shape, number);
      return Cell{taken ? "taken" : "", std::to_string(number)};
    };
    html = figure_html(input);
  }
  html += figure_html(output);
  if (outcome.wrong_shape) {
    html += figure_html({.title = "it gave",
                         .shape = *outcome.wrong_shape,
                         .cell = [](int64_t) { return Cell{"misshapen"}; },
                         .note = "the wrong shape"});
  }
  return html;
}

}  // namespace

std::string html_grid(const Finding& finding) {
  const Case& c = finding.witness;
  const Ruling ruling = reference::resolve(c.call);
  Grid tensor{fmt::format("{}{}", is_in_place(c.call.op) ? "target" : "input", c.call.view ? ", a view," : ""),
              c.call.shape};
  const Validity validity = validity_of(c, ruling);
  if (validity != Validity::kValid) {
    tensor.note = validity == Validity::kInvalid ? "the call must be rejected" : "the answer is left open";
    return figure_html(tensor);
  }
  if (const std::optional<SparsePart> part = sparse_part(c, ruling); part && part->is_slice_of_target) {
    tensor.note = "too large to mark";
    return figure_html(tensor);
  }
  return map_html(c, ruling, finding.outcome, tensor);
}

}  // namespace slicecheck
