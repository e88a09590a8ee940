// Putting a picture together.
#pragma once

#include <string>

namespace gabbro::cli {

struct Point {
  double x = 0;
  double y = 0;
};

enum class Anchor { start, middle, end };

// Lengths are pixels, from the top left. Any bytes may be given as words: they stay text.
class Svg {
 public:
  Svg(double width, double height, const std::string& title);

  // `style` is attributes, such as stroke="red".
  void path(const std::string& steps, const std::string& style);
  void line(Point from, Point to, const std::string& style);
  void box(Point corner, Point size, const std::string& style);
  void dot(Point centre, const std::string& style);
  void words(Point at, const std::string& words, Anchor anchor = Anchor::start, const std::string& style = "");

  [[nodiscard]] std::string finished() const { return markup_ + "</svg>\n"; }

  // For the steps of a path.
  static std::string coordinates(Point point);

 private:
  std::string markup_;
};

}  // namespace gabbro::cli
