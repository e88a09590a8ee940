#include "plot_pattern.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <gabbro/inspect.hpp>

#include "svg.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

constexpr int shades = 5;

Index divided_up(Index a, Index b) { return (a + b - 1) / b; }

// The matrix in blocks of one size, each with a shade.
class Cells {
 public:
  // Blocks are square, unless a narrow side would be left with few cells. Across, a cell may be `slimness` times finer.
  Cells(const Input& input, Index most_cells, Index slimness) {
    const Index longest = std::max({input.rows(), input.cols(), Index{1}});
    const auto block = [&](Index length, Index cells) {
      return std::max<Index>(1, std::min(divided_up(longest, cells), divided_up(length, cells / 4)));
    };
    block_rows_ = block(input.rows(), most_cells);
    block_cols_ = block(input.cols(), most_cells * slimness);
    counts_ = count_blocks(input, block_rows_, block_cols_);
    for (const Index count : counts_.counts) fullest_ = std::max(fullest_, count);
  }

  [[nodiscard]] Index rows() const { return counts_.rows; }
  [[nodiscard]] Index cols() const { return counts_.cols; }
  [[nodiscard]] Index fullest() const { return fullest_; }
  [[nodiscard]] bool are_entries() const { return block_rows_ == 1 && block_cols_ == 1; }
  [[nodiscard]] std::string block() const { return text(block_rows_, " x ", block_cols_); }

  // 0 for an empty block. The rest go by the logarithm, so that a lone entry shows beside a full block.
  [[nodiscard]] int shade(Index i, Index j) const {
    const Index count = counts_(i, j);
    if (count == 0) return 0;
    if (count == fullest_) return shades;
    return 1 +
           static_cast<int>(shades * std::log(static_cast<double>(count)) / std::log(static_cast<double>(fullest_)));
  }

 private:
  Index block_rows_ = 1;
  Index block_cols_ = 1;
  BlockCounts counts_;
  Index fullest_ = 0;
};

// A stroke for each run of cells with this shade.
std::string runs_of(const Cells& cells, int shade) {
  std::string steps;
  for (Index i = 0; i < cells.rows(); ++i) {
    Index pen = -1;
    for (Index j = 0; j < cells.cols(); ++j) {
      if (cells.shade(i, j) != shade) continue;
      const Index start = j;
      while (j < cells.cols() && cells.shade(i, j) == shade) ++j;
      steps += pen < 0 ? text('M', start, ' ', i, ".5") : text('m', start - pen, " 0");
      steps += text('h', j - start);
      pen = j;
    }
  }
  return steps;
}

}  // namespace

std::string pattern_in_characters(const Input& input) {
  // A character is about twice as tall as it is wide.
  constexpr Index most_lines = 24;
  constexpr std::string_view marks = " .:+*#";
  const Cells cells(input, most_lines, 2);
  if (cells.rows() == 0 || cells.cols() == 0) return "";
  const std::size_t repeats = cells.are_entries() && cells.cols() <= most_lines ? 2 : 1;
  const std::string edge = '+' + std::string(repeats * cells.cols(), '-') + "+\n";
  std::string lines = edge;
  for (Index i = 0; i < cells.rows(); ++i) {
    lines += '|';
    for (Index j = 0; j < cells.cols(); ++j) lines.append(repeats, marks.at(cells.shade(i, j)));
    lines += "|\n";
  }
  if (cells.are_entries() || cells.fullest() == 0) return lines + edge;
  return text(lines, edge, "A character is a block of ", cells.block(),
              cells.fullest() > 1 ? text("; . : + * # go from 1 entry to ", cells.fullest()) : "", ".\n");
}

std::string pattern_picture(const Input& input) {
  constexpr Index most_cells = 200;
  constexpr double side = 600;
  constexpr Point corner{92, 84};
  constexpr std::array<const char*, shades> colours{"#9ecae1", "#6baed6", "#3182bd", "#08519c", "#08264f"};
  const Cells cells(input, most_cells, 1);
  const auto rows = static_cast<double>(std::max<Index>(cells.rows(), 1));
  const auto cols = static_cast<double>(std::max<Index>(cells.cols(), 1));
  const double pixels = std::min(std::floor(side / std::max(rows, cols)), 40.0);
  const Point cell{std::max(pixels, std::floor(60 / cols)), std::max(pixels, std::floor(40 / rows))};
  const Point extent{cell.x * cols, cell.y * rows};

  Svg svg(corner.x + side + 40, corner.y + extent.y + 56, "The entries of " + input.name());
  svg.words({corner.x, 26}, shortened(input.name(), 64), Anchor::start, R"(font-size="15" font-weight="bold")");
  svg.words({corner.x, 46}, text(input.rows(), " x ", input.cols(), ", ", counted(input.nnz(), "entry", "entries")));
  const std::string placed = text(R"( shape-rendering="crispEdges" transform="translate()", Svg::coordinates(corner),
                                  ") scale(", Svg::coordinates(cell), ")\"");
  for (int shade = 1; shade <= shades; ++shade) {
    svg.path(runs_of(cells, shade), text(R"(stroke=")", colours.at(shade - 1), '"', placed));
  }
  svg.box({corner.x - 0.5, corner.y - 0.5}, {extent.x + 1, extent.y + 1}, R"(fill="none" stroke="#888")");
  if (input.rows() > 0) svg.words({corner.x - 8, corner.y + 10}, "1", Anchor::end);
  if (input.rows() > 1) svg.words({corner.x - 8, corner.y + extent.y}, text(input.rows()), Anchor::end);
  if (input.cols() > 0) svg.words({corner.x, corner.y - 8}, "1");
  if (input.cols() > 1) svg.words({corner.x + extent.x, corner.y - 8}, text(input.cols()), Anchor::end);

  const double y = corner.y + extent.y + 32;
  if (!cells.are_entries()) svg.words({corner.x, y}, text("A cell is a block of ", cells.block(), '.'));
  if (cells.fullest() > 1) {
    const double start = corner.x + 390;
    svg.words({start - 8, y}, "1 entry", Anchor::end);
    for (int k = 0; k < shades; ++k) svg.box({start + 24 * k, y - 11}, {24, 13}, text(R"(fill=")", colours.at(k), '"'));
    svg.words({start + 24 * shades + 8, y}, text(cells.fullest()));
  }
  return svg.finished();
}

}  // namespace gabbro::cli
