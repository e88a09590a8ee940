// Harwell-Boeing and Rutherford-Boeing: a header of four or five lines, then compressed columns as Fortran lists.
#include <array>
#include <utility>
#include <vector>

#include "io/entries.hpp"
#include "io/fortran.hpp"
#include "io/readers.hpp"
#include "io/words.hpp"

namespace gabbro::impl {
namespace {

constexpr std::string_view field_letters = "rcipq";
constexpr std::string_view symmetry_letters = "urshz";

class HarwellBoeingReader {
 public:
  HarwellBoeingReader(Source& source, ReadOptions options) : lines_(source), options_(std::move(options)) {
    a_.name = source.name();
  }

  HostMatrix read() try {
    read_header();
    read_columns(a_, entries_, a_.field == Field::pattern ? FortranFormat{} : formats_[2]);
    if (sides_ > 0) read_sides();
    while (const auto line = lines_.next()) {
      if (!more_vectors_) throw LineFault{text("there is more data than the header declares: ", excerpt(*line))};
      lines_.count_entries(1);
    }
    return std::move(a_);
  } catch (const LineFault& fault) {
    if (lines_.number() == 0) fail(Status::bad_input, a_.name, " is empty");
    fail_at(a_.name, lines_.number(), fault.cause);
  }

 private:
  [[nodiscard]] std::string here() const { return text(a_.name, ", line ", lines_.number()); }

  std::string_view header_line() {
    const auto line = lines_.next();
    if (!line) throw LineFault{"the file ends within its Harwell-Boeing header; it may be truncated"};
    split_at_blanks(*line, words_);
    return *line;
  }

  Index header_number(std::size_t position, const char* what) const {
    if (position >= words_.size()) throw LineFault{text("the ", what, " is missing")};
    return to_whole_number(words_[position], what);
  }

  void read_header() {
    // The title may be blank, so the counts are whichever line comes before the type.
    std::string counts(header_line());
    std::string_view type = header_line();
    if (!is_harwell_boeing_type(type)) {
      counts = type;
      type = header_line();
    }
    if (!is_harwell_boeing_type(type)) {
      throw LineFault{text(excerpt(words_[0]), " is not a Harwell-Boeing matrix type, such as RUA or RSA")};
    }
    read_type();
    split_at_blanks(counts, words_);
    const bool has_sides = words_.size() > 4 && header_number(4, "header's count of right-hand side lines") > 0;

    formats_ = parse_fortran_formats(header_line());
    const std::size_t needed = (a_.field == Field::pattern ? 2 : 3) + (has_sides ? 1 : 0);
    if (formats_.size() < needed) throw LineFault{text("the line has ", formats_.size(), " formats, not ", needed)};
    if (has_sides) read_sides_type();
  }

  void read_type() {
    const std::string type = lower_case(words_[0]);
    if (type[2] == 'e') throw LineFault{"the matrix is a list of finite elements; only assembled matrices are read"};
    if (type[0] == 'q') throw LineFault{"the matrix has its values in another file, which is not read"};
    constexpr std::array fields{Field::real, Field::complex, Field::integer, Field::pattern};
    constexpr std::array symmetries{Symmetry::general, Symmetry::general, Symmetry::symmetric, Symmetry::hermitian,
                                    Symmetry::skew};
    a_.field = fields[field_letters.find(type[0])];
    a_.symmetry = symmetries[symmetry_letters.find(type[1])];
    a_.rows = header_number(1, "number of rows");
    a_.cols = header_number(2, "number of columns");
    entries_ = header_number(3, "number of entries");
    if (a_.symmetry != Symmetry::general && a_.rows != a_.cols) {
      throw LineFault{text("a matrix with a symmetry must be square, but this one is ", a_.rows, " x ", a_.cols)};
    }
    if (a_.field == Field::pattern && a_.symmetry == Symmetry::skew) {
      throw LineFault{"a pattern has no values, so it cannot be skew-symmetric"};
    }
    check_shape_fits(a_.rows, a_.cols, here(), options_.part);
    check_entries_fit(options_.part.share() * static_cast<double>(entries_) *
                      (a_.symmetry == Symmetry::general ? 1 : 2));
  }

  void read_sides_type() {
    header_line();
    const std::string type = lower_case(words_[0]);
    if (type[0] != 'f' && type[0] != 'm') {
      throw LineFault{text("the right-hand sides' type ", excerpt(words_[0]), " starts with neither F nor M")};
    }
    // A blank may stand for the second of the three letters.
    const bool apart = words_.size() > 1 && lower_case(words_[1]) == "x";
    more_vectors_ = apart || type.find_first_of("gx") != std::string::npos;
    sides_ = header_number(apart ? 2 : 1, "number of right-hand sides");
    if (type[0] == 'm') side_entries_ = header_number(apart ? 3 : 2, "number of their entries");
    check_shape_fits(a_.rows, sides_, here(), options_.part);
    check_entries_fit(side_entries_ ? static_cast<double>(*side_entries_)
                                    : static_cast<double>(a_.rows) * static_cast<double>(sides_));
  }

