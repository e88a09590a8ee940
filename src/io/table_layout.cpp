#include "io/table_layout.hpp"

#include <algorithm>

#include "io/words.hpp"

namespace gabbro::impl {
namespace {

using Cells = std::vector<std::string_view>;

constexpr auto npos = std::string_view::npos;
constexpr std::string_view separators = ";\t, ";  // In order of preference.
constexpr const char* row_or_header = "the line could be a row or a header; if it is no row, start it with #";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view unquoted(std::string_view cell) {
  cell = trimmed(cell);
  return cell.size() >= 2 && cell.front() == '"' && cell.back() == '"' ? trimmed(cell.substr(1, cell.size() - 2))
                                                                       : cell;
}

std::optional<double> real_value(std::string_view word) {
  if (const auto value = as_number(word, "value")) return value;
  const std::size_t comma = word.find(',');
  if (comma == npos || comma + 1 == word.size() || !is_digit(word[comma + 1])) return std::nullopt;
  std::string plain(word);
  plain[comma] = '.';
  return as_number(plain, "value");
}

// pandas names its columns 0, 1, 2 and leaves the corner empty.
bool is_numbered_header(const Cells& cells) {
  if (cells.size() < 2 || !cells[0].empty()) return false;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i - 1)) return false;
  }
  return true;
}

// The rows have names if the header's corner is empty, or is left out above a quoted name as R does.
bool has_labels(std::string_view line, const Cells& cells, std::string_view header, char separator) {
  Cells names;
  split_cells(header, separator, names);
  if (cells.size() < 2 || names.empty() || cells[0].empty()) return false;
  if (names.size() == cells.size()) return names[0].empty();
  return names.size() + 1 == cells.size() && std::ranges::count(line, '"') == 2 && line.starts_with('"');
}

// Empty cells at the end of a row are a margin, unless the header names them.
void check_named_cells(std::string_view line, std::size_t filled, std::string_view header, char separator) {
  Cells names;
  split_cells(header, separator, names);
  if (separator != ' ' && names.size() > filled && std::ranges::count(line, separator) + 1 == std::ssize(names)) {
    throw LineFault{text("column ", filled + 1, " is empty; write 0 for a zero")};
  }
}

bool is_like_a_number(std::string_view cell) {
  constexpr std::string_view missing = " na n/a null none - ? ";
  if (cell.starts_with('#') || missing.find(text(' ', lower_case(cell), ' ')) != npos) return true;
  const bool full_width_digit =
      cell.size() > 2 && cell.starts_with("\xef\xbc") && cell[2] >= '\x8b' && cell[2] <= '\x99';
  if (full_width_digit) return true;
  // Signs and spaces outside ASCII count, but not a title such as "2024 results" or "3 x 3".
  const std::size_t digit = cell.find_first_of("0123456789");
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  if (digit > 4 || std::ranges::any_of(cell.substr(0, digit), is_letter)) return false;
  return cell.find(' ') == npos || std::ranges::none_of(cell, is_letter);
}

}  // namespace

