#include "svg.hpp"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "text.hpp"

namespace gabbro::cli {
namespace {

std::string number(double value) { return text(std::setprecision(7), std::round(10 * value) / 10); }

std::string attribute(const char* name, double value) { return text(' ', name, "=\"", number(value), '"'); }

// XML has no way to write most control characters, bytes that are not UTF-8, U+FFFE or U+FFFF.
std::string escaped(const std::string& words) {
  using Json = nlohmann::json;
  const std::string utf8 = Json::parse(Json(words).dump(-1, ' ', false, Json::error_handler_t::replace));
  std::string markup = printable(utf8);
  const std::array<std::pair<std::string, std::string>, 5> changes{
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\xef\xbf\xbe", replacement}, {"\xef\xbf\xbf", replacement}}};
  for (const auto& [from, to] : changes) {
    for (std::size_t at = markup.find(from); at != std::string::npos; at = markup.find(from, at + to.size())) {
      markup.replace(at, from.size(), to);
    }
  }
  return markup;
}

}  // namespace

Svg::Svg(double width, double height, const std::string& title)
    : markup_(text(R"(<svg xmlns="http://www.w3.org/2000/svg")", attribute("width", width), attribute("height", height),
                   R"( viewBox="0 0 )", coordinates({width, height}),
                   R"(" role="img" font-family="sans-serif" font-size="12" fill="#222">)", "\n<title>", escaped(title),
                   "</title>\n")) {
  box({0, 0}, {width, height}, R"(fill="white")");
}

std::string Svg::coordinates(Point point) { return number(point.x) + ' ' + number(point.y); }

void Svg::path(const std::string& steps, const std::string& style) {
  if (!steps.empty()) markup_ += text(R"(<path fill="none" )", style, R"( d=")", steps, "\"/>\n");
}

void Svg::line(Point from, Point to, const std::string& style) {
  path('M' + coordinates(from) + 'L' + coordinates(to), style);
}

void Svg::box(Point corner, Point size, const std::string& style) {
  markup_ += text("<rect", attribute("x", corner.x), attribute("y", corner.y), attribute("width", size.x),
                  attribute("height", size.y), ' ', style, "/>\n");
}

void Svg::dot(Point centre, const std::string& style) {
  markup_ += text("<circle", attribute("cx", centre.x), attribute("cy", centre.y), R"( r="4" )", style, "/>\n");
}

void Svg::words(Point at, const std::string& words, Anchor anchor, const std::string& style) {
  constexpr std::array anchors{"", R"( text-anchor="middle")", R"( text-anchor="end")"};
  markup_ += text("<text", attribute("x", at.x), attribute("y", at.y), anchors.at(static_cast<std::size_t>(anchor)),
                  style.empty() ? "" : " ", style, '>', escaped(words), "</text>\n");
}

}  // namespace gabbro::cli
