// CSV, TSV and columns of numbers: a dense matrix, a row to a line.
#include <algorithm>
#include <array>
#include <cmath>

#include "io/entries.hpp"
#include "io/pile.hpp"
#include "io/readers.hpp"
#include "io/table_doubts.hpp"
#include "io/words.hpp"

namespace gabbro::impl {
namespace {

constexpr std::size_t longest_row = std::size_t{16} << 20;
constexpr auto npos = std::string_view::npos;

bool holds_nothing(std::string_view line) {
  if (line.front() >= '0' && line.front() <= '9') return false;
  line = trimmed(line);
  if (line.find_first_not_of(",; \t") == npos) return true;
  // A spreadsheet's #N/A or #DIV/0!, in any language, stands for a value.
  const std::string_view first = line.substr(0, line.find_first_of(",; \t"));
  const bool error = first == "#NV" ||
                     (first.size() > 3 && first.size() <= 6 && first[1] != '/' && first.find('/') != npos) ||
                     (first.size() > 3 && (first.ends_with('!') || first.ends_with('?')));
  return line.front() == '%' || (line.front() == '#' && !error);
}

// Tells from all of a file's numbers whether their commas can be taken as decimal marks.
class DecimalMarks {
 public:
  void see(std::string_view cell, Index line) {
    points_ = points_ || cell.find('.') != npos;
    const std::size_t comma = cell.find(',');
    if (comma != npos) {
      if (first_comma_ == 0) first_comma_ = line;
      const std::size_t digit = std::min(cell.find_first_not_of("+-"), comma);
      const bool grouped = cell.size() == comma + 4 && comma > digit && comma - digit <= 3 && cell[digit] != '0';
      only_thousands_ = only_thousands_ && grouped;
    }
    if (points_ && first_comma_ != 0) {
      throw LineFault{"some numbers have a point and some a comma; use one decimal mark, and none for thousands"};
    }
  }

  void check(const std::string& name, char separator) const {
    if (first_comma_ == 0 || !only_thousands_ || separator == ';') return;
    fail_at(name, first_comma_,
            "the commas could mark decimals or thousands; use decimal points, or semicolons between cells");
  }

 private:
  bool points_ = false;
  Index first_comma_ = 0;
  bool only_thousands_ = true;
};

class TableReader {
 public:
  TableReader(Source& source, const ReadOptions& options) : lines_(source, longest_row), options_(options) {
    a_.name = source.name();
  }

  HostMatrix read() {
    try {
      for (const NumberedLine& row : first_rows()) {
        held_line_ = row.number;
        add_row(row.text);
      }
      held_line_ = 0;
      while (const auto line = lines_.next()) {
        if (!holds_nothing(*line)) add_row(*line);
      }
    } catch (const LineFault& fault) {
      fail_at(a_.name, line_number(), fault.cause);
    }
    marks_.check(a_.name, layout_.separator);
    if (like_triplets_ && a_.rows > 1 && static_cast<double>(a_.rows - 1) == first_row_[2]) {
      fail_at(a_.name, first_line_,
              "this looks like Matrix Market with no banner; put one in front, such as "
              "'%%MatrixMarket matrix coordinate real general', or for a table of three columns a header");
    }
    return assemble();
  }

 private:
  // Imaginary parts are kept apart, since most tables have none.
  struct Imaginary {
    Index place;
    double value;
  };

  [[nodiscard]] Index line_number() const { return held_line_ != 0 ? held_line_ : lines_.number(); }

  // Enough of them to tell how the table is meant.
  std::vector<NumberedLine> sample_from(std::string_view first) {
    constexpr std::size_t most_bytes = std::size_t{1} << 16;
    std::vector<NumberedLine> rows{{lines_.number(), std::string(first)}};
    for (std::size_t bytes = 0; bytes < most_bytes;) {
      const auto line = lines_.next();
      if (!line) break;
      bytes += line->size();
      if (!holds_nothing(*line)) rows.push_back({lines_.number(), std::string(*line)});
    }
    return rows;
  }

  std::vector<NumberedLine> begin(std::vector<NumberedLine> rows, const TableLayout& layout,
                                  const std::vector<NumberedLine>& headings) {
    TableReading reading = choose_reading(rows, layout, headings.empty() ? "" : std::string_view(headings.back().text),
                                          declared_ != 0, options_.expect_vector);
    if (!reading.doubt.empty()) a_.warning = text(a_.name, ", ", reading.doubt);
    layout_ = std::move(reading.layout);
    for (const NumberedLine& heading : headings)
      check(heading, layout_, &heading == headings.data(), &heading == &headings.back());
    first_line_ = rows[0].number;
    a_.cols = std::ranges::count(layout_.columns, Column::number);
    like_triplets_ = headings.empty() && a_.cols == 3 && layout_.separator == ' ';
    if (reading.starts_with_header) rows.erase(rows.begin());
    return rows;
  }

