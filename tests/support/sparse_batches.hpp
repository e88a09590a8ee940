// For testing the solver of sparse batches.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "support/batches.hpp"

namespace gabbro::test {

struct CsrPattern {
  std::vector<Index> offsets{0};
  std::vector<Index> columns;

  [[nodiscard]] Index order() const { return std::ssize(offsets) - 1; }
  [[nodiscard]] Index size() const { return std::ssize(columns); }

  // Calls visit(k, row, column) for each entry.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (Index i = 0; i < order(); ++i) {
      for (Index k = offsets[i]; k < offsets[i + 1]; ++k) visit(k, i, columns[k]);
    }
  }
};

template <class Has>
CsrPattern pattern_where(Index order, const Has& has) {
  CsrPattern pattern;
  for (Index i = 0; i < order; ++i) {
    for (Index j = 0; j < order; ++j) {
      if (has(i, j)) pattern.columns.push_back(j);
    }
    pattern.offsets.push_back(pattern.size());
  }
  return pattern;
}

// The diagonal, and on both sides those at these distances, which rise.
inline CsrPattern diagonals(Index order, const std::vector<Index>& distances) {
  std::vector<Index> shifts{0};
  for (const Index distance : distances) {
    shifts.insert(shifts.begin(), -distance);
    shifts.push_back(distance);
  }
  CsrPattern pattern;
  for (Index i = 0; i < order; ++i) {
    for (const Index shift : shifts) {
      if (i + shift >= 0 && i + shift < order) pattern.columns.push_back(i + shift);
    }
    pattern.offsets.push_back(pattern.size());
  }
  return pattern;
}

inline Dense column_of(const std::vector<Wide>& values) {
  Dense column(std::ssize(values), 1);
  column.values = values;
  return column;
}

struct SparseSystems {
  CsrPattern pattern;
  Matrices values;
  Matrices b;
};

// One system, with every entry stored. `a` is by rows.
inline SparseSystems full_system(const std::vector<Wide>& a, const std::vector<Wide>& b) {
  return {pattern_where(std::ssize(b), [](Index, Index) { return true; }), {column_of(a)}, {column_of(b)}};
}

struct SparseRun {
  batched::SparseSolverOptions solver{};
  BatchStorage storage = BatchStorage::packed;
  Matrices guess{};
  std::vector<double> tolerances{};
  std::vector<double> absolute_tolerances{};
  std::vector<std::int32_t> active{};
  bool may_be_cut_short = false;
};

struct SparseAnswers {
  Matrices x;
  std::vector<std::int32_t> outcomes;
  std::vector<std::int32_t> iterations;
  std::vector<std::int32_t> rows;
  std::vector<double> residuals;

  [[nodiscard]] bool all(gabbro_outcome outcome) const {
    return std::ranges::count(outcomes, outcome) == std::ssize(outcomes);
  }
};

inline constexpr Method batched_methods[] = {Method::cg, Method::bicgstab};
inline constexpr Precond batched_preconds[] = {Precond::none, Precond::jacobi, Precond::ilu0};

class OnSparseBatches : public OnBatches {
 protected:
  // Positive definite for CG, which needs a symmetric pattern with sorted rows. Each diagonal entry outweighs its row.
  SparseSystems dominant_systems(const CsrPattern& pattern, Index count, Method method) {
    SparseSystems systems{pattern, random_matrices(count, pattern.size(), 1),
                          random_matrices(count, pattern.order(), 1)};
    for (Dense& a : systems.values) {
      pattern.for_each([&](Index k, Index i, Index j) {
        if (method != Method::cg || j >= i) return;
        const auto first = pattern.columns.begin();
        const auto mirror = std::lower_bound(first + pattern.offsets[j], first + pattern.offsets[j + 1], i);
        a.values[k] = std::conj(a.values[mirror - first]);
      });
      std::vector<double> weights(pattern.order(), 0.5);
      pattern.for_each([&](Index k, Index i, Index /*j*/) { weights[i] += std::abs(a.values[k]); });
      pattern.for_each([&](Index k, Index i, Index j) {
        if (i == j) a.values[k] = kind.round(weights[i]);
      });
    }
    return systems;
  }

  // Solves, and fails the test if a result is not the truth about its x.
  SparseAnswers solve(const SparseSystems& systems, const SparseRun& run) {
    SparseAnswers answers;
    with_type(kind, [&]<class T>(T /*type*/) { answers = solve_as<T>(systems, run); });
    for (std::size_t k = 0; k < answers.x.size() && !HasFailure(); ++k) {
      if (answers.outcomes[k] > 0 && answers.outcomes[k] != unset) expect_truthful(systems, run, answers, k);
    }
    return answers;
  }

