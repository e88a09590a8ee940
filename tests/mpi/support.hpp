// Every rank runs every test, on the device that GABBRO_DEVICE names. A rank that left a test early would hang the
// others, so the tests use EXPECT only.
#pragma once

#include <algorithm>
#include <gabbro/mpi.hpp>

#include "support/fixture.hpp"

namespace gabbro::test {

const Ranks& world();

// Uneven. Of four ranks, rank 1 has no rows.
RowRange uneven_share(Index order, Index block_size = 1);

inline bool is_last_rank() { return world().rank() == world().count() - 1; }

// Whether all ranks have these bytes.
bool same_on_all(const std::string& bytes);
bool same_on_all(const Report& report);

template <class T>
std::vector<T> own_part(const std::vector<T>& whole, RowRange rows) {
  return {whole.begin() + rows.first, whole.begin() + rows.first + rows.count};
}

template <class T = double>
HostCsr<T> generated(const std::string& name) {
  return read_sparse<T>(Queue("cpu"), name).to_host();
}

// One that need not be looked at again.
struct CheckedReport : Report {};

// A matrix that each rank has whole as well as dealt out, with b = A x for an x that is not smooth.
template <class T>
struct System {
  explicit System(const std::string& name, Index block_size = 1) : System(generated<T>(name), block_size) {}
  explicit System(HostCsr<T> given, Index block_size = 1)
      : host(std::move(given)),
        rows(uneven_share(host.rows, block_size)),
        a(dealt()),
        whole_b(times(wavy())),
        b(a, own_part(whole_b, rows)) {}

  [[nodiscard]] std::vector<T> wavy() const {
    std::vector<T> x(host.rows);
    for (Index i = 0; i < host.rows; ++i)
      x[i] = number<T>(1 + static_cast<double>(i % 7) / 8, static_cast<double>(i % 3) / 4);
    return x;
  }

  [[nodiscard]] std::vector<Exact> exact_product(const std::vector<T>& x, Op op) const {
    std::vector<Exact> y(host.rows);
    for (Index i = 0; i < host.rows; ++i) {
      for (Index k = host.row_offsets[i]; k < host.row_offsets[i + 1]; ++k) {
        const Exact entry = op == Op::adjoint ? std::conj(exact(host.values[k])) : exact(host.values[k]);
        y[op == Op::none ? i : host.col_indices[k]] += entry * exact(x[op == Op::none ? host.col_indices[k] : i]);
      }
    }
    return y;
  }

  [[nodiscard]] std::vector<T> times(const std::vector<T>& x, Op op = Op::none) const {
    std::vector<T> y;
    for (const Exact& sum : exact_product(x, op))
      y.push_back(number<T>(static_cast<double>(sum.real()), static_cast<double>(sum.imag())));
    return y;
  }

  // By MPI alone.
  [[nodiscard]] std::vector<T> gathered(const DistributedVector<T>& x) const {
    std::vector<T> whole(host.rows);
    std::ranges::copy(x.local().to_host(), whole.begin() + rows.first);
    MPI_Allreduce(MPI_IN_PLACE, whole.data(), static_cast<int>(whole.size() * sizeof(T)), MPI_BYTE, MPI_BOR,
                  MPI_COMM_WORLD);
    return whole;
  }

  // |b - op(A) x| / |b|, by code that the library has no part in.
  [[nodiscard]] double true_residual(const DistributedVector<T>& x, Op op = Op::none) const {
    const std::vector<Exact> y = exact_product(gathered(x), op);
    long double misfit = 0;
    long double size = 0;
    for (Index i = 0; i < host.rows; ++i) {
      misfit += std::norm(exact(whole_b[i]) - y[i]);
      size += std::norm(exact(whole_b[i]));
    }
    return static_cast<double>(std::sqrt(misfit / size));
  }

  [[nodiscard]] std::vector<T> own_values() const { return own_part(host.values, own_entries()); }

  [[nodiscard]] Solution<T> solve_alone(const SolverOptions& options) const {
    const auto whole = SparseMatrix<T>::from_csr(shared_queue(), host.rows, host.cols, host.row_offsets,
                                                 host.col_indices, host.values);
    return solve(whole, whole_b, options);
  }

  // Expects all ranks to agree that it converged, and to be right.
  CheckedReport solves(const SolverOptions& options, Op op = Op::none) const {  // NOLINT(modernize-use-nodiscard)
    const auto solution = solve(a, b, options, {.op = op});
    const double usual = sizeof(Real<T>) == 8 ? 1e-8 : 1e-5;
    const double tolerance = options.tolerance > 0 ? options.tolerance : usual;
    EXPECT_TRUE(solution.converged()) << solution.message;
    EXPECT_LE(true_residual(solution.best_iterate(), op), tolerance) << solution.message;
    EXPECT_TRUE(same_on_all(solution));
    return {solution};
  }

  HostCsr<T> host;
  RowRange rows;
  DistributedMatrix<T> a;
  std::vector<T> whole_b;
  DistributedVector<T> b;

 private:
  [[nodiscard]] RowRange own_entries() const {
    return {host.row_offsets[rows.first], host.row_offsets[rows.first + rows.count] - host.row_offsets[rows.first]};
  }

  [[nodiscard]] DistributedMatrix<T> dealt() const {
    std::vector<Index> offsets = own_part(host.row_offsets, {rows.first, rows.count + 1});
    for (Index& offset : offsets) offset -= own_entries().first;
    return DistributedMatrix<T>::from_csr(world(), shared_queue(), rows.count, offsets,
                                          own_part(host.col_indices, own_entries()), own_values());
  }
};

template <class T>
T& entry_of(HostCsr<T>& a, Index row, Index col) {
  Index k = a.row_offsets[row];
  while (a.col_indices.at(k) != col) ++k;
  return a.values[k];
}

}  // namespace gabbro::test
