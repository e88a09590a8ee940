// For testing triangular solves and incomplete factorizations through the C API, with the element type as a value.
#pragma once

#include <algorithm>
#include <cmath>
#include <gabbro/handle.hpp>

#include "support/matrices.hpp"

namespace gabbro::test {

// The entries of a square matrix.
struct Sparse {
  Index n = 0;
  std::vector<Index> rows{};
  std::vector<Index> cols{};
  std::vector<Wide> values{};

  void add(Index row, Index col, Wide value) {
    rows.push_back(row);
    cols.push_back(col);
    values.push_back(value);
  }

  [[nodiscard]] Dense dense() const {
    Dense a(n, n);
    for (std::size_t k = 0; k < values.size(); ++k) a(rows[k], cols[k]) += values[k];
    return a;
  }

  [[nodiscard]] Dense column_of_values() const {
    Dense column(std::ssize(values), 1);
    column.values = values;
    return column;
  }

  // The first entry there.
  Wide& at(Index row, Index col) {
    std::size_t k = 0;
    while (rows.at(k) != row || cols.at(k) != col) ++k;
    return values[k];
  }
};

inline Sparse sparse_of(std::initializer_list<std::initializer_list<double>> rows) {
  Sparse a{.n = std::ssize(rows)};
  for (Index i = 0; i < a.n; ++i) {
    for (Index j = 0; j < a.n; ++j) {
      const double value = rows.begin()[i].begin()[j];
      if (value != 0) a.add(i, j, value);
    }
  }
  return a;
}

using SparseHandle = detail::Handle<gabbro_sparse, gabbro_sparse_retain, gabbro_sparse_release>;

class OnSparseFactors : public OnMatrices {
 protected:
  // Off the CPU, two types do for all but the first test of a suite.
  [[nodiscard]] bool spared() const {
    return queue.device().backend != Backend::cpu && kind.complex != (kind.eps < 1e-10) && !on_real_gpu();
  }

  Wide draw() { return kind.round(random_number<Wide>(rng)); }

  // Adds a diagonal that outweighs each row and column.
  Sparse dominant(Sparse a) {
    std::vector<double> weights(a.n, 1);
    for (std::size_t k = 0; k < a.values.size(); ++k) {
      weights[a.rows[k]] += std::abs(a.values[k]);
      weights[a.cols[k]] += std::abs(a.values[k]);
    }
    for (Index i = 0; i < a.n; ++i) a.add(i, i, kind.round(weights[i] * Wide(i % 3 == 0 ? -1 : 1, 0.25)));
    return a;
  }

  // About this many entries a row, anywhere beside the diagonal.
  Sparse scattered(Index n, Index per_row) {
    Sparse a{.n = n};
    std::vector<Index> latest(n, -1);
    for (Index i = 0; i < n; ++i) {
      latest[i] = i;
      for (Index k = 0; k < per_row; ++k) {
        const auto j = static_cast<Index>(rng() % n);
        if (std::exchange(latest[j], i) != i) a.add(i, j, kind.round(draw() / static_cast<double>(per_row)));
      }
    }
    return dominant(a);
  }

  // At these distances on both sides of the diagonal.
  Sparse banded(Index n, std::initializer_list<Index> distances) {
    Sparse a{.n = n};
    for (const Index distance : distances) {
      for (Index i = distance; i < n; ++i) {
        a.add(i, i - distance, draw() / 4.0);
        a.add(i - distance, i, draw() / 4.0);
      }
    }
    return dominant(a);
  }

  // One full row and column.
  Sparse arrow(Index n, Index hub) {
    Sparse a{.n = n};
    for (Index i = 0; i < n; ++i) {
      if (i == hub) continue;
      a.add(i, hub, draw());
      a.add(hub, i, draw());
    }
    return dominant(a);
  }

  [[nodiscard]] SparseHandle assemble(const Sparse& a, bool wide_indices = false) const {
    return assemble(a.n, a.n, a, {.wide_indices = wide_indices});
  }

  [[nodiscard]] SparseHandle assemble(Index rows, Index cols, const Sparse& a, const SparseOptions& options) const {
    const auto c_options = detail::to_c(options);
    SparseHandle handle;
    detail::check(gabbro_sparse_from_triplets(queue.handle(), rows, cols, VectorView<const Index>(a.rows).c_view(),
                                              VectorView<const Index>(a.cols).c_view(),
                                              place(a.column_of_values()).c_vector(), &c_options, handle.out()));
    return handle;
  }

  void update(const SparseHandle& handle, const Sparse& a) const {
    detail::check(gabbro_sparse_update(queue.handle(), handle.get(), place(a.column_of_values()).c_vector()));
  }
};

}  // namespace gabbro::test
