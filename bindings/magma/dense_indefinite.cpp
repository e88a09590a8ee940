// Bunch and Kaufman's factorization. Gabbro keeps it as LAPACK's hetrf_rk does, and MAGMA as hetrf does: there the
// exchanges pass over earlier columns, D is whole, and both pivots of a block name the one row that it exchanged.
#include <gabbro/blas.h>
#include <gabbro/dense_ldlt.h>

#include <array>

#include "magma/dense.hpp"

namespace gabbro::magma {
namespace {

// Steps count in the order of elimination, so that the upper triangle looks like the lower.
class Steps {
 public:
  Steps(magma_uplo_t uplo, Int n) : lower_(uplo == MagmaLower), n_(n) {}

  // A step's position from 0, and the reverse.
  [[nodiscard]] Int at(Int step) const { return lower_ ? step : n_ - 1 - step; }

  [[nodiscard]] Matrix as_lower(const Matrix& a) const {
    if (lower_ || n_ == 0) return a;
    return {a.type, block(a, n_ - 1, n_ - 1, 1, 1).data, n_, n_, -a.row_stride, -a.col_stride};
  }

  // A block of D, whose last row was exchanged with another. All are steps.
  struct Block {
    Int first;
    Int last;
    Int partner;
  };

  // It reads either format. Empty if no factorization could have chosen these pivots.
  [[nodiscard]] std::vector<Block> blocks(const std::vector<Int>& pivots) const {
    std::vector<Block> found;
    for (Int first = 0; first < n_; first = found.back().last + 1) {
      const Int last = pivots[at(first)] < 0 ? first + 1 : first;
      if (last == n_ || (last > first && pivots[at(last)] >= 0)) return {};
      const Index row = std::abs(Index{pivots[at(last)]});
      if (row < 1 || row > n_ || at(static_cast<Int>(row - 1)) < last) return {};
      found.push_back({first, last, at(static_cast<Int>(row - 1))});
    }
    return found;
  }

 private:
  bool lower_;
  Int n_;
};

using Blocks = std::vector<Steps::Block>;

struct Factors {
  Matrix a;
  Vector e;
  Vector pivots;
};

Matrix subdiagonal(const Matrix& lower) {
  const Index n = std::max<Index>(lower.rows - 1, 0);
  return as_column(diagonal(block(lower, 1, 0, n, n)));
}

void exchange_earlier_columns(const Call& on, const Matrix& lower, const Steps::Block& step) {
  if (step.partner == step.last || step.first == 0) return;
  const Matrix rows = transposed(block(lower, 0, 0, lower.rows, step.first));
  check(gabbro_swap(on, column(rows, step.last), column(rows, step.partner)));
}

// Leaves LAPACK's format in `a` and in `pivots`, which lie on the host.
// NOLINTNEXTLINE(readability-non-const-parameter): they are written through a view
void to_lapack(const Call& on, const Steps& steps, const Factors& factors, Int* pivots) {
  std::vector<Int> found(static_cast<std::size_t>(factors.a.rows));
  on.copy(factors.pivots, host_vector(found.data(), factors.a.rows));
  const Matrix lower = steps.as_lower(factors.a);
  const HostArray e = on.download(as_column(factors.e));
  const HostArray below = on.download(subdiagonal(lower));
  const Blocks blocks = steps.blocks(found);
  for (const auto& step : blocks) {
    if (step.last == step.first) continue;
    store(below, step.first, load(e, steps.at(step.first)));
    found[steps.at(step.first)] = found[steps.at(step.last)];
  }
  on.copy(as_column(host_vector(below, subdiagonal(lower).rows)), subdiagonal(lower));
  for (Index k = std::ssize(blocks) - 1; k >= 0; --k) exchange_earlier_columns(on, lower, blocks[k]);
  on.copy(host_vector(found.data(), factors.a.rows), host_vector(pivots, factors.a.rows));
}

// Gabbro's `e`. Zeros take its elements' places in `below`, which is the subdiagonal.
Vector take_off_diagonals(Call& on, const Steps& steps, const Blocks& blocks, Array below, Int n) {
  const HostArray e(below.type, n);
  for (const auto& step : blocks) {
    if (step.last == step.first) continue;
    store(e, steps.at(step.first), load(below, step.first));
    store(below, step.first, {});
  }
  return on.clone(host_vector(e, n));
}

Factors from_lapack(Call& on, const Steps& steps, const Blocks& blocks, const Matrix& given, std::vector<Int> pivots) {
  const Matrix a = on.clone(given);
  const Matrix lower = steps.as_lower(a);
  for (const auto& step : blocks) {
    exchange_earlier_columns(on, lower, step);
    if (step.last > step.first) pivots[steps.at(step.first)] = -(steps.at(step.first) + 1);
  }
  const HostArray below = on.download(subdiagonal(lower));
  const Vector e = take_off_diagonals(on, steps, blocks, below, static_cast<Int>(a.rows));
  on.copy(as_column(host_vector(below, subdiagonal(lower).rows)), subdiagonal(lower));
  return {a, e, on.clone(host_vector(pivots.data(), a.rows))};
}

Factors factor(Call& on, magma_uplo_t uplo, const Matrix& a) {
  const Factors factors{a, on.temporary(a.type, a.rows), on.temporary(GABBRO_INT32, a.rows)};
  check(gabbro_hetrf(on, triangle(uplo), a, factors.e, factors.pivots, host_scalar(&on.info)));
  return factors;
}

void solve(const Call& on, magma_uplo_t uplo, const Factors& factors, const Matrix& b) {
  check(gabbro_hetrs(on, triangle(uplo), GABBRO_OP_NONE, factors.a, factors.e, factors.pivots, b));
}

void count_signs(const Call& on, magma_uplo_t uplo, const Matrix& a, const Vector& e, Int* counts) {
  std::array<Index, 3> wide{};
  check(gabbro_hetrf_inertia(on, triangle(uplo), a, e, host_vector(wide.data(), 3)));
  const std::array narrow{static_cast<Int>(wide[0]), static_cast<Int>(wide[1]), static_cast<Int>(wide[2])};
  on.copy(host_vector(narrow.data(), 3), magma_is_devptr(counts) == 1 ? on.vector(counts, 3) : host_vector(counts, 3));
}

}  // namespace

Int hetrf(const char* routine, magma_uplo_t uplo, Int n, Dense a, Int* pivots) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, any, leads(a.ld, n)});
    const Staged staged(on, a, n, n);
    to_lapack(on, {uplo, n}, factor(on, uplo, staged), pivots);
    staged.store();
  });
}

