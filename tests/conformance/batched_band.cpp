// Band and tridiagonal LU, and their solves. What all routines promise is in batched_qr_band_contract.cpp.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/batches.hpp"

namespace gabbro::test {
namespace {

using Infos = std::vector<std::int32_t>;

struct Banded {
  Dense a;
  Index lower;
  Index upper;
};
using Bands = std::vector<Banded>;

// As a full matrix, whose multipliers stay in the rows where they arose.
struct Lu {
  Dense factors;
  Dense pivots;
};

struct Outcome {
  std::vector<Lu> lu;
  Matrices x;
  Infos info;
  Matrices u{};  // Of tridiagonal systems: all that gtsv leaves of their factors.
};

double size_of(Wide x) { return std::abs(x.real()) + std::abs(x.imag()); }

// Calls visit(i, j) for the elements of a band.
template <class Visit>
void for_band(const Dense& a, Index lower, Index upper, const Visit& visit) {
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = std::max<Index>(j - upper, 0); i < std::min(j + lower + 1, a.rows); ++i) visit(i, j);
  }
}

Lu textbook_lu(Dense a, Pivoting pivoting) {
  Dense pivots(std::min(a.rows, a.cols), 1);
  for (Index k = 0; k < pivots.rows; ++k) {
    Index p = k;
    for (Index i = k; i < a.rows && pivoting == Pivoting::partial; ++i) p = size_of(a(i, k)) > size_of(a(p, k)) ? i : p;
    pivots(k, 0) = static_cast<double>(p + 1);
    for (Index j = k; j < a.cols; ++j) std::swap(a(k, j), a(p, j));
    for (Index i = k + 1; i < a.rows && a(k, k) != 0.0; ++i) {
      a(i, k) /= a(k, k);
      for (Index j = k + 1; j < a.cols; ++j) a(i, j) -= a(i, k) * a(k, j);
    }
  }
  return {a, pivots};
}

Dense product_of(const Lu& lu, Index lower, Index upper) {
  Dense a = triangle_of(lu.factors, Triangle::upper);
  for (Index k = lu.pivots.rows - 1; k >= 0; --k) {
    const Index p = static_cast<Index>(lu.pivots(k, 0).real()) - 1;
    if (p < k || p > k + lower || p >= a.rows) return {a.rows, a.cols, NAN};
    for (Index j = k; j < std::min(k + lower + upper + 1, a.cols); ++j) {
      for (Index i = k + 1; i < std::min(k + lower + 1, a.rows); ++i) a(i, j) += lu.factors(i, k) * a(k, j);
    }
    for (Index j = k; j < a.cols; ++j) std::swap(a(k, j), a(p, j));
  }
  return a;
}

enum class Route : unsigned char { band, band_driver, tridiagonal, tridiagonal_driver };

struct Way {
  Route route = Route::band;
  Op op = Op::none;
  Pivoting pivoting = Pivoting::partial;
  BatchStorage storage = BatchStorage::packed;
};

class BatchedBand : public OnBatches {
 protected:
  Banded random_band(Index rows, Index cols, Index lower, Index upper, double shift = 0) {
    Banded band{Dense(rows, cols), lower, upper};
    for_band(band.a, lower, upper,
             [&](Index i, Index j) { band.a(i, j) = kind.round(random_number<Wide>(rng) + (i == j ? shift : 0)); });
    return band;
  }

  Bands random_bands(Index count, Index n, Index lower, Index upper, double shift = 0) {
    Bands bands;
    for (Index k = 0; k < count; ++k) bands.push_back(random_band(n, n, lower, upper, shift));
    return bands;
  }

  Matrices sides_for(const Bands& bands, Index cols) {
    Matrices b;
    for (const Banded& band : bands) b.push_back(random_matrix(band.a.cols, cols));
    return b;
  }

  // With no B it only factors, and the matrices need not be square.
  Outcome run(const Bands& bands, const Matrices& b, Way way) {
    return way.route <= Route::band_driver ? run_band(bands, b, way) : run_tridiagonal(bands, b, way);
  }

  void expect_factors(const Bands& bands, const Outcome& got, Pivoting pivoting) const {
    for (std::size_t k = 0; k < got.lu.size(); ++k) {
      const auto& [a, lower, upper] = bands[k];
      const Dense error = product_of(got.lu[k], lower, upper) - a;
      EXPECT_LT(test_ratio(kind, error, norm1(a), a.cols), most_ratio) << "problem " << k;
      // A multiplier is at most 1 in the measure that picks the pivots.
      double largest = 0;
      for_band(a, lower, -1, [&](Index i, Index j) { largest = std::max(largest, std::abs(got.lu[k].factors(i, j))); });
      if (pivoting == Pivoting::none) continue;
      EXPECT_LE(largest, (kind.complex ? std::sqrt(2.0) : 1) * (1 + 8 * kind.eps)) << "problem " << k;
    }
  }

