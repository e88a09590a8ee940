#include "plot_convergence.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "solve_words.hpp"
#include "svg.hpp"

namespace gabbro::cli {
namespace {

constexpr double width = 760;
constexpr Point corner{76, 64};
constexpr Point extent{654, 330};
constexpr double legend_top = corner.y + extent.y + 62;
constexpr double legend_step = 19;
constexpr std::size_t most_in_legend = 10;

// Told apart with any colour vision.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
constexpr const char* tolerance_style = R"(stroke="#555" stroke-dasharray="6 4")";
constexpr const char* final_style = R"(fill="none" stroke="black" stroke-width="1.5")";

std::string curve_style(std::size_t attempt) {
  return text(R"(stroke=")", colours.at(attempt % colours.size()),
              R"(" stroke-width="2" stroke-linejoin="round" stroke-linecap="round")");
}

// 1, 2 or 5 times a power of ten, which cuts the span into at most 8 parts.
Index tick_step(Index span) {
  for (Index power = 1;; power *= 10) {
    for (const Index digit : {1, 2, 5}) {
      if (8 * digit * power >= span) return digit * power;
    }
  }
}

// The residual's axis is logarithmic. A residual of 0 lies on its lowest line, which then says so.
class Axes {
 public:
  Axes(const SolveResult& result, double final_residual, double tolerance)
      : last_(std::max<Index>(std::ssize(result.history) - 1, 1)) {
    double least = 1;
    double most = 1;
    const auto cover = [&](double residual) {
      has_zero_ = has_zero_ || residual == 0;
      if (residual <= 0 || !std::isfinite(residual)) return;
      least = std::min(least, residual);
      most = std::max(most, residual);
    };
    for (const double residual : result.history) cover(residual);
    for (const Attempt& attempt : result.attempts) cover(attempt.residual);
    cover(final_residual);
    if (tolerance > 0) cover(tolerance);
    const double low = std::log10(least);
    const double high = std::log10(most);
    step_ = static_cast<double>(tick_step(static_cast<Index>(high - low)));
    top_ = step_ * std::ceil(high / step_);
    bottom_ = std::min(step_ * (std::ceil(low / step_) - (has_zero_ ? 2 : 1)), top_ - step_);
  }

  [[nodiscard]] Point at(Index iteration, double residual) const {
    return {x_of(iteration), y_of(residual == 0 ? bottom_ : std::log10(residual))};
  }

