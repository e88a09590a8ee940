// A linear operator, as solvers and preconditioners see it. Vectors are contiguous and on the queue's device.
#pragma once

#include <cstdint>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// Asks a product y = A x to leave partial sums (core/reduce.cl) of two inner products. Each has room for max_groups.
template <class T>
struct ProductDots {
  Pointer<const T> w{};
  Pointer<T> w_dot_y{};
  Pointer<T> y_dot_y{};
};

// If it is not null and points to anything but 0, a solver has stopped on the device and the product may be skipped.
using StopFlag = Pointer<const i32>;

template <class T>
class Operator {
 public:
  Operator(const Queue& queue, Index rows, Index cols) : device_(queue.shared_device()), rows_(rows), cols_(cols) {}
  virtual ~Operator() = default;

  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }

  // Changes whenever the values do.
  [[nodiscard]] virtual std::uint64_t version() const { return 0; }

  // Does whatever set-up the first product would.
  virtual void prepare(Queue& /*queue*/) const {}

  virtual void apply(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const = 0;

  // Returns how many partials each inner product has.
  virtual Index apply_and_dot(Queue& queue, Pointer<const T> x, Pointer<T> y, const ProductDots<T>& dots,
                              StopFlag stop) const;

  // y = A^H x. The defaults are for an operator that has none.
  [[nodiscard]] virtual bool has_adjoint() const { return false; }
  virtual void apply_adjoint(Queue& queue, Pointer<const T> x, Pointer<T> y, StopFlag stop) const;
  virtual void adjoint_residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const;

  // r = b - A x, as accurately as the operator can. r is apart from both.
  virtual void residual(Queue& queue, Pointer<const T> x, Pointer<const T> b, Pointer<T> r) const;

  // Whether that residual cannot be too small. One from a product in working precision can vanish by rounding alone.
  [[nodiscard]] virtual bool residual_is_certain() const { return false; }

  // What is known of a square operator. Each may wait for the device.
  [[nodiscard]] virtual bool all_finite(Queue& /*queue*/) const { return true; }
  [[nodiscard]] virtual bool hermitian(Queue& queue) const = 0;
  [[nodiscard]] virtual bool has_diagonal() const = 0;
  virtual void copy_diagonal(Queue& queue, Pointer<T> diagonal) const = 0;

 private:
  std::shared_ptr<const Device> device_;
  Index rows_;
  Index cols_;
};

// Leaves the partials for a y that is already there, and returns how many each has.
template <class T>
Index leave_product_dots(Queue& queue, Index n, Pointer<const T> y, const ProductDots<T>& dots, StopFlag stop);

}  // namespace gabbro::impl
