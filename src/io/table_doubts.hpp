// Tables that can be read in two ways. Their first rows, or what the caller expects, tell which is meant.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/table_layout.hpp"

namespace gabbro::impl {

struct NumberedLine {
  Index number;
  std::string text;
};

struct TableReading {
  TableLayout layout;
  bool starts_with_header = false;  // The first of the rows only numbers the columns.
  std::string doubt{};              // How else the table could be meant.
};

// `layout` is that of the first row alone, and `header` the line before it.
TableReading choose_reading(std::span<const NumberedLine> rows, const TableLayout& layout, std::string_view header,
                            bool separator_declared, bool expect_vector);

}  // namespace gabbro::impl
