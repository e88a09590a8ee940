#include "io/write_declared.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "io/market_header.hpp"
#include "io/words.hpp"
#include "io/writers.hpp"

namespace gabbro::impl {
namespace {

// Summing duplicates may have taken the values out of the declared field.
Field field_of_values(const HostMatrix& a) {
  if (a.field == Field::real || a.field == Field::complex) return a.field;
  const auto& values = std::get<HostArray<double>>(a.values);
  const auto whole = [](double value) { return std::abs(value) < 0x1p63 && value == std::trunc(value); };
  const auto one = [](double value) { return value == 1; };
  if (a.field == Field::pattern && !a.dense && a.symmetry != Symmetry::skew && std::ranges::all_of(values, one)) {
    return Field::pattern;
  }
  return std::ranges::all_of(values, whole) ? Field::integer : Field::real;
}

// Of a matrix with a symmetry, only the lower triangle.
class MarketLines {
 public:
  explicit MarketLines(const HostMatrix& a)
      : a_(a),
        field_(field_of_values(a)),
        symmetry_(a.symmetry == Symmetry::hermitian && field_ != Field::complex ? Symmetry::symmetric : a.symmetry) {}

  [[nodiscard]] Index stored() const { return a_.dense ? a_.rows * a_.cols : a_.nnz; }

  [[nodiscard]] std::string header() const {
    Index entries = 0;
    if (!a_.dense) for_listed(0, stored(), [&](Index, Index, Index) { ++entries; });
    return text("%%MatrixMarket matrix ", a_.dense ? "array " : "coordinate ", field_name(field_), ' ',
                symmetry_name(symmetry_), '\n', a_.rows, ' ', a_.cols, a_.dense ? "" : text(' ', entries), '\n');
  }

  void append(Index first, Index last, std::string& lines) const {
    const auto word = [&](auto... number_and_format) {
      std::array<char, 32> digits{};
      lines.append(digits.data(),
                   std::to_chars(digits.data(), digits.data() + digits.size(), number_and_format...).ptr);
      lines += ' ';
    };
    const auto* const real = std::get_if<HostArray<double>>(&a_.values);
    const auto* const complex = std::get_if<HostArray<Complex<double>>>(&a_.values);
    for_listed(first, last, [&](Index i, Index j, Index k) {
      if (!a_.dense) {
        word(i + 1);
        word(j + 1);
      }
      if (complex != nullptr) {
        word(real_part((*complex)[k]));
        word(imag_part((*complex)[k]));
      } else if (field_ == Field::integer) {
        word((*real)[k], std::chars_format::fixed);
      } else if (field_ == Field::real) {
        word((*real)[k]);
      }
      lines.back() = '\n';
    });
  }

 private:
  // Calls visit(i, j, k) for those of the stored values from first to last that the file lists.
  template <class Visit>
  void for_listed(Index first, Index last, Visit visit) const {
    const Index least_depth = a_.dense && symmetry_ == Symmetry::skew ? 1 : 0;
    const auto offer = [&](Index i, Index j, Index k) {
      if (symmetry_ == Symmetry::general || i - j >= least_depth) visit(i, j, k);
    };
    if (a_.dense) {
      for (Index k = first; k < last; ++k) offer(k % a_.rows, k / a_.rows, k);
      return;
    }
    Index row = std::upper_bound(a_.offsets.begin(), a_.offsets.end(), first) - a_.offsets.begin() - 1;
    for (Index k = first; k < last; ++k) {
      while (a_.offsets[row + 1] == k) ++row;
      offer(row, std::visit([k](const auto& columns) { return Index{columns[k]}; }, a_.columns), k);
    }
  }

  const HostMatrix& a_;
  Field field_;
  Symmetry symmetry_;
};

}  // namespace

bool write_as_declared(const std::string& path, const HostMatrix& a, int threads) {
  if (a.symmetry == Symmetry::general && (a.field == Field::real || a.field == Field::complex)) return false;
  OutputFile file(path);
  const std::string name = lower_case(path);
  const bool packed = name.ends_with(".mtx.gz");
  const bool bare_stream = file.is_stream() && !native_path(path).has_extension();
  if (!packed && !name.ends_with(".mtx") && !bare_stream) return false;

  const MarketLines market(a);
  const auto format = [&](Index first, Index last, std::string& lines) { market.append(first, last, lines); };
  write_text(file, market.header(), market.stored(), format, {.gzip = packed, .threads = threads});
  file.commit();
  return true;
}

}  // namespace gabbro::impl
