#include "io/inspect.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "io/parallel.hpp"

namespace gabbro::impl {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

// The entries of a sparse or a dense matrix, by rows. Complex or not, a value is two doubles.
class Entries {
 public:
  struct Value {
    double re = 0;
    double im = 0;

    [[nodiscard]] bool zero() const { return re == 0 && im == 0; }
    [[nodiscard]] double magnitude() const { return im == 0 ? std::abs(re) : std::hypot(re, im); }
  };

  explicit Entries(const HostMatrix& a) : a_(a), complex_(a.values.index() == 1) {
    std::visit([&](const auto& values) { parts_ = reinterpret_cast<const double*>(values.data()); }, a.values);
  }

  // Calls visit(j, value) with ascending j.
  template <class Visit>
  void along_row(Index i, Visit visit) const {
    if (a_.dense) {
      for (Index j = 0; j < a_.cols; ++j) {
        if (const Value value = stored(i + j * a_.rows); !value.zero()) visit(j, value);
      }
      return;
    }
    const auto along = [&](const auto& columns) {
      for (Index k = a_.offsets[i]; k < a_.offsets[i + 1]; ++k) visit(Index{columns[k]}, stored(k));
    };
    std::visit(along, a_.columns);
  }

  // Whether (i, j) is an entry.
  bool find(Index i, Index j, Value& value) const {
    if (a_.dense) return !(value = stored(i + j * a_.rows)).zero();
    const auto search = [&](const auto& columns) {
      auto* const end = columns.data() + a_.offsets[i + 1];
      const auto* const found = std::lower_bound(columns.data() + a_.offsets[i], end, j);
      return found != end && *found == j ? found - columns.data() : -1;
    };
    const Index k = std::visit(search, a_.columns);
    value = k < 0 ? Value{} : stored(k);
    return k >= 0;
  }

 private:
  [[nodiscard]] Value stored(Index k) const {
    return complex_ ? Value{parts_[2 * k], parts_[2 * k + 1]} : Value{parts_[k], 0};
  }

  const HostMatrix& a_;
  bool complex_;
  const double* parts_ = nullptr;
};

using Value = Entries::Value;

bool same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

// These pass over a NaN, on either side.
void lower(double& bound, double value) { bound = value < bound || std::isnan(bound) ? value : bound; }
void lift(double& bound, double value) { bound = value > bound || std::isnan(bound) ? value : bound; }

// Compensated, since one row may hold nearly all of the entries.
class Sum {
 public:
  void add(double term) {
    const double corrected = term - excess_;
    const double next = total_ + corrected;
    excess_ = (next - total_) - corrected;
    total_ = next;
  }
  [[nodiscard]] double total() const { return total_; }

 private:
  double total_ = 0;
  double excess_ = 0;
};

// Calls body(part, i) for each row. The parts are fixed by the shape, so that sums do not depend on the threads.
template <class Part, class Body>
std::vector<Part> in_parts(Index rows, int threads, const Part& blank, Body body) {
  const Index piece = rows / 1024 + 16;
  std::vector<Part> parts((rows + piece - 1) / piece, blank);
  for_ranges(threads, rows, piece, [&](Index first, Index last) {
    Part part = blank;
    for (Index i = first; i < last; ++i) body(part, i);
    parts[first / piece] = part;
  });
  return parts;
}

void note_value(gabbro_inspection& found, Value value, double magnitude) {
  if (value.zero()) {
    ++found.zero_entries;
  } else if (std::isnan(value.re) || std::isnan(value.im)) {
    ++found.nan_entries;
    return;
  } else {
    if (std::isinf(value.re) || std::isinf(value.im)) ++found.infinite_entries;
    lower(found.least_nonzero, magnitude);
  }
  lift(found.largest_entry, magnitude);
}

void note_diagonal(gabbro_inspection& found, Value diagonal, double rest, Index length) {
  const double magnitude = diagonal.magnitude();
  if (diagonal.zero()) ++found.zero_diagonal;
  if (diagonal.im == 0 && diagonal.re > 0) ++found.positive_diagonal;
  if (diagonal.im == 0 && diagonal.re < 0) ++found.negative_diagonal;
  const double rounding = static_cast<double>(length) * std::numeric_limits<double>::epsilon();
  if (magnitude > 0 && magnitude >= rest * (1 - rounding)) ++found.dominant_rows;
  lower(found.least_diagonal, magnitude);
  lift(found.largest_diagonal, magnitude);
}

void merge(gabbro_inspection& all, const gabbro_inspection& part) {
  using Found = gabbro_inspection;
  for (const auto count :
       {&Found::zero_entries, &Found::nan_entries, &Found::infinite_entries, &Found::empty_rows,
        &Found::positive_diagonal, &Found::negative_diagonal, &Found::zero_diagonal, &Found::dominant_rows}) {
    all.*count += part.*count;
  }
  for (const auto most : {&Found::longest_row, &Found::lower_bandwidth, &Found::upper_bandwidth}) {
    all.*most = std::max(all.*most, part.*most);
  }
  all.shortest_row = std::min(all.shortest_row, part.shortest_row);
  for (const auto least : {&Found::least_diagonal, &Found::least_nonzero}) lower(all.*least, part.*least);
  for (const auto most : {&Found::largest_diagonal, &Found::largest_entry}) lift(all.*most, part.*most);
}

gabbro_inspection survey_rows(const HostMatrix& a, int threads) {
  gabbro_inspection all{};
  all.shortest_row = a.rows > 0 ? a.cols : 0;
  all.least_diagonal = all.largest_diagonal = all.least_nonzero = all.largest_entry = unknown;
  const Entries entries(a);
  std::vector<std::atomic<bool>> used(a.cols);
  const auto parts = in_parts(a.rows, threads, all, [&](gabbro_inspection& found, Index i) {
    Index length = 0;
    Value diagonal;
    double rest = 0;
    entries.along_row(i, [&](Index j, Value value) {
      const double magnitude = value.magnitude();
      note_value(found, value, magnitude);
      ++length;
      if (j == i) diagonal = value;
      if (j != i) rest += magnitude;
      found.lower_bandwidth = std::max(found.lower_bandwidth, i - j);
      found.upper_bandwidth = std::max(found.upper_bandwidth, j - i);
      if (!used[j].load(std::memory_order_relaxed)) used[j].store(true, std::memory_order_relaxed);
    });
    if (length == 0) ++found.empty_rows;
    found.shortest_row = std::min(found.shortest_row, length);
    found.longest_row = std::max(found.longest_row, length);
    if (i < a.cols) note_diagonal(found, diagonal, rest, length);
  });
  for (const gabbro_inspection& part : parts) merge(all, part);
  all.empty_cols = std::count(used.begin(), used.end(), false);
  return all;
}

struct Comparison {
  Sum squares;
  Sum gaps;  // The squares of A - A^H.
  bool symmetric = true;
  bool skew = true;
  bool hermitian = true;
  bool pattern = true;