  void draw(Svg& svg, const std::string& steps_name) const {
    constexpr const char* grid = R"(stroke="#e4e4e4")";
    const double floor = corner.y + extent.y;
    for (auto power = static_cast<Index>(bottom_); power <= static_cast<Index>(top_);
         power += static_cast<Index>(step_)) {
      const double y = y_of(static_cast<double>(power));
      svg.line({corner.x, y}, {corner.x + extent.x, y}, grid);
      const std::string value = power == 0 ? "1" : text("1e", power);
      svg.words({corner.x - 8, y + 4}, has_zero_ && power == static_cast<Index>(bottom_) ? "0" : value, Anchor::end);
    }
    for (Index iteration = 0; iteration <= last_; iteration += tick_step(last_)) {
      svg.line({x_of(iteration), corner.y}, {x_of(iteration), floor}, grid);
      svg.words({x_of(iteration), floor + 18}, text(iteration), Anchor::middle);
    }
    svg.box(corner, extent, R"(fill="none" stroke="#888")");
    svg.words({corner.x + extent.x / 2, floor + 38}, steps_name, Anchor::middle);
    svg.words({-(corner.y + extent.y / 2), 20}, "relative residual", Anchor::middle,
              R"svg(transform="rotate(-90)")svg");
  }

 private:
  [[nodiscard]] double x_of(Index iteration) const {
    return corner.x + extent.x * static_cast<double>(iteration) / static_cast<double>(last_);
  }
  [[nodiscard]] double y_of(double power) const { return corner.y + extent.y * (top_ - power) / (top_ - bottom_); }

  Index last_;
  bool has_zero_ = false;
  double step_ = 1;  // These three are powers of ten.
  double top_ = 0;
  double bottom_ = -1;
};

// From first to last, both included. Of each pixel's iterations only the least and the largest residual are drawn, so
// no spike is lost. One that is not finite breaks the curve.
std::string curve(const Axes& axes, const std::vector<double>& history, Index first, Index last) {
  const Index per_pixel = std::ssize(history) / static_cast<Index>(extent.x) + 1;
  std::string steps;
  Index drawn = -1;
  bool joined = false;
  const auto draw = [&](Index k) {
    if (k == drawn) return;
    drawn = k;
    const bool finite = std::isfinite(history[k]);
    if (finite)
      steps += joined ? 'L' + Svg::coordinates(axes.at(k, history[k]))
                      : 'M' + Svg::coordinates(axes.at(k, history[k])) + "h0";
    joined = finite;
  };
  draw(first);
  for (Index start = first + 1; start < last; start += per_pixel) {
    const auto [least, most] =
        std::minmax_element(history.begin() + start, history.begin() + std::min(start + per_pixel, last));
    draw(std::min(least, most) - history.begin());
    draw(std::max(least, most) - history.begin());
  }
  draw(last);
  return steps;
}

// An attempt without iterations has no entry of its own in the history, and overwrites that of the attempt before.
void draw_attempts(Svg& svg, const Axes& axes, const SolveResult& result) {
  const std::vector<Attempt>& attempts = result.attempts;
  std::vector<double> history = result.history;
  const Index end = std::ssize(history) - 1;
  Index first = 0;
  for (std::size_t k = 0; k < attempts.size() && end >= 0; ++k) {
    const bool is_last = k + 1 == attempts.size();
    const Index last = is_last ? end : std::min(end, first + attempts[k].iterations);
    const double before = history[first];
    const bool overwritten = !is_last && attempts[k + 1].iterations == 0;
    history[last] = overwritten ? attempts[k].residual : result.history[last];
    const bool finite = std::isfinite(history[last]);
    if (first == last && k > 0 && finite && std::isfinite(before)) {
      svg.line(axes.at(last, before), axes.at(last, history[last]), curve_style(k));
    }
    svg.path(curve(axes, history, first, last), curve_style(k));
    // It shows an attempt that is too short for a curve.
    if (k < most_in_legend && finite) {
      svg.dot(axes.at(last, history[last]), text(R"(fill=")", colours.at(k % colours.size()), '"'));
    }
    first = last;
  }
}

struct Key {
  std::string style;
  std::string words;
  bool dot = false;
};

std::vector<Key> legend_of(const SolveResult& result, const Report& all, double tolerance) {
  std::vector<Key> keys;
  for (std::size_t k = 0; k < std::min(result.attempts.size(), most_in_legend); ++k) {
    const Attempt& attempt = result.attempts[k];
    keys.push_back({curve_style(k), text(method_words(attempt), ": ", outcome_words(attempt))});
  }
  if (result.attempts.size() > keys.size()) {
    keys.push_back({"", text("and ", result.attempts.size() - keys.size(), " more attempts")});
  }
  if (std::isfinite(all.residual)) keys.push_back({final_style, text("true residual of x: ", all.residual), true});
  if (tolerance > 0) {
    keys.push_back(
        {tolerance_style, text("tolerance: ", tolerance,
                               result.rows == result.cols
                                   ? ""
                                   : text(", or as much for the normal residual, which is ", all.normal_residual))});
  }
  return keys;
}

}  // namespace

std::string convergence_picture(const SolveCommand& command, const SolveResult& result) {
  const Report all = overall(result.columns);
  const double tolerance = command.solver.tolerance;
  const std::vector<Key> keys = legend_of(result, all, tolerance);
  Svg svg(width, legend_top + legend_step * static_cast<double>(keys.size()), "Convergence for " + result.matrix);
  svg.words({corner.x, 26}, shortened(result.matrix, 70), Anchor::start, R"(font-size="15" font-weight="bold")");
  svg.words({corner.x, 46}, text(result.rows, " x ", result.cols, " on ", result.device.id, ": ",
                                 outcome_words(all, result.attempts.size())));

  const Axes axes(result, all.residual, tolerance);
  const bool refines = std::ranges::all_of(result.attempts, factors, &Attempt::method);
  axes.draw(svg, text(refines ? "step of refinement" : "iteration",
                      result.columns.size() > 1 ? text(", through all ", result.columns.size(), " columns of b") : ""));
  if (tolerance > 0) {
    const Point start = axes.at(0, tolerance);
    svg.line(start, {start.x + extent.x, start.y}, tolerance_style);
  }
  draw_attempts(svg, axes, result);
  if (std::isfinite(all.residual)) {
    svg.dot(axes.at(std::max<Index>(std::ssize(result.history) - 1, 0), all.residual), final_style);
  }

  double y = legend_top;
  for (const Key& key : keys) {
    key.dot ? svg.dot({corner.x + 12, y - 4}, key.style)
            : svg.line({corner.x, y - 4}, {corner.x + 24, y - 4}, key.style);
    svg.words({corner.x + 32, y}, key.words);
    y += legend_step;
  }
  return svg.finished();
}

}  // namespace gabbro::cli
