// Numbers that Fortran wrote under a format such as (16I5) or (1P,5D16.9).
#pragma once

#include <string_view>
#include <vector>

#include "io/lines.hpp"

namespace gabbro::impl {

struct FortranFormat {
  Index per_line = 1;
  Index width = 0;
  Index decimals = 0;
  Index scale = 0;  // A number with no exponent was multiplied by ten to this power.
};

// Every format on a line of them. Here and below, what cannot be read is a LineFault.
std::vector<FortranFormat> parse_fortran_formats(std::string_view line);

// A list of `count` numbers that starts on the next line. `what` names one of them.
class FortranList {
 public:
  FortranList(Lines& lines, const FortranFormat& format, Index count, const char* what)
      : lines_(&lines), format_(format), count_(count), what_(what) {}

  Index whole_number();
  double number();

 private:
  std::string_view field();
  bool split_by_width(std::string_view line, Index wanted);
  void split(std::string_view line, Index wanted);

  Lines* lines_;
  FortranFormat format_;
  Index count_;
  const char* what_;
  Index done_ = 0;
  std::vector<std::string_view> fields_;
  std::size_t taken_ = 0;
};

}  // namespace gabbro::impl
