// The steps of a solve that are the same for a whole matrix and for a rank's rows of it.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <gabbro/near_null_space.hpp>
#include <utility>

#include "outputs.hpp"
#include "problem.hpp"
#include "progress.hpp"
#include "text.hpp"

namespace gabbro::cli {

SolveResult described(const SolveCommand& command, const Problem& problem, const Queue& queue);

// The elements that go with a's rows, of columns that are `length` long. A file with one row stands for a column.
template <class T>
Matrix<T> columns_from(const Input& input, Index length, const Input& a, const Queue& queue) {
  Matrix<T> matrix = input.to_matrix<T>(queue);
  if (input.whole_rows() != 1 && input.whole_rows() == length) return matrix;
  const MatrixView<const T> all = length == 1 ? matrix.view() : matrix.view().transposed();
  return {queue, a.rows() == a.whole_rows() ? all : all.block(a.first_row(), 0, a.rows(), all.cols())};
}

template <class T>
void check_row_sums(const std::vector<T>& sums, Index first_row) {
  const auto finite = [](T sum) { return std::isfinite(std::real(sum)) && std::isfinite(std::imag(sum)); };
  if (const auto row = std::ranges::find_if_not(sums, finite); row != sums.end()) {
    throw Error(Status::bad_input, text("b = A*1 overflows in row ", first_row + (row - sums.begin()) + 1,
                                        "; scale the matrix, or give --rhs"));
  }
}

// The null spaces and the near null space, on a queue.
template <class T>
class Spaces {
 public:
  Spaces(const Problem& problem, const Queue& queue) : has_null_space_(problem.has_null_space()) {
    const Input& a = problem.matrix;
    if (problem.null_space) right_ = columns_from<T>(*problem.null_space, a.cols(), a, queue);
    if (problem.left_null_space) left_ = columns_from<T>(*problem.left_null_space, a.whole_rows(), a, queue);
    if (left_ && !right_) right_.emplace(queue, left_->rows(), 1, T{1});
    if (problem.near_null_space) modes_ = columns_from<T>(*problem.near_null_space, a.cols(), a, queue);
    if (!problem.own_modes) return;
    NearNullSpace<T> own = near_null_space<T>(queue, a);
    modes_ = std::move(own.basis);
    block_size_ = own.block_size;
  }

  // The result refers to this object.
  [[nodiscard]] SolverOptions with_modes(SolverOptions options) const {
    PrecondOptions& precond = options.precond_options;
    if (precond.block_size == 0) precond.block_size = block_size_;
    if (modes_) precond.near_null_space = *modes_;
    return options;
  }

  template <class AnyOperator>
  [[nodiscard]] AnyOperator around(const AnyOperator& a) const {
    if (left_) return a.with_null_space(*right_, *left_);
    if (right_) return a.with_null_space(*right_);
    return has_null_space_ ? a.with_constant_null_space() : a;
  }

 private:
  bool has_null_space_;
  Index block_size_ = 0;
  std::optional<Matrix<T>> right_;
  std::optional<Matrix<T>> left_;
  std::optional<Matrix<T>> modes_;
};

Report not_begun(const Report& first);

template <class T, class AnySolver>
void solve_each_column(AnySolver& solver, const Matrix<T>& b, Matrix<T>& x, SolveOptions<T> options, bool x_is_guess,
                       const std::function<bool()>& stopped, SolveResult& result) {
  for (Index j = 0; j < b.cols(); ++j) {
    if (x_is_guess) options.guess = x.col(j);
    const bool skipped = j > 0 && stopped();
    Report report = skipped ? not_begun(result.columns.front()) : solver.solve(b.col(j), x.col(j), options);
    result.attempts.insert(result.attempts.end(), report.attempts.begin(), report.attempts.end());
    const Index repeated = result.history.empty() || report.history.empty() ? 0 : 1;
    result.history.insert(result.history.end(), report.history.begin() + repeated, report.history.end());
    report.history = std::vector<double>();
    result.columns.push_back(std::move(report));
  }
}

// Puts the reports in the command line's words, adds the warnings, and writes --plot.
void conclude(const SolveCommand& command, bool rows_sum_to_zero, SolveResult& result);

// NumPy expects one column as an array with one index.
template <class T>
void write_solution(const SolveCommand& command, const Matrix<T>& x) {
  const Activity activity(writing(*command.out));
  const WriteOptions options{.threads = command.threads};
  x.cols() == 1 ? write(x.queue(), *command.out, x.view().col(0), options) : write(*command.out, x, options);
}

}  // namespace gabbro::cli
