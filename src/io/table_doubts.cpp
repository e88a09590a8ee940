#include "io/table_doubts.hpp"

#include <algorithm>
#include <set>

#include "io/words.hpp"
#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

using Cells = std::vector<std::string_view>;
using Rows = std::span<const NumberedLine>;

constexpr auto npos = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

bool is_whole(std::string_view word) { return !word.empty() && word.find_first_not_of(digits) == npos; }

std::string_view unsigned_part(std::string_view word) {
  return word.starts_with('-') || word.starts_with('+') ? word.substr(1) : word;
}

// What lines such as "1,5" tell of their commas.
class Commas {
 public:
  explicit Commas(Rows rows) {
    for (const NumberedLine& row : rows) see(trimmed(row.text));
  }

  [[nodiscard]] bool may_mark_decimals() const { return !separate_ && !places_.empty(); }
  // A program pads every fraction with zeros, or none.
  [[nodiscard]] bool look_whole() const { return padded_ && places_.size() > 1; }
  [[nodiscard]] bool look_decimal() const { return decimal_; }
  [[nodiscard]] bool missing_somewhere() const { return missing_; }

 private:
  void see(std::string_view line) {
    constexpr std::size_t beyond_any_count = 14;
    const std::size_t comma = line.find(',');
    missing_ = missing_ || comma == npos;
    if (comma == npos) return;
    const std::string_view whole = line.substr(0, comma);
    const std::string_view rest = line.substr(comma + 1);
    const std::string_view fraction = rest.substr(0, rest.find_first_of("eEdD"));
    const std::string_view power = rest.substr(std::min(fraction.size() + 1, rest.size()));
    const bool scaled = fraction.size() < rest.size();
    const std::string_view size = unsigned_part(whole);
    if ((!size.empty() && !is_whole(size)) || !is_whole(fraction) || (scaled && !is_whole(unsigned_part(power)))) {
      separate_ = true;
      return;
    }
    const bool several = fraction.size() > 1;
    places_.insert(fraction.size());
    padded_ = padded_ || (several && !scaled && fraction.back() == '0');
    decimal_ = decimal_ || whole == "-0" || whole == "-" || fraction.size() >= beyond_any_count ||
               (several && (fraction.front() == '0' || (scaled && size.size() == 1)));
  }

  std::set<std::size_t> places_;
  bool separate_ = false;
  bool decimal_ = false;
  bool missing_ = false;
  bool padded_ = false;
};

// "x,y" does, but not "Load, in kN".
bool names_two_columns(std::string_view header) {
  Cells names;
  split_cells(header, ',', names);
  return names.size() == 2 && header.find(", ") == npos;
}

void weigh_commas(Rows rows, bool expect_vector, TableReading& reading) {
  const Commas commas(rows);
  if (!commas.may_mark_decimals()) return;
  const std::string where = text("line ", rows[0].number, ": ");
  if (!commas.look_whole() && (commas.look_decimal() || (expect_vector && rows.size() > 1))) {
    reading.layout = {.separator = ' ', .columns = {Column::number}};
    if (expect_vector && (commas.look_decimal() || commas.missing_somewhere())) return;
    reading.doubt = where +
                    "its commas are read as decimal marks in one column. Start the file with the line 'sep=;' "
                    "if that is meant, or with 'sep=,' for two columns";
  } else if (rows.size() != 2 || expect_vector) {  // Two such rows are a square matrix.
    reading.doubt = where +
                    "its commas are read as parting two columns. Start the file with the line 'sep=,' if that "
                    "is meant, or with 'sep=;' for one column with decimal commas";
  }
}

// pandas heads unnamed columns with 0, 1, 2, and never spells a float as a whole number.
void weigh_first_row(Rows rows, TableReading& reading) {
  Cells cells;
  split_cells(rows[0].text, reading.layout.separator, cells);
  const std::size_t width = cells.size();
  if (width < 2 || rows.size() < 2) return;
  for (std::size_t i = 0; i < width; ++i) {
    if (cells[i] != std::to_string(i)) return;
  }
  const bool floats = std::ranges::all_of(rows.subspan(1), [&](const NumberedLine& row) {
    split_cells(row.text, reading.layout.separator, cells);
    return std::ranges::none_of(cells, [](std::string_view cell) { return is_whole(unsigned_part(cell)); });
  });
  if (width == 2 && !floats) return;
  // A plot's first point may be (0, 1), and a square matrix is likelier than one that lacks a row.
  reading.starts_with_header = floats && width > 2 && rows.size() != width && reading.layout.separator != ' ';
  reading.doubt = text("line ", rows[0].number, ": it numbers the columns, and is read as ",
                       reading.starts_with_header ? "a header. If it is a row, write its 0 as 0.0"
                                                  : "a row. If it is a header, start it with #");
}

// Where semicolons part the cells, 1.250 is as likely to be 1250.
bool points_may_mark_thousands(Rows rows) {
  Cells cells;
  bool any = false;
  for (const NumberedLine& row : rows) {
    split_cells(row.text, ';', cells);
    for (const std::string_view cell : cells) {
      const std::string_view size = unsigned_part(cell);
      const std::size_t point = size.find('.');
      if (point == npos) continue;
      if (point == 0 || point > 3 || size[0] == '0' || size.size() != point + 4 || !is_whole(size.substr(point + 1)))
        return false;
      any = true;
    }
  }
  return any;
}

// Rows of two indices and a value, of which enough lie on the diagonal.
bool like_a_list_of_entries(Rows rows, char separator) {
  Cells cells;
  std::set<std::string_view> first;
  std::set<std::string_view> diagonal;
  for (const NumberedLine& row : rows) {
    split_cells(row.text, separator, cells);
    if (cells.size() != 3 || !is_whole(cells[0]) || !is_whole(cells[1])) return false;
    first.insert(cells[0]);
    if (cells[0] == cells[1]) diagonal.insert(cells[0]);
  }
  return rows.size() > 3 && diagonal.size() > 1 && 2 * diagonal.size() > first.size();
}

}  // namespace

TableReading choose_reading(Rows rows, const TableLayout& layout, std::string_view header, bool separator_declared,
                            bool expect_vector) {
  TableReading reading{.layout = layout};
  if (layout.separator == ',' && !separator_declared && !names_two_columns(header)) {
    weigh_commas(rows, expect_vector, reading);
  }
  if (layout.separator == ';' && points_may_mark_thousands(rows)) {
    reading.doubt = text("line ", rows[0].number, ": its points are read as decimal marks. If they mark thousands, ",
                         "remove them; if not, part the cells with commas");
  }
  if (header.empty()) weigh_first_row(rows, reading);
  if (like_a_list_of_entries(rows, layout.separator)) {
    reading.doubt = text("line ", rows[0].number, ": it is read as a dense matrix of three columns. If it lists rows, ",
                         "columns and values, save it as Matrix Market");
  }
  return reading;
}

}  // namespace gabbro::impl