  void check(const Bands& bands, Way way, Index sides = 2) {
    SCOPED_TRACE(testing::Message() << "route " << static_cast<int>(way.route) << ", op " << static_cast<int>(way.op)
                                    << ", " << way.storage << ", order " << bands[0].a.cols << ", widths "
                                    << bands[0].lower << " and " << bands[0].upper);
    const Matrices b = sides_for(bands, sides);
    const Outcome got = run(bands, b, way);
    EXPECT_EQ(got.info, Infos(bands.size(), 0));
    expect_factors(bands, got, way.pivoting);
    for (std::size_t k = 0; k < bands.size(); ++k) {
      EXPECT_LT(solution_ratio(kind, apply(way.op, bands[k].a), got.x[k], b[k]), most_ratio) << "problem " << k;
    }
  }

  // `first` is the route that factors and then solves.
  void check_each_way(const Bands& bands, Route first, Pivoting pivoting, BatchStorage storage, Index sides = 2) {
    for (const Op op : {Op::none, Op::transpose, Op::adjoint}) check(bands, {first, op, pivoting, storage}, sides);
    check(bands, {first == Route::band ? Route::band_driver : Route::tridiagonal_driver, Op::none, pivoting, storage},
          sides);
  }

 private:
  // What is not A's is NaN, so that reading it shows.
  Outcome run_band(const Bands& bands, const Matrices& b, Way way) {
    Matrices packed;
    Matrices room;
    Infos lowers;
    Infos uppers;
    Infos rows;
    for (const Banded& band : bands) {
      const Index top = band.lower + band.upper;
      Dense& ab = packed.emplace_back(top + band.lower + 1, band.a.cols, NAN);
      for_band(band.a, band.lower, band.upper, [&](Index i, Index j) { ab(top + i - j, j) = band.a(i, j); });
      room.emplace_back(std::min(band.a.rows, band.a.cols), 1);
      lowers.push_back(static_cast<std::int32_t>(band.lower));
      uppers.push_back(static_cast<std::int32_t>(band.upper));
      rows.push_back(static_cast<std::int32_t>(band.a.rows));
    }
    const StoredBatch ab = store(packed, way.storage);
    const StoredBatch pivots = store_integers(room, way.storage);
    const StoredBatch x = store(b, way.storage);
    const Vector<std::int32_t> each_lower(queue, lowers);
    const Vector<std::int32_t> each_upper(queue, uppers);
    const Vector<std::int32_t> each_rows(queue, rows);
    auto info = unset_info(std::ssize(bands));
    with_type(kind, [&]<class T>(T) {
      const bool own = way.storage >= BatchStorage::variable;
      const batched::Options options{.pivoting = way.pivoting};
      const auto swaps = pivots.view<std::int32_t>();
      BandView a(ab.view<T>(), std::ranges::max(lowers), std::ranges::max(uppers));
      if (own) a = a.with_widths(each_lower, each_upper);
      if (b.empty()) a = own ? a.with_rows(std::ranges::max(rows), each_rows) : a.with_rows(rows[0]);
      if (way.route == Route::band_driver) return batched::gbsv(queue, a, swaps, x.view<T>(), info, options);
      batched::gbtrf(queue, a, swaps, info, options);
      if (b.empty()) return;
      const Infos of_factoring = info.to_host();
      blas::fill(queue, unset, info);
      batched::gbtrs(queue, way.op, a, swaps, x.view<T>(), info, options);
      EXPECT_EQ(info.to_host(), of_factoring);
    });

    Outcome got{{}, x.download(), info.to_host()};
    Matrices factored = ab.download();
    const Matrices swaps = pivots.download();
    for (std::size_t k = 0; k < bands.size(); ++k) {
      const Index top = bands[k].lower + bands[k].upper;
      Dense full(bands[k].a.rows, bands[k].a.cols);
      for_band(full, bands[k].lower, top,
               [&](Index i, Index j) { full(i, j) = std::exchange(factored[k](top + i - j, j), NAN); });
      EXPECT_TRUE(identical(factored[k], Dense(factored[k].rows, factored[k].cols, NAN))) << "a corner was written";
      got.lu.push_back({full, swaps[k]});
    }
    return got;
  }

  static Matrices diagonals(const Bands& bands, Index offset) {
    Matrices all;
    for (const Banded& band : bands) {
      Dense& values = all.emplace_back(std::max<Index>(band.a.cols - std::abs(offset), 0), 1, NAN);
      if (offset == 2) continue;
      for_band(band.a, -offset, offset, [&](Index i, Index j) { values(std::min(i, j), 0) = band.a(i, j); });
    }
    return all;
  }

