#include "dense/operands.hpp"

#include <gabbro/blas3.h>
#include <gabbro/dense_cholesky.h>
#include <gabbro/dense_lu.h>
#include <gabbro/dense_qr.h>
#include <gabbro/elementwise.h>
#include <gabbro/least_squares.h>

#include <cmath>
#include <gabbro/solve.hpp>
#include <numbers>
#include <numeric>

#include "batched/operands.hpp"

namespace gabbro::bench {
namespace {

using detail::check;

// Each element becomes its real part plus the shift.
template <class R>
void shift(const Queue& queue, const gabbro_vector_view& elements, Index parts, double amount) {
  std::vector<R> host(static_cast<std::size_t>(elements.size * parts));
  const gabbro_vector_view on_host{elements.type, Pointer<R>(host.data()).address(), elements.size, 1};
  check(gabbro_copy_vector(queue.handle(), elements, on_host));
  for (Index k = 0; k < std::ssize(host); ++k) host[k] = k % parts == 0 ? host[k] + static_cast<R>(amount) : 0;
  check(gabbro_copy_vector(queue.handle(), on_host, elements));
}

// As a number, every bit set is NaN.
void spoil(const Queue& queue, const gabbro_address& data, Index bytes) {
  const std::int32_t bits = -1;
  const VectorView<std::int32_t> words(Pointer<std::int32_t>(data), bytes / 4);
  if (bytes > 0) check(gabbro_fill(queue.handle(), ScalarView<const std::int32_t>(bits).c_view(), words.c_view()));
}

}  // namespace

DenseOperands::DenseOperands(Queue queue, const DenseWork& work) : queue_(std::move(queue)), work_(work) {
  arrays_.a = random_matrix(work.cols);
  arrays_.result = matrix(work.cols);
  arrays_.tau = vector(work.tag(), work.element_bytes(), work.cols);
  arrays_.pivots = vector(GABBRO_INT32, 4, work.cols);
  arrays_.info = vector(GABBRO_INT32, 4, 1);
  if (work.multiplies()) arrays_.b = random_matrix(work.cols);
  if (work.solves()) {
    arrays_.rhs = {work.tag(), random_matrix(1).data, work.rows, 1};
    arrays_.x = vector(work.tag(), work.element_bytes(), work.cols);
  }
  if (work.routine == DenseRoutine::potrf) make_definite();
  if (work.routine == DenseRoutine::refined_solve) make_well_conditioned();
  queue_.finish();
}

gabbro_vector_view DenseOperands::vector(gabbro_type type, Index element_bytes, Index size) {
  buffers_.push_back(Vector<std::int32_t>::uninitialized(queue_, size * element_bytes / 4));
  return {type, buffers_.back().data().address(), size, 1};
}

gabbro_matrix_view DenseOperands::matrix(Index cols) {
  return {work_.tag(), vector(work_.tag(), work_.element_bytes(), work_.rows * cols).data, work_.rows, cols, 1,
          work_.rows};
}

gabbro_matrix_view DenseOperands::random_matrix(Index cols) {
  const gabbro_matrix_view a = matrix(cols);
  check(gabbro_fill_random(queue_.handle(), GABBRO_DISTRIBUTION_UNIFORM_SIGNED, buffers_.size(), a));
  return a;
}

// A complex entry is up to sqrt(2) long.
void DenseOperands::make_definite() const {
  const gabbro_vector_view diagonal{work_.tag(), arrays_.a.data, work_.rows, work_.rows + 1};
  const Index parts = work_.complex() ? 2 : 1;
  (work_.single() ? shift<float> : shift<double>)(queue_, diagonal, parts, static_cast<double>(parts * work_.rows));
}

// A random matrix's eigenvalues fill the disc of radius sqrt(n / 3). A shift to just beyond its edge leaves a condition
// of up to about 1000. The shift goes into row (step j mod n) of column j, so that LU has rows to interchange.
void DenseOperands::make_well_conditioned() const {
  const Index n = work_.rows;
  const double root = std::sqrt(static_cast<double>(n));
  const double amount = root / std::numbers::sqrt3 * (1 + std::max(0.02, 3 / root));
  Index step = 61;
  while (std::gcd(step, n) != 1) ++step;
  for (Index j = 0; j < n;) {
    const Index i = step * j % n;
    const Index count = std::min(n - j, (n - i + step - 1) / step);
    shift<double>(queue_, {GABBRO_DOUBLE, (Pointer<double>(arrays_.a.data) + (i + j * n)).address(), count, n + step},
                  1, amount);
    j += count;
  }
}

void DenseOperands::restore_input() const { check(gabbro_copy_matrix(queue_.handle(), arrays_.a, arrays_.result)); }

void DenseOperands::spoil_results() const {
  const Index bytes = work_.element_bytes();
  spoil(queue_, arrays_.tau.data, arrays_.tau.size * bytes);
  spoil(queue_, arrays_.x.data, arrays_.x.size * bytes);
  spoil(queue_, arrays_.pivots.data, arrays_.pivots.size * 4);
  spoil(queue_, arrays_.info.data, 4);
  if (work_.multiplies()) spoil(queue_, arrays_.result.data, work_.rows * work_.cols * bytes);
}

std::string DenseOperands::run_library() const {
  if (work_.solves()) return work_.routine == DenseRoutine::lstsq ? solve_least_squares() : solve_refined();
  gabbro_queue* const queue = queue_.handle();
  const gabbro_scalar_view info{GABBRO_INT32, arrays_.info.data};
  if (work_.routine == DenseRoutine::getrf) check(gabbro_getrf(queue, arrays_.result, arrays_.pivots, info));
  if (work_.routine == DenseRoutine::potrf) check(gabbro_potrf(queue, GABBRO_LOWER, arrays_.result, info));
  if (work_.routine == DenseRoutine::geqrf) check(gabbro_geqrf(queue, arrays_.result, arrays_.tau));
  if (work_.multiplies()) {
    const Coefficients coefficients(work_.single());
    const auto scalar = [&](const void* value) {
      return gabbro_scalar_view{work_.tag(), {nullptr, const_cast<void*>(value), 0}};
    };
    check(gabbro_gemm(queue, GABBRO_OP_NONE, GABBRO_OP_NONE, scalar(coefficients.one()), arrays_.a, arrays_.b,
                      scalar(coefficients.zero()), arrays_.result));
  }
  return "";
}

std::string DenseOperands::solve_least_squares() const {
  const auto as_column = [](const gabbro_vector_view& x) {
    return gabbro_matrix_view{x.type, x.data, x.size, 1, 1, x.size};
  };
  auto report = detail::sized<gabbro_lstsq_report>();
  check(gabbro_lstsq(queue_.handle(), arrays_.a, as_column(arrays_.rhs), as_column(arrays_.x), nullptr, &report));
  if (report.outcome != GABBRO_CONVERGED) throw std::runtime_error("the solve reports a failure");
  return gabbro_lstsq_path_name(report.path);
}

std::string DenseOperands::solve_refined() const {
  const Index n = work_.rows;
  Solver<double> solver(queue_, MatrixView<const double>(Pointer<const double>(arrays_.a.data), n, n),
                        {.method = Method::lu, .mixed_precision = true});
  const Report report = solver.solve(VectorView<const double>(Pointer<const double>(arrays_.rhs.data), n),
                                     VectorView<double>(Pointer<double>(arrays_.x.data), n));
  if (report.outcome != Outcome::converged) throw std::runtime_error(report.message);
  return std::string(name(report.mixed)) + ", " + std::to_string(report.iterations) + " steps";
}

}  // namespace gabbro::bench
