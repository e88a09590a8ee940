// How the lines of a table part into cells, and which cells hold its numbers. What cannot be read is a LineFault.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scalar.hpp"

namespace gabbro::impl {

// Replaces `cells` with the line's, trimmed and unquoted, but for the empty ones at its end. A blank as the separator
// stands for any run of blanks and tabs.
void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells);

struct CellValue {
  Complex<double> value{};
  bool complex = false;
};

// Nothing if the cell holds no number. A comma between digits is a decimal mark.
std::optional<CellValue> cell_value(std::string_view cell);

enum class Column : u8 { number, label, empty };

struct TableLayout {
  char separator = ',';
  std::vector<Column> columns;
};

// Nothing if the line is no row of numbers. `header` is the line before it, and `declared` the separator or 0.
std::optional<TableLayout> layout_of(std::string_view line, std::string_view header, char declared);

// Throws if a line that comes before the first row looks like a damaged row, rather than a title or a header.
void check_is_heading(std::string_view line, const TableLayout& layout, bool first, bool last);

// The separator to split a line by, for a message.
char likely_separator(std::string_view line);

}  // namespace gabbro::impl