  Outcome run_tridiagonal(const Bands& bands, const Matrices& b, Way way) {
    Matrices room;
    for (const Banded& band : bands) room.emplace_back(band.a.cols, 1);
    const StoredBatch dl = store(diagonals(bands, -1), way.storage);
    const StoredBatch d = store(diagonals(bands, 0), way.storage);
    const StoredBatch du = store(diagonals(bands, 1), way.storage);
    const StoredBatch du2 = store(diagonals(bands, 2), way.storage);
    const StoredBatch pivots = store_integers(room, way.storage);
    const StoredBatch x = store(b, way.storage);
    auto info = unset_info(std::ssize(bands));
    const bool driver = way.route == Route::tridiagonal_driver;
    with_type(kind, [&]<class T>(T) {
      const batched::Options options{.pivoting = way.pivoting};
      const auto swaps = pivots.view<std::int32_t>();
      if (driver) return batched::gtsv(queue, dl.view<T>(), d.view<T>(), du.view<T>(), x.view<T>(), info, options);
      batched::gttrf(queue, dl.view<T>(), d.view<T>(), du.view<T>(), du2.view<T>(), swaps, info, options);
      const Infos of_factoring = info.to_host();
      blas::fill(queue, unset, info);
      batched::gttrs(queue, way.op, dl.view<T>(), d.view<T>(), du.view<T>(), du2.view<T>(), swaps, x.view<T>(), info,
                     options);
      EXPECT_EQ(info.to_host(), of_factoring);
    });

    Outcome got{{}, x.download(), info.to_host()};
    const std::array parts{dl.download(), d.download(), du.download(), (driver ? dl : du2).download()};
    const Matrices swaps = pivots.download();
    for (std::size_t k = 0; k < bands.size(); ++k) {
      Dense full(bands[k].a.rows, bands[k].a.cols);
      for_band(full, 1, 2, [&](Index i, Index j) { full(i, j) = parts.at(j - i + 1)[k](std::min(i, j), 0); });
      got.u.push_back(triangle_of(full, Triangle::upper));
      if (!driver) got.lu.push_back({full, swaps[k]});
    }
    return got;
  }
};
GABBRO_FOR_EACH_KIND(BatchedBand);

TEST_P(BatchedBand, TakesEveryStorageAndOp) {
  for (const BatchStorage storage : storages()) {
    check_each_way(random_bands(3, 9, 2, 3), Route::band, Pivoting::partial, storage);
    check_each_way(random_bands(3, 7, 1, 1), Route::tridiagonal, Pivoting::partial, storage);
  }
}

TEST_P(BatchedBand, SolvesEveryWidth) {
  std::vector<std::array<Index, 3>> shapes{{1, 0, 0}, {1, 2, 2},  {6, 0, 0},  {6, 0, 3},   {6, 3, 0},
                                           {4, 5, 6}, {30, 1, 1}, {33, 7, 2}, {48, 17, 9}, {90, 70, 3}};
  if (!emulated()) shapes.push_back({200, 32, 32});
  if (on_real_gpu()) shapes.insert(shapes.end(), {{1100, 3, 4}, {200, 140, 130}, {290, 270, 2}});
  for (const auto [n, lower, upper] : shapes) {
    // A random triangle is so ill-conditioned that its solutions overflow.
    const double shift = std::min(lower, upper) < 4 && n > 40 ? 2 : 0;
    check_each_way(random_bands(n < 40 ? 5 : 1, n, lower, upper, shift), Route::band, Pivoting::partial,
                   BatchStorage::packed, n == 30 ? 70 : 1);
  }
}

TEST_P(BatchedBand, SolvesEveryTridiagonalOrder) {
  for (const Index n : {1, 2, 3, 4, on_real_gpu() ? 1100 : 130}) {
    check_each_way(random_bands(n < 5 ? 70 : 2, n, 1, 1), Route::tridiagonal, Pivoting::partial,
                   BatchStorage::interleaved);
  }
}

TEST_P(BatchedBand, TakesMixedOrdersAndWidths) {
  Bands bands;
  Bands tridiagonal;
  for (Index k = 0; k < (on_real_gpu() ? 150 : 12); ++k) {
    const Index n = k * 7 % (on_real_gpu() ? 71 : 12);
    bands.push_back(random_band(n, n, k % 4, k % 5, k % 4 == 0 || k % 5 == 0 ? 3 : 0));
    tridiagonal.push_back(random_band(n, n, 1, 1));
  }
  for (const BatchStorage storage : variable_storages()) {
    check_each_way(bands, Route::band, Pivoting::partial, storage);
    check_each_way(tridiagonal, Route::tridiagonal, Pivoting::partial, storage);
  }
}

