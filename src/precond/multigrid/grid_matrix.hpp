// A matrix of the hierarchy with its plan. Unlike a SparseMatrix, it lets its arrays be rewritten and taken back.
#pragma once

#include "sparse/matrix.hpp"
#include "sparse/narrow.hpp"

namespace gabbro::impl::multigrid {

template <class T>
NarrowCsr<T> with_pattern_of(const NarrowCsr<T>& a, Array<T> values) {
  return {a.rows, a.cols, a.offsets.borrow(), a.columns.borrow(), std::move(values), {}};
}

template <class T>
class GridMatrix final : public Operator<T> {
 public:
  GridMatrix(Queue& queue, NarrowCsr<T> csr, gabbro_storage wish = GABBRO_STORAGE_CSR)
      : Operator<T>(queue, csr.rows, csr.cols), csr_(std::move(csr)), plan_(queue, csr_, wish) {
    forget_adjoint(queue);
  }

  [[nodiscard]] const NarrowCsr<T>& csr() const { return std::get<NarrowCsr<T>>(csr_); }
  [[nodiscard]] NarrowCsr<T> release() && { return std::move(std::get<NarrowCsr<T>>(csr_)); }

  // After the values have been rewritten.
  void refresh(Queue& queue) {
    plan_.refresh(queue, csr_);
    forget_adjoint(queue);
  }

  // A plan with a copy of its own needs them no longer. Only products with the matrix itself work until they are back.
  void shed_values() {
    if (plan_.tiles() == nullptr) std::get<NarrowCsr<T>>(csr_).values = {};
  }
  void regain_values(Queue& queue) {
    auto& a = std::get<NarrowCsr<T>>(csr_);
    if (a.values.size() == 0) a.values = {queue, a.columns.size()};
  }

  // y += A x
  void add_product(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const {
    plan_.multiply(queue, csr_, {.x = x, .y = y, .beta = {make<T>(1)}, .stop = stop});
  }

  void apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override {
    plan_.multiply(queue, csr_, {.x = x, .y = y, .stop = stop});
  }
  Index apply_and_dot(Queue& queue, Pointer<const T> x, Pointer<T> y, const ProductDots<T>& dots,
                      StopFlag stop) const override {
    return plan_.multiply(queue, csr_, {.x = x, .y = y, .dots = dots, .stop = stop});
  }
  [[nodiscard]] bool has_adjoint() const override { return true; }
  void apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override {
    for_adjoint_->apply_adjoint(queue, x, y, stop);
  }
  [[nodiscard]] bool hermitian(Queue& /*queue*/) const override { return false; }
  [[nodiscard]] bool has_diagonal() const override { return false; }
  void copy_diagonal(Queue& /*queue*/, Pointer<T> /*diagonal*/) const override {}

 private:
  void forget_adjoint(Queue& queue) {
    for_adjoint_ =
        std::make_unique<SparseMatrix<T>>(queue, with_pattern_of(csr(), csr().values.borrow()), Storage::csr);
  }

  AnyCsr<T> csr_;
  Plan<T> plan_;
  std::unique_ptr<SparseMatrix<T>> for_adjoint_;  // It borrows the arrays, and transposes them when first used.
};

}  // namespace gabbro::impl::multigrid
