#include "verify.hpp"

#include <algorithm>
#include <cmath>
#include <gabbro/blas3.hpp>

#include "worsen.hpp"

namespace gabbro::cli {
namespace {

// Columns at a time, which bounds the check's memory.
constexpr Index panel_width = 512;

template <class T>
class Verifier {
 public:
  Verifier(const Job& job, SpectrumResult& result) : queue_(job.checker), result_(result) {
    if (job.subject.input().dense() && !result.iterative) {
      dense_ = job.subject.dense<T>(queue_);
    } else {
      sparse_ = job.subject.sparse<T>(queue_);
    }
  }

  // op(A) x = value y for each pair of columns.
  void residuals(Op op, const Matrix<T>& x, const Matrix<T>& y) {
    const Index rows = y.rows();
    const double norm = result_.norm > 0 ? result_.norm : 1;
    for (Index first = 0; first < x.cols(); first += panel_width) {
      const Index width = std::min(panel_width, x.cols() - first);
      const std::vector<T> found = product(op, panel(x, first, width), rows);
      const std::vector<T> wanted = Matrix<T>(queue_, panel(y, first, width)).to_host();
      for (Index j = 0; j < width; ++j) {
        const T value = as<T>(result_.values[first + j]) / norm;
        double square = 0;
        for (Index k = j * rows; k < (j + 1) * rows; ++k) square += std::norm(found[k] / norm - value * wanted[k]);
        worsen(result_.residuals[first + j], std::sqrt(square));
      }
    }
  }

  // The largest element of |Q^H Q - I|, or of its diagonal alone.
  void orthogonality(const Matrix<T>& q, bool lengths_only) {
    for (Index first = 0; first < q.cols(); first += panel_width) {
      const Index width = std::min(panel_width, q.cols() - first);
      const Index height = lengths_only ? width : q.cols() - first;
      auto on_device = Matrix<T>::uninitialized(queue_, height, width);
      blas::gemm(queue_, Op::adjoint, Op::none, 1, panel(q, first, height), panel(q, first, width), 0, on_device);
      const std::vector<T> gram = on_device.to_host();
      for (Index j = 0; j < width; ++j) {
        worsen(result_.orthogonality, std::abs(gram[j + j * height] - 1.0));
        for (Index i = j + 1; i < height && !lengths_only; ++i) {
          worsen(result_.orthogonality, std::abs(gram[i + j * height]));
        }
      }
    }
  }

 private:
  static MatrixView<const T> panel(const Matrix<T>& a, Index first, Index width) {
    return a.view().block(0, first, a.rows(), width);
  }

  [[nodiscard]] std::vector<T> product(Op op, MatrixView<const T> x, Index rows) const {
    auto y = Matrix<T>::uninitialized(queue_, rows, x.cols());
    if (dense_) blas::gemm(queue_, op, Op::none, 1, *dense_, x, 0, y);
    if (sparse_) multiply(*sparse_, x, y, op);
    return y.to_host();
  }

  Queue queue_;
  SpectrumResult& result_;
  std::optional<Matrix<T>> dense_;
  std::optional<SparseMatrix<T>> sparse_;
};

template <class T>
void verify_bases(const Job& job, const Bases<T>& bases, SpectrumResult& result) {
  for (const Complex value : result.values) result.norm = std::max(result.norm, std::abs(value));
  result.norm = std::clamp(result.norm, job.subject.least_norm(), std::numeric_limits<double>::max());
  result.residuals.assign(result.values.size(), 0);
  result.orthogonality = 0;
  Verifier<T> verifier(job, result);
  verifier.residuals(Op::none, bases.right, bases.left ? *bases.left : bases.right);
  verifier.orthogonality(bases.right, job.routine == Routine::eig || job.routine == Routine::eig_unbalanced);
  if (bases.left) {
    verifier.residuals(Op::adjoint, *bases.left, bases.right);
    verifier.orthogonality(*bases.left, false);
  }
  result.residual = 0;
  for (const double residual : result.residuals) worsen(result.residual, residual);
}

}  // namespace

void verify(const Job& job, const Vectors& vectors, SpectrumResult& result) {
  if (const auto* real = std::get_if<Bases<double>>(&vectors)) verify_bases(job, *real, result);
  if (const auto* complex = std::get_if<Bases<Complex>>(&vectors)) verify_bases(job, *complex, result);
}

}  // namespace gabbro::cli