TEST_P(BatchedBand, FactorsRectangles) {
  const Bands bands{random_band(12, 5, 3, 1), random_band(5, 12, 2, 3), random_band(1, 4, 1, 1),
                    random_band(0, 3, 1, 0), random_band(4, 1, 2, 0)};
  const Outcome mixed = run(bands, {}, {.storage = BatchStorage::variable});
  EXPECT_EQ(mixed.info, Infos(5, 0));
  expect_factors(bands, mixed, Pivoting::partial);
  for (const Banded& band : bands) {
    const Outcome alone = run({band}, {}, {});
    EXPECT_EQ(alone.info, Infos{0});
    expect_factors({band}, alone, Pivoting::partial);
  }
}

TEST_P(BatchedBand, AgreesWithTheTextbook) {
  for (const Pivoting pivoting : {Pivoting::partial, Pivoting::none}) {
    const double shift = pivoting == Pivoting::none ? 3 : 0;
    for (const Route route : {Route::band, Route::tridiagonal, Route::tridiagonal_driver}) {
      Bands bands = route == Route::band ? random_bands(2, 12, 3, 2, shift) : random_bands(2, 12, 1, 1, shift);
      // A tie, which the first row wins, and an element that pivoting would choose.
      for (Index i = 0; i <= bands[0].lower; ++i) bands[0].a(i, 0) = i % 2 == 0 ? 1 : -1;
      bands[1].a(1, 0) = 5;
      const Outcome got = run(bands, sides_for(bands, 1), {.route = route, .pivoting = pivoting});
      for (std::size_t k = 0; k < bands.size(); ++k) {
        const Lu expected = textbook_lu(bands[k].a, pivoting);
        const Dense error = route == Route::tridiagonal_driver
                                ? got.u[k] - triangle_of(expected.factors, Triangle::upper)
                                : got.lu[k].factors - expected.factors;
        EXPECT_LT(test_ratio(kind, error, norm1(expected.factors), 12), most_ratio);
        EXPECT_TRUE(route == Route::tridiagonal_driver || identical(got.lu[k].pivots, expected.pivots));
      }
    }
  }
}

TEST_P(BatchedBand, SolvesDominantSystemsWithoutPivoting) {
  check_each_way(random_bands(3, 20, 4, 2, 10), Route::band, Pivoting::none, BatchStorage::padded);
  check_each_way(random_bands(3, 20, 1, 1, 4), Route::tridiagonal, Pivoting::none, BatchStorage::padded);
}

TEST_P(BatchedBand, IsSafeAtExtremeScales) {
  const double huge = kind.eps < eps<float> ? 1e300 : 1e35;
  for (const Route route : {Route::band, Route::tridiagonal}) {
    Bands bands = route == Route::band ? random_bands(2, 6, 2, 1, 1.5) : random_bands(2, 6, 1, 1, 1.5);
    bands[0].a = rounded(kind, huge * bands[0].a);
    bands[1].a = rounded(kind, 1 / huge * bands[1].a);
    check_each_way(bands, route, Pivoting::partial, BatchStorage::packed);
  }
}

TEST_P(BatchedBand, NamesTheFirstZeroPivotAndKeepsTheRightHandSides) {
  Bands bands = random_bands(4, 6, 1, 1);
  for (Index i = 0; i < 6; ++i) bands[1].a(i, 2) = bands[1].a(i, 4) = bands[3].a(i, 5) = 0;
  const Matrices b = sides_for(bands, 2);
  for (const Route route : {Route::band, Route::band_driver, Route::tridiagonal, Route::tridiagonal_driver}) {
    const Outcome got = run(bands, b, {route});
    EXPECT_EQ(got.info, (Infos{0, 3, 0, 6}));
    expect_factors(bands, got, Pivoting::partial);
    EXPECT_TRUE(identical(got.x[1], b[1]) && identical(got.x[3], b[3]));
    for (const int k : {0, 2}) EXPECT_LT(solution_ratio(kind, bands[k].a, got.x[k], b[k]), most_ratio);

    Banded exchange{Dense(2, 2), 1, 1};
    exchange.a(0, 1) = exchange.a(1, 0) = 1;
    const Bands small{exchange, {Dense(2, 2, 1), 1, 1}};
    EXPECT_EQ(run(small, sides_for(small, 1), {route}).info, (Infos{0, 2}));
    EXPECT_EQ(run(small, sides_for(small, 1), {.route = route, .pivoting = Pivoting::none}).info, (Infos{1, 2}));
  }
}

}  // namespace
}  // namespace gabbro::test