  [[nodiscard]] bool single_precision() const { return kind.eps > eps<double>; }

  // Its loops are too short for long solves.
  [[nodiscard]] bool on_llvmpipe() const { return queue.device().name.find("llvmpipe") != std::string::npos; }

 private:
  template <class T>
  SparseAnswers solve_as(const SparseSystems& systems, const SparseRun& run) {
    using R = Real<T>;
    const CsrPattern& pattern = systems.pattern;
    const Index count = std::ssize(systems.b);
    const StoredBatch values = store(systems.values, run.storage);
    const StoredBatch b = store(systems.b, run.storage);
    const StoredBatch x =
        store(run.guess.empty() ? Matrices(count, Dense(pattern.order(), 1, std::nan(""))) : run.guess, run.storage);
    const Vector<R> tolerances(queue, std::vector<R>(run.tolerances.begin(), run.tolerances.end()));
    const Vector<R> absolute(queue, std::vector<R>(run.absolute_tolerances.begin(), run.absolute_tolerances.end()));
    const Vector<std::int32_t> active(queue, run.active);
    Vector<std::int32_t> outcomes = unset_info(count);
    Vector<std::int32_t> iterations = unset_info(count);
    Vector<std::int32_t> rows = unset_info(count);
    Vector<R> residuals(queue, count, R{unset});
    batched::SparseSolver<T>(queue, pattern.order(), pattern.offsets, pattern.columns, run.solver)
        .solve(values.view<const T>(), b.view<const T>(), x.view<T>(), {outcomes, iterations, residuals, rows},
               {.tolerances = tolerances,
                .absolute_tolerances = absolute,
                .active = active,
                .x_is_guess = !run.guess.empty()});
    const std::vector<R> found = residuals.to_host();
    return {x.download(), outcomes.to_host(), iterations.to_host(), rows.to_host(), {found.begin(), found.end()}};
  }

  [[nodiscard]] std::pair<double, double> tolerances_of(const SparseRun& run, std::size_t k) const {
    const std::pair none{0.0, 0.0};
    const std::pair own{run.tolerances.empty() ? 0 : run.tolerances[k],
                        run.absolute_tolerances.empty() ? 0 : run.absolute_tolerances[k]};
    const std::pair common{run.solver.tolerance, run.solver.absolute_tolerance};
    if (own != none) return own;
    return common != none ? common : std::pair{single_precision() ? 1e-5 : 1e-8, 0.0};
  }

  void expect_truthful(const SparseSystems& systems, const SparseRun& run, const SparseAnswers& answers,
                       std::size_t k) const {
    if (run.may_be_cut_short && answers.outcomes[k] == GABBRO_NOT_CONVERGED && std::isnan(answers.residuals[k])) return;
    ASSERT_TRUE(all_finite(answers.x[k])) << "system " << k;
    const bool finite_input =
        all_finite(systems.values[k]) && all_finite(systems.b[k]) && (run.guess.empty() || all_finite(run.guess[k]));
    if (!finite_input) {
      EXPECT_TRUE(answers.outcomes[k] == GABBRO_NOT_FINITE && std::isnan(answers.residuals[k])) << "system " << k;
      return;
    }
    const auto norm = [](const std::vector<Exact>& v) {
      long double size = 0;
      for (const Exact& value : v) size = std::hypot(size, std::abs(value));
      return size;
    };
    std::vector<Exact> r(systems.b[k].values.begin(), systems.b[k].values.end());
    const long double b_norm = norm(r);
    std::vector<Exact> doubts(r.size());
    systems.pattern.for_each([&](Index entry, Index i, Index j) {
      const Exact product = Exact(systems.values[k].values[entry]) * Exact(answers.x[k].values[j]);
      r[i] -= product;
      doubts[i] += 4 * std::numeric_limits<long double>::epsilon() * (std::abs(product) + std::abs(r[i]));
    });
    const long double residual = norm(r);
    const long double doubt = norm(doubts);
    // What twice the precision cannot resolve, the library adds to the residual.
    const long double unresolved = doubt / std::numeric_limits<long double>::epsilon() * kind.eps * kind.eps;
    EXPECT_GE(answers.residuals[k] * b_norm, 0.999 * residual - doubt) << "system " << k;
    EXPECT_LE(answers.residuals[k] * b_norm, 1.001 * residual + doubt + unresolved) << "system " << k;
    if (answers.outcomes[k] != GABBRO_CONVERGED) return;
    const auto [tolerance, absolute] = tolerances_of(run, k);
    EXPECT_LE(residual - doubt, std::max<long double>(tolerance * b_norm, absolute)) << "system " << k;
  }
};

}  // namespace gabbro::test
