// A sparse matrix with the plans for its products, which are made on first use and kept in step with its values.
#pragma once

#include <atomic>
#include <gabbro/sparse.hpp>
#include <mutex>
#include <optional>

#include "core/operator.hpp"
#include "sparse/csr.hpp"
#include "sparse/plan.hpp"

namespace gabbro::impl {

// Several queues may multiply by it at once, but not during an update.
template <class T>
class SparseMatrix final : public Operator<T> {
 public:
  SparseMatrix(Queue& queue, AnyCsr<T> csr, Storage wish);
  ~SparseMatrix() override;

  [[nodiscard]] const AnyCsr<T>& csr() const { return csr_; }

  // The values are on the device, or on the host, and then the call waits.
  void update(Queue& queue, VectorView<const T> values);

  // Of op(A).
  [[nodiscard]] gabbro_plan_info plan(Queue& queue, Op op) const;
  void multiply(Queue& queue, Op op, Product<T> product) const;

  // What products with op(A) read, for other kernels than multiply's. An adjoint's values are not conjugated.
  struct Planned {
    const AnyCsr<T>& csr;
    const Plan<T>& plan;
  };
  [[nodiscard]] Planned planned(Queue& queue, Op op) const;

  // csr(), for a queue that may not be the one of the latest update.
  [[nodiscard]] const AnyCsr<T>& csr_for(const Queue& queue) const;

  // The nearest to b - A x, where residual() errs on the large side.
  void nearest_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const;

  // A graph may replay a captured update at any time, unseen.
  [[nodiscard]] std::uint64_t version() const override { return update_captured_ ? ++version_ : version_.load(); }
  void prepare(Queue& queue) const override { static_cast<void>(own_plan(queue)); }
  void apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override;
  Index apply_and_dot(Queue& queue, Pointer<const T> x, Pointer<T> y, const ProductDots<T>& dots,
                      StopFlag stop) const override;
  [[nodiscard]] bool has_adjoint() const override { return true; }
  void apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const override;
  void adjoint_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const override;
  void residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const override;
  [[nodiscard]] bool residual_is_certain() const override { return true; }
  [[nodiscard]] bool all_finite(Queue& queue) const override;
  [[nodiscard]] bool hermitian(Queue& queue) const override;
  [[nodiscard]] bool has_diagonal() const override { return true; }
  void copy_diagonal(Queue& queue, Pointer<T> diagonal) const override;

 private:
  // A copy, because scattering into y would need atomics, and would not give the same bits twice.
  struct Transposed {
    AnyCsr<T> csr;
    Plan<T> plan;
  };

  void follow_writer(const Queue& queue) const;
  void begin_planning(const Queue& queue) const;
  [[nodiscard]] const Plan<T>& own_plan(Queue& queue) const;
  [[nodiscard]] const Transposed& transposed(Queue& queue) const;

  AnyCsr<T> csr_;
  gabbro_storage wish_;
  mutable std::atomic<std::uint64_t> version_ = 0;
  std::atomic<bool> update_captured_ = false;
  std::shared_ptr<Stream> home_;
  mutable std::weak_ptr<Stream> writer_;     // Where the values may still be on their way.
  mutable std::unique_ptr<Marker> written_;  // The end of an update on a queue that may be released before it.
  mutable bool planned_elsewhere_ = false;
  mutable std::mutex planning_;
  mutable std::optional<std::pair<std::uint64_t, bool>> hermitian_;  // With the version that it holds for.
  mutable std::optional<Plan<T>> plan_;
  mutable std::optional<Transposed> transposed_;
};

}  // namespace gabbro::impl