Int hetrs(const char* routine, magma_uplo_t uplo, Int n, Int nrhs, Dense a, const Int* pivots, Dense b,
          magma_queue_t queue) {
  return run(routine, queue, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, nrhs >= 0, any, leads(a.ld, n), any, any, leads(b.ld, n)});
    if (n == 0 || nrhs == 0) return;
    const Steps steps(uplo, n);
    const std::vector<Int> fetched = on.fetch(pivots, n);
    const Blocks blocks = steps.blocks(fetched);
    require({any, any, any, any, any, !blocks.empty()});
    solve(on, uplo, from_lapack(on, steps, blocks, a.view(on, n, n), fetched), b.view(on, n, nrhs));
  });
}

Int hesv(const char* routine, magma_uplo_t uplo, Int n, Int nrhs, Dense a, Int* pivots, Dense b) {
  return run(routine, nullptr, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, nrhs >= 0, any, leads(a.ld, n), any, any, leads(b.ld, n)});
    const Staged staged(on, a, n, n);
    const Factors factors = factor(on, uplo, staged);
    if (on.info == 0) {
      const Staged x(on, b, n, nrhs);
      solve(on, uplo, factors, x);
      x.store();
    }
    to_lapack(on, {uplo, n}, factors, pivots);
    staged.store();
  });
}

Int inertia(const char* routine, magma_uplo_t uplo, Int n, Dense a, const Int* pivots, Int* counts,
            magma_queue_t queue) {
  return run(routine, queue, [&](Call& on) {
    require({is_triangle(uplo), n >= 0, any, leads(a.ld, n)});
    const Steps steps(uplo, n);
    const Blocks blocks = steps.blocks(on.fetch(pivots, n));
    require({any, any, any, any, n == 0 || !blocks.empty()});
    const Matrix factors = a.view(on, n, n);
    const HostArray below = on.download(subdiagonal(steps.as_lower(factors)));
    count_signs(on, uplo, factors, take_off_diagonals(on, steps, blocks, below, n), counts);
  });
}

Int diagonal_inertia(const char* routine, Int n, Dense a, Int* counts, magma_queue_t queue) {
  return run(routine, queue, [&](Call& on) {
    require({n >= 0, any, leads(a.ld, n)});
    const Vector e = on.temporary(a.first.type, n);
    check(gabbro_fill(on, constant(e.type, 0), e));
    count_signs(on, MagmaLower, a.view(on, n, n), e, counts);
  });
}

}  // namespace gabbro::magma
