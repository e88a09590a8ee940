// Looking at a matrix before solving with it. inspect.h describes each call and member.
#pragma once

#include <gabbro/inspect.h>

#include <gabbro/io.hpp>
#include <gabbro/solve.hpp>
#include <string>
#include <vector>

namespace gabbro {

struct Inspection {
  Index zero_entries = 0;
  Index nan_entries = 0;
  Index infinite_entries = 0;
  bool symmetric = false;
  bool skew_symmetric = false;
  bool hermitian = false;
  bool symmetric_pattern = false;
  double asymmetry = 0;
  Index shortest_row = 0;
  Index longest_row = 0;
  Index empty_rows = 0;
  Index empty_cols = 0;
  Index lower_bandwidth = 0;
  Index upper_bandwidth = 0;
  Index positive_diagonal = 0;
  Index negative_diagonal = 0;
  Index zero_diagonal = 0;
  Index dominant_rows = 0;
  double least_diagonal = 0;
  double largest_diagonal = 0;
  double least_nonzero = 0;
  double largest_entry = 0;
  double frobenius_norm = 0;
};

[[nodiscard]] inline Inspection inspect(const Input& input) {
  auto found = detail::sized<gabbro_inspection>();
  detail::check(gabbro_input_inspect(input.handle(), &found));
  return {.zero_entries = found.zero_entries,
          .nan_entries = found.nan_entries,
          .infinite_entries = found.infinite_entries,
          .symmetric = found.symmetric != 0,
          .skew_symmetric = found.skew_symmetric != 0,
          .hermitian = found.hermitian != 0,
          .symmetric_pattern = found.symmetric_pattern != 0,
          .asymmetry = found.asymmetry,
          .shortest_row = found.shortest_row,
          .longest_row = found.longest_row,
          .empty_rows = found.empty_rows,
          .empty_cols = found.empty_cols,
          .lower_bandwidth = found.lower_bandwidth,
          .upper_bandwidth = found.upper_bandwidth,
          .positive_diagonal = found.positive_diagonal,
          .negative_diagonal = found.negative_diagonal,
          .zero_diagonal = found.zero_diagonal,
          .dominant_rows = found.dominant_rows,
          .least_diagonal = found.least_diagonal,
          .largest_diagonal = found.largest_diagonal,
          .least_nonzero = found.least_nonzero,
          .largest_entry = found.largest_entry,
          .frobenius_norm = found.frobenius_norm};
}

// The entries of each block.
struct BlockCounts {
  Index rows = 0;  // Of blocks.
  Index cols = 0;
  std::vector<Index> counts;

  [[nodiscard]] Index operator()(Index i, Index j) const { return counts[static_cast<std::size_t>(i * cols + j)]; }
};

[[nodiscard]] inline BlockCounts count_blocks(const Input& input, Index block_rows, Index block_cols) {
  const auto along = [](Index length, Index block) { return length > 0 && block > 0 ? (length - 1) / block + 1 : 0; };
  BlockCounts grid{along(input.rows(), block_rows), along(input.cols(), block_cols), {}};
  if (grid.cols > 0 && grid.rows > INT64_MAX / 8 / grid.cols) {
    throw Error(Status::out_of_memory, "count_blocks: there are too many blocks; make them larger");
  }
  const Index blocks = grid.rows * grid.cols;
  grid.counts.resize(static_cast<std::size_t>(blocks));
  detail::check(gabbro_input_count_blocks(input.handle(), block_rows, block_cols, grid.counts.data(), blocks));
  return grid;
}

struct SolverChoice {
  Method method = Method::automatic;
  Precond precond = Precond::automatic;
  std::string reason;
};

namespace detail {

template <class Choose, class A>
SolverChoice choose_solver(Choose c_choose, const Queue& queue, const A& a, const SolverOptions& options) {
  gabbro_precond_options nested;
  const auto c_options = to_c(options, nested);
  auto choice = sized<gabbro_solver_choice>();
  check_callbacks([&] { return c_choose(queue.handle(), a, &c_options, &choice); });
  return {static_cast<Method>(choice.method), static_cast<Precond>(choice.precond), choice.reason};
}

}  // namespace detail

// What Solver(a, options) would begin with.
template <class T>
[[nodiscard]] SolverChoice choose_solver(const Operator<T>& a, const SolverOptions& options = {}) {
  return detail::choose_solver(gabbro_choose_solver, a.queue(), a.handle(), options);
}

template <class T>
[[nodiscard]] SolverChoice choose_solver(const SparseMatrix<T>& a, const SolverOptions& options = {}) {
  return choose_solver(Operator<T>(a), options);
}

template <ReadableMatrix A>
[[nodiscard]] SolverChoice choose_solver(const Queue& queue, const A& a, const SolverOptions& options = {}) {
  const MatrixView<const detail::ValueOf<A>> view = a;
  return detail::choose_solver(gabbro_choose_solver_dense, queue, view.c_view(), options);
}

template <class T>
[[nodiscard]] SolverChoice choose_solver(const Matrix<T>& a, const SolverOptions& options = {}) {
  return choose_solver(a.queue(), a, options);
}

}  // namespace gabbro