  void check_entries_fit(double entries) const {
    check_fits_on_host(entries * (a_.field == Field::complex ? 32 : 24), text(here(), ": ", entries, " entries"));
  }

  [[nodiscard]] FortranList values_of(const HostMatrix& a, Index count, const FortranFormat& format) {
    return {lines_, format, count * (a.field == Field::complex ? 2 : 1), "value"};
  }

  static Complex<double> next_value(FortranList& list, Field field) {
    const double real = field == Field::pattern ? 1 : list.number();
    return make<Complex<double>>(real, field == Field::complex ? list.number() : 0);
  }

  std::vector<Index> read_pointers(Index cols, Index entries) {
    std::vector<Index> starts;
    FortranList list(lines_, formats_[0], cols + 1, "column pointer");
    for (Index j = 0; j <= cols; ++j) {
      const Index start = list.whole_number();
      if (j == 0 && start != 1)
        throw LineFault{text("the first column pointer is ", start, ", but the format counts from 1")};
      if (j > 0 && start <= starts.back())
        throw LineFault{text("the column pointer ", start, " is less than the one before it")};
      starts.push_back(start - 1);
    }
    if (starts.back() != entries) {
      throw LineFault{text("the column pointers cover ", starts.back(), " entries, but the header declares ", entries)};
    }
    return starts;
  }

  void read_columns(HostMatrix& a, Index entries, const FortranFormat& format) {
    const std::vector<Index> starts = read_pointers(a.cols, entries);
    const RowRun kept = options_.part.of(a.rows);
    std::vector<bool> wanted;
    std::vector<Index> rows;  // Of the wanted entries.
    Index col = 0;
    FortranList indices(lines_, formats_[1], entries, "row index");
    for (Index k = 0; k < entries; ++k) {
      const Index row = indices.whole_number();
      if (row == 0) throw LineFault{"the row index is 0, but the format counts from 1; add 1 to every index"};
      if (row > a.rows) throw LineFault{text("the row index ", row, " is beyond the declared size of ", a.rows)};
      while (starts[static_cast<std::size_t>(col + 1)] == k) ++col;
      wanted.push_back(kept.holds(row - 1) || (a.symmetry != Symmetry::general && kept.holds(col)));
      if (wanted.back()) rows.push_back(row - 1);
    }
    FortranList values = values_of(a, entries, format);
    fill_sparse(a, options_, [&](const AddEntry& add) {
      auto row = rows.begin();
      col = 0;
      for (Index k = 0; k < entries; ++k) {
        while (starts[static_cast<std::size_t>(col + 1)] == k) ++col;
        const Complex<double> value = next_value(values, a.field);
        if (wanted[static_cast<std::size_t>(k)]) add(*row++, col, value);
      }
    });
  }

  void read_sides() {
    a_.right_hand_sides = std::make_unique<HostMatrix>();
    HostMatrix& b = *a_.right_hand_sides;
    b.name = a_.name + " (its right-hand side)";
    b.rows = a_.whole_rows();
    options_.part.spares_one_row = true;
    b.cols = sides_;
    b.field = a_.field == Field::complex ? Field::complex : Field::real;
    if (side_entries_) {
      read_columns(b, *side_entries_, formats_.back());
      return;
    }
    FortranList list = values_of(b, b.rows * b.cols, formats_.back());
    std::vector<Complex<double>> values;
    for (Index k = 0; k < b.rows * b.cols; ++k) {
      values.push_back(next_value(list, b.field));
      if (options_.finite_only && !is_finite(values.back()))
        throw LineFault{text("a value is ", not_finite(values.back()))};
    }
    fill_dense(b, options_, [&](const AddEntry& add) {
      for (Index k = 0; k < std::ssize(values); ++k) add(k % b.rows, k / b.rows, values[static_cast<std::size_t>(k)]);
    });
  }

  Lines lines_;
  ReadOptions options_;
  std::vector<std::string_view> words_;  // Of the latest line of the header.
  HostMatrix a_;
  Index entries_ = 0;
  std::vector<FortranFormat> formats_;  // Pointers, indices, values and right-hand sides.
  Index sides_ = 0;
  std::optional<Index> side_entries_;  // If they are sparse.
  bool more_vectors_ = false;          // Guesses or solutions follow them.
};

}  // namespace

bool is_harwell_boeing_type(std::string_view line) {
  const std::string type = lower_case(trimmed(line).substr(0, 4));
  return type.size() == 4 && field_letters.find(type[0]) != std::string_view::npos &&
         symmetry_letters.find(type[1]) != std::string_view::npos && (type[2] == 'a' || type[2] == 'e') &&
         (type[3] == ' ' || type[3] == '\t');
}

HostMatrix read_harwell_boeing(Source& source, const ReadOptions& options) {
  return HarwellBoeingReader(source, options).read();
}

}  // namespace gabbro::impl