void split_cells(std::string_view line, char separator, Cells& cells) {
  if (separator == ' ') {
    split_at_blanks(line, cells);
    for (std::string_view& cell : cells) cell = unquoted(cell);
  } else {
    cells.clear();
    bool quoted = false;
    std::size_t first = 0;
    for (std::size_t i = 0; i <= line.size(); ++i) {
      if (i < line.size() && line[i] == '"') quoted = !quoted;
      if (i < line.size() && (quoted || line[i] != separator)) continue;
      cells.push_back(unquoted(line.substr(first, i - first)));
      first = i + 1;
    }
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::optional<CellValue> cell_value(std::string_view cell) {
  if (cell.empty()) return std::nullopt;
  if (const auto real = real_value(cell)) return CellValue{.value = make<Complex<double>>(*real)};

  // 1+2j, (1+2j), 1 - 2i or 2j
  if (cell.front() == '(' && cell.back() == ')') cell = cell.substr(1, cell.size() - 2);
  const std::string lower = lower_case(cell);
  if (!lower.ends_with('j') && !lower.ends_with('i')) return std::nullopt;
  const std::string_view parts = std::string_view(lower).substr(0, lower.size() - 1);
  std::size_t sign = parts.find_last_of("+-");
  if (sign != npos && sign > 0 && (parts[sign - 1] == 'e' || parts[sign - 1] == 'd'))
    sign = parts.find_last_of("+-", sign - 1);
  const bool both = sign != npos && sign > 0;
  const auto real = both ? real_value(trimmed(parts.substr(0, sign))) : 0.0;
  const auto imaginary =
      real_value(both ? parts[sign] + std::string(trimmed(parts.substr(sign + 1))) : std::string(parts));
  if (!real || !imaginary) return std::nullopt;
  return CellValue{.value = make<Complex<double>>(*real, *imaginary), .complex = true};
}

std::optional<TableLayout> layout_of(std::string_view line, std::string_view header, char declared) {
  Cells cells;
  for (const char separator : declared != 0 ? std::string_view(&declared, 1) : separators) {
    const bool chosen = declared != 0 || separator == ',' || separator == ' ';
    if (!chosen && trimmed(line).find(separator) == npos) continue;
    split_cells(line, separator, cells);
    if (cells.empty() || is_numbered_header(cells)) return std::nullopt;
    TableLayout layout{.separator = separator, .columns = {}};
    if (has_labels(line, cells, header, separator)) layout.columns.push_back(Column::label);
    for (std::size_t i = layout.columns.size(); i < cells.size(); ++i) {
      // A sheet may have a margin, and tabs may be doubled for alignment.
      const bool unused = cells[i].empty() && (separator == '\t' || i == 0 || layout.columns.back() == Column::empty);
      if (!unused && !cell_value(cells[i])) break;
      layout.columns.push_back(unused ? Column::empty : Column::number);
    }
    if (layout.columns.size() < cells.size()) continue;
    check_named_cells(line, cells.size(), header, separator);
    return layout;
  }
  return std::nullopt;
}

void check_is_heading(std::string_view line, const TableLayout& layout, bool first, bool last) {
  Cells cells;
  const auto is_number = [](std::string_view cell) { return cell_value(cell).has_value(); };
  // In a single column no neighbour gives a damaged value away.
  if (layout.columns.size() == 1) {
    split_cells(line, ' ', cells);
    if (cells.empty() && last) throw LineFault{"column 1 is empty; write 0 for a zero, or remove the line"};
    // "about 1.5" and "1.5 kN" are values, but "Run 7" is a title.
    const bool like_a_value = last && cells.size() <= 2 && line.find_first_of(".,") != npos;
    if ((!first || like_a_value) && std::ranges::any_of(cells, is_number)) throw LineFault{row_or_header};
  }
  split_cells(line, layout.separator, cells);
  const bool labelled = !layout.columns.empty() && layout.columns[0] == Column::label;
  if (cells.empty() || (labelled && is_numbered_header(cells))) return;
  const auto numbers = std::ranges::count_if(cells, is_number);
  const bool as_wide = cells.size() == layout.columns.size();
  const bool title = layout.separator == ' ' && 2 * numbers < std::ssize(cells);
  const bool damaged = (numbers > 0 && as_wide && !title) || 2 * numbers > std::ssize(cells) ||
                       std::ranges::all_of(cells, is_like_a_number);
  if (!damaged) return;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].empty()) throw LineFault{text("column ", i + 1, " is empty; write 0 for a zero")};
    if (!cell_value(cells[i])) to_number(cells[i], "value");
  }
  throw LineFault{row_or_header};
}

char likely_separator(std::string_view line) {
  // NOLINTNEXTLINE(readability-qualified-auto): not every library's iterator is a pointer
  const auto found = std::ranges::find_if(separators, [&](char c) { return line.find(c) != npos; });
  return found == separators.end() ? ' ' : *found;
}

}  // namespace gabbro::impl