  void add_mirror(Value value, Value mirror, bool is_entry, double scale) {
    symmetric = symmetric && same(value.re, mirror.re) && same(value.im, mirror.im);
    skew = skew && same(value.re, -mirror.re) && same(value.im, -mirror.im);
    hermitian = hermitian && same(value.re, mirror.re) && same(value.im, -mirror.im);
    pattern = pattern && is_entry;
    const double re = scale * value.re - scale * mirror.re;
    const double im = scale * value.im + scale * mirror.im;
    // A mirror that is no entry is never visited.
    gaps.add((is_entry ? 1 : 2) * (re * re + im * im));
  }
};

void add_norm_and_symmetry(const HostMatrix& a, int threads, gabbro_inspection& found) {
  const bool square = a.rows == a.cols;
  const int exponent = found.largest_entry > 0 ? std::clamp(std::ilogb(found.largest_entry), -1000, 1000) : 0;
  const double scale = std::ldexp(1.0, -exponent);
  const Entries entries(a);
  const auto parts = in_parts(a.rows, threads, Comparison{}, [&](Comparison& part, Index i) {
    entries.along_row(i, [&](Index j, Value value) {
      part.squares.add((scale * value.re) * (scale * value.re) + (scale * value.im) * (scale * value.im));
      if (!square) return;
      Value mirror;
      const bool is_entry = entries.find(j, i, mirror);
      part.add_mirror(value, mirror, is_entry, scale);
    });
  });
  Comparison all;
  for (const Comparison& part : parts) {
    all.squares.add(part.squares.total());
    all.gaps.add(part.gaps.total());
  }
  const auto holds = [&](bool Comparison::* kind) { return square && std::ranges::all_of(parts, kind) ? 1 : 0; };
  found.symmetric = holds(&Comparison::symmetric);
  found.skew_symmetric = holds(&Comparison::skew);
  found.hermitian = holds(&Comparison::hermitian);
  found.symmetric_pattern = holds(&Comparison::pattern);

  found.frobenius_norm = std::ldexp(std::sqrt(all.squares.total()), exponent);
  found.asymmetry = all.gaps.total() == 0 ? 0 : std::sqrt(all.gaps.total() / all.squares.total());
  if (found.infinite_entries > 0) found.frobenius_norm = std::numeric_limits<double>::infinity();
  if (found.nan_entries > 0) found.frobenius_norm = unknown;
  if (!square || found.nan_entries + found.infinite_entries > 0) found.asymmetry = unknown;
}

}  // namespace

gabbro_inspection inspect(const HostMatrix& a, int threads) {
  gabbro_inspection found = survey_rows(a, threads);
  add_norm_and_symmetry(a, threads, found);
  return found;
}

void count_blocks(const HostMatrix& a, Index block_rows, Index block_cols, Index* counts, int threads) {
  const Entries entries(a);
  const Index across = blocks_along(a.cols, block_cols);
  run_tasks(threads, blocks_along(a.rows, block_rows), [&](Index band) {
    Index* const of_band = counts + band * across;
    std::fill_n(of_band, across, 0);
    const Index first = band * block_rows;
    for (Index i = first; i < first + std::min(block_rows, a.rows - first); ++i) {
      Index block = 0;
      entries.along_row(i, [&](Index j, Value /*value*/) {
        if (j - block * block_cols >= block_cols) block = j / block_cols;
        ++of_band[block];
      });
    }
  });
}

}  // namespace gabbro::impl
