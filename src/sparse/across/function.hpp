// A matrix-free operator across ranks. Each rank's function fetches what it needs of the others.
#pragma once

#include "core/partition.hpp"

namespace gabbro::impl {

template <class T>
class FunctionAcross final : public Operator<T>, public AcrossRanks {
 public:
  // Collective. It promises only what all ranks do; one without rows needs no diagonal.
  FunctionAcross(Queue& queue, const SharedPartition& partition, std::shared_ptr<const Operator<T>> own)
      : Operator<T>(queue, own->rows(), own->cols()),
        AcrossRanks(partition),
        own_(std::move(own)),
        hermitian_(partition->ranks().all(own_->hermitian(queue))),
        has_diagonal_(partition->ranks().all(own_->has_diagonal() || own_->rows() == 0)),
        has_adjoint_(partition->ranks().all(own_->has_adjoint())) {}

  void apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override {
    own_->apply(queue, x, y, stop);
  }
  void apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override {
    own_->apply_adjoint(queue, x, y, stop);
  }
  [[nodiscard]] bool has_adjoint() const override { return has_adjoint_; }
  [[nodiscard]] bool hermitian(Queue& /*queue*/) const override { return hermitian_; }
  [[nodiscard]] bool has_diagonal() const override { return has_diagonal_; }
  void copy_diagonal(Queue& queue, Pointer<T> diagonal) const override { own_->copy_diagonal(queue, diagonal); }

 private:
  std::shared_ptr<const Operator<T>> own_;
  bool hermitian_;
  bool has_diagonal_;
  bool has_adjoint_;
};

}  // namespace gabbro::impl