  std::vector<NumberedLine> first_rows() {
    constexpr std::size_t most_headings = 100;
    constexpr std::size_t most_heading_bytes = longest_row;
    std::vector<NumberedLine> headings;
    std::size_t heading_bytes = 0;
    while (headings.size() <= most_headings && heading_bytes <= most_heading_bytes) {
      const auto line = lines_.next();
      if (!line) break;
      if (holds_nothing(*line)) continue;
      if (const std::string start = lower_case(line->substr(0, 6)); start.size() == 5 && start.starts_with("sep=")) {
        declared_ = line->back();
      } else if (auto layout = layout_of(*line, headings.empty() ? "" : headings.back().text, declared_)) {
        return begin(sample_from(*line), *layout, headings);
      } else {
        headings.push_back({lines_.number(), std::string(*line)});
        heading_bytes += line->size();
      }
    }
    if (headings.empty()) fail(Status::bad_input, a_.name, " is empty");
    for (const NumberedLine& heading : headings)
      check(heading, {.separator = likely_separator(heading.text), .columns = {}}, true, true);
    fail_at(
        a_.name, headings[0].number,
        text("this is no known format: it starts with ", excerpt(headings[0].text), ", and no row of numbers follows"));
  }

  void check(const NumberedLine& heading, const TableLayout& layout, bool first, bool last) const {
    try {
      check_is_heading(heading.text, layout, first, last);
    } catch (const LineFault& fault) {
      fail_at(a_.name, heading.number, fault.cause);
    }
  }

  // One column with decimal commas looks like two of whole numbers.
  [[nodiscard]] bool could_be_one_column() const {
    return layout_.separator == ',' && declared_ == 0 && std::max(cells_.size(), layout_.columns.size()) == 2;
  }

  void check_width() const {
    constexpr const char* advice = "; if its commas are decimal marks, start the file with the line 'sep=;'";
    if (cells_.size() != layout_.columns.size()) {
      throw LineFault{text("the row has ", cells_.size(), " columns, but line ", first_line_, " has ",
                           layout_.columns.size(), could_be_one_column() ? advice : "")};
    }
    if (could_be_one_column() && cells_[1].size() > 1 && cells_[1][0] == '0' && cells_[1][1] >= '0' &&
        cells_[1][1] <= '9') {
      throw LineFault{text("the value ", excerpt(cells_[1]), " has a leading zero", advice)};
    }
  }

  void add_row(std::string_view line) {
    split_cells(line, layout_.separator, cells_);
    check_width();
    const Index first = values_.size();
    if (first + a_.cols > checked_) {
      checked_ = first + a_.cols + (Index{1} << 20);
      // The matrix, and room for the lists to grow.
      check_fits_on_host(static_cast<double>(first + a_.cols) * (a_.field == Field::complex ? 28 : 12),
                         text(a_.name, ", line ", line_number(), ": the table so far"));
    }
    double* const row = values_.extend(a_.cols);
    Index col = 0;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (layout_.columns[i] == Column::number) {
        row[col] = take_value(i, first + col);
        ++col;
      } else if (layout_.columns[i] == Column::empty && !cells_[i].empty()) {
        throw LineFault{
            text("column ", i + 1, " is empty on line ", first_line_, ", but not here; write 0 for a zero")};
      }
    }
    if (like_triplets_) note_triplet(row);
    lines_.count_entries(a_.cols);
    ++a_.rows;
  }

  double take_value(std::size_t column, Index place) {
    const std::string_view cell = cells_[column];
    if (cell.empty()) throw LineFault{text("column ", column + 1, " is empty; write 0 for a zero")};
    if (cell == "0") return 0;  // Most cells of a sparse matrix.
    const auto number = cell_value(cell);
    if (!number) return to_number(cell, "value");  // It names the fault.
    marks_.see(cell, line_number());
    if (options_.finite_only && !is_finite(number->value)) {
      throw LineFault{text("column ", column + 1, " is ", not_finite(number->value))};
    }
    if (number->complex) {
      a_.field = Field::complex;
      *imaginary_.extend(1) = {place, number->value.y};
    }
    return number->value.x;
  }

  void note_triplet(const double* row) {
    if (a_.rows == 0) std::copy_n(row, first_row_.size(), first_row_.begin());
    for (std::size_t i = 0; i < 2; ++i)
      like_triplets_ = like_triplets_ && row[i] == std::floor(row[i]) && row[i] >= 0 && row[i] <= first_row_[i];
  }

  HostMatrix assemble() {
    check_shape_fits(a_.rows, a_.cols, a_.name, {});
    fill_dense(a_, options_, [&](const AddEntry& add) {
      Index k = 0;
      values_.consume([&](double value) {
        add(k / a_.cols, k % a_.cols, make<Complex<double>>(value));
        ++k;
      });
      imaginary_.consume([&](const Imaginary& part) {
        std::get<HostArray<Complex<double>>>(a_.values)[part.place / a_.cols + part.place % a_.cols * a_.rows].y =
            part.value;
      });
    });
    return std::move(a_);
  }

  Lines lines_;
  const ReadOptions& options_;
  HostMatrix a_;
  char declared_ = 0;  // By a line such as Excel's "sep=;".
  TableLayout layout_;
  Index first_line_ = 0;
  Index held_line_ = 0;  // The number of the row at hand, if the text has been read beyond it.
  std::vector<std::string_view> cells_;
  DecimalMarks marks_;
  Pile<double> values_;
  Pile<Imaginary> imaginary_;
  Index checked_ = 0;  // The number of values at which to look at the memory again.
  bool like_triplets_ = false;
  std::array<double, 3> first_row_{};
};

}  // namespace

HostMatrix read_table(Source& source, const ReadOptions& options) { return TableReader(source, options).read(); }

}  // namespace gabbro::impl
