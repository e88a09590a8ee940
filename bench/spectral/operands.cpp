#include "spectral/operands.hpp"

#include <gabbro/batched_eigen.h>
#include <gabbro/eig.h>
#include <gabbro/eigh.h>
#include <gabbro/svd.h>

#include <gabbro/blas.hpp>
#include <gabbro/blas3.hpp>
#include <gabbro/eigen_report.hpp>
#include <gabbro/elementwise.hpp>
#include <limits>

namespace gabbro::bench {
namespace {

Index parts(const SpectralWork& work) { return work.routine == SpectralRoutine::geev ? 2 : 1; }

void require(const EigenReport& report) {
  if (!report.converged()) throw std::runtime_error(std::string("the library reports ") + name(report.outcome));
}

}  // namespace

SpectralOperands::SpectralOperands(Queue queue, const SpectralWork& work)
    : queue_(std::move(queue)),
      work_(work),
      a_(Matrix<double>::uninitialized(queue_, work.rows, work.cols * work.count)),
      values_(queue_, parts(work) * a_.cols()),
      left_(queue_, work.routine == SpectralRoutine::gesvd ? work.rows * work.cols : 0),
      right_(queue_, parts(work) * work.cols * a_.cols()),
      info_(queue_, work.count) {
  const gabbro_type type = work.routine == SpectralRoutine::geev ? GABBRO_COMPLEX_DOUBLE : GABBRO_DOUBLE;
  arrays_ = {.a = a_.view().c_view(),
             .values = {type, values_.data().address(), a_.cols(), 1},
             .left = {type, left_.data().address(), work.rows, left_.size() / work.rows, 1, work.rows},
             .right = {type, right_.data().address(), work.cols, a_.cols(), 1, work.cols},
             .info = info_.view().c_view()};
  if (work.deficient) {
    make_deficient();
  } else {
    blas::fill_random(queue_, Distribution::uniform_signed, 1, a_);
  }
  queue_.finish();
}

void SpectralOperands::make_deficient() {
  const Index rank = (work_.cols + 1) / 2;
  const MatrixView<double> tall(left_.data(), work_.rows, rank);
  const MatrixView<double> wide(right_.data(), rank, work_.cols);
  blas::fill_random(queue_, Distribution::uniform_signed, 1, tall);
  blas::fill_random(queue_, Distribution::uniform_signed, 2, wide);
  blas::gemm(queue_, Op::none, Op::none, 1, tall, wide, 0, a_);
}

// Only the batched routine of the library writes an info.
void SpectralOperands::spoil_results() {
  for (Vector<double>* result : {&values_, &left_, &right_}) {
    blas::fill(queue_, std::numeric_limits<double>::quiet_NaN(), *result);
  }
  blas::fill(queue_, work_.routine == SpectralRoutine::syev_batched ? -1 : 0, info_);
  queue_.finish();
}

void SpectralOperands::run_library() const {
  using detail::with_eigen_report;
  gabbro_queue* const queue = queue_.handle();
  const auto& [a, values, left, right, info] = arrays_;
  if (work_.routine == SpectralRoutine::syev_batched) run_batched();
  if (work_.routine == SpectralRoutine::syev)
    require(with_eigen_report(gabbro_eigh, queue, a, values, &right, nullptr));
  if (work_.routine == SpectralRoutine::gesvd) {
    require(with_eigen_report(gabbro_svd, queue, a, values, &left, &right, nullptr));
  }
  if (work_.routine == SpectralRoutine::geev) {
    require(with_eigen_report(gabbro_eig, queue, a, values, &right, nullptr, nullptr));
  }
}

void SpectralOperands::run_batched() const {
  const auto batch = [&](const gabbro_address& data, Index cols) {
    gabbro_batch_view view{};
    view.type = GABBRO_DOUBLE;
    view.data = data;
    view.count = work_.count;
    view.rows = work_.rows;
    view.cols = cols;
    view.row_stride = 1;
    view.col_stride = work_.rows;
    view.stride = work_.rows * cols;
    return view;
  };
  const gabbro_batch_view a = batch(arrays_.a.data, work_.cols);
  const gabbro_batch_view values = batch(arrays_.values.data, 1);
  const gabbro_batch_view vectors = batch(arrays_.right.data, work_.cols);
  detail::check(gabbro_batched_eigh(queue_.handle(), GABBRO_LOWER, &a, &values, &vectors, arrays_.info, nullptr));
}

}  // namespace gabbro::bench
