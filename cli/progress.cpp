#include "progress.hpp"

#include <algorithm>
#include <cmath>
#include <system_error>

#include "interrupt.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

constexpr std::chrono::milliseconds first_delay{300};
constexpr std::chrono::milliseconds interval{100};

// Where the fraction is unknown, a mark swings to and fro.
std::string bar(double fraction, Index frame) {
  constexpr Index width = 20;
  std::string cells(width, ' ');
  if (std::isnan(fraction)) {
    constexpr Index travel = width - 3;
    return '[' + cells.replace(travel - std::abs(frame % (2 * travel) - travel), 3, "<=>") + ']';
  }
  fraction = std::clamp(fraction, 0.0, 1.0);
  std::fill_n(cells.begin(), static_cast<Index>(fraction * width), '=');
  return text('[', cells, "] ", std::setw(3), static_cast<int>(100 * fraction), '%');
}

}  // namespace

Activity::Activity(const std::string& label) : label_(printable(label)) {
  if (label.empty() || !is_terminal(Stream::error)) return;
  try {
    drawer_ = std::thread([this] { keep_drawing(); });
  } catch (const std::system_error&) {
    label_.clear();  // The work needs no bar.
  }
}

Activity::~Activity() {
  if (!drawer_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    over_ = true;
  }
  ended_.notify_one();
  drawer_.join();
  erase_status();
}

std::function<Verdict(const Progress&)> Activity::monitor(double tolerance) {
  defer_interrupt();
  return [this, tolerance](const Progress& now) {
    residual_ = now.residual;
    iteration_ = now.iteration;
    if (tolerance > 0 && tolerance < 1) advance(std::log(now.residual) / std::log(tolerance));
    return interrupted() ? Verdict::cancel : Verdict::proceed;
  };
}

void Activity::keep_drawing() {
  std::unique_lock lock(mutex_);
  for (Index frame = 0; !ended_.wait_for(lock, frame == 0 ? first_delay : interval, [this] { return over_; });
       ++frame) {
    try {
      draw_status(line(frame));
    } catch (const std::bad_alloc&) {
      return;
    }
  }
}

std::string Activity::line(Index frame) const {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start_).count();
  if (interrupted()) return text("Stopping; Ctrl-C again ends at once. ", seconds, " s");
  const std::string state = iteration_ < 0 ? ""
                                           : text(" iteration ", iteration_.load(), ", ", std::scientific,
                                                  std::setprecision(1), residual_.load());
  const std::string figures = text(' ', bar(fraction_, frame), state, ' ', seconds, " s");
  constexpr std::size_t least_label = 12;
  return shortened(label_, std::max(status_width(), figures.size() + least_label) - figures.size()) + figures;
}

}  // namespace gabbro::cli
