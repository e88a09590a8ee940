// The frame of a routine: its queue, its operands on that queue's device, and its workspace.
#pragma once

#include "magma/queue.hpp"
#include "magma/views.hpp"

namespace gabbro::magma {

// Numbers of any type on the host.
class HostArray {
 public:
  HostArray(gabbro_type type, Index size) : type_(type), bytes_(static_cast<std::size_t>(size * bytes_of(type))) {}

  operator Array() const { return {type_, bytes_.data()}; }

 private:
  gabbro_type type_;
  std::vector<char> bytes_;
};

class Call {
 public:
  Call(const char* name, magma_queue& on) : routine(name), queue(on), device_(gabbro_queue_device(on.handle.get())) {}

  operator gabbro_queue*() const { return queue.handle.get(); }

  // The caller's device memory. A matrix's sizes are checked; a vector follows BLAS, and is empty if n is negative.
  [[nodiscard]] gabbro_address at(const void* data) const { return {device_, const_cast<void*>(data), 0}; }
  [[nodiscard]] Matrix matrix(Array a, Index rows, Index cols, Index ld) const;
  [[nodiscard]] Vector vector(Array x, Index n, Index step = 1) const;

  // The A of an op(A) that has this shape.
  [[nodiscard]] Matrix operand(magma_trans_t trans, Array a, Index rows, Index cols, Index ld) const {
    return trans == MagmaNoTrans ? matrix(a, rows, cols, ld) : matrix(a, cols, rows, ld);
  }

  // The square matrix that stands on this side of one of that shape.
  [[nodiscard]] Matrix beside(magma_side_t side, Array a, Index rows, Index cols, Index ld) const {
    return side == MagmaLeft ? matrix(a, rows, rows, ld) : matrix(a, cols, cols, ld);
  }

  // These last until the routine returns.
  Matrix temporary(gabbro_type type, Index rows, Index cols);
  Vector temporary(gabbro_type type, Index size) { return column(temporary(type, size, 1), 0); }
  Matrix clone(const Matrix& a);
  Vector clone(const Vector& x) { return column(clone(as_column(x)), 0); }

  // A matrix of either side, where the device can work on it. `copy(staged, a)` brings changes back.
  Matrix stage(const Matrix& a) { return a.data.device != nullptr || driver() == nullptr ? a : clone(a); }
  Vector stage(const Vector& x) { return column(stage(as_column(x)), 0); }

  // Between any two places. If one is the host, the copy is complete on return.
  void copy(const Matrix& from, const Matrix& to) const;
  void copy(const Vector& from, const Vector& to) const { copy(as_column(from), as_column(to)); }
  [[nodiscard]] HostArray download(const Matrix& a) const;

  // Integers that may lie on either side.
  [[nodiscard]] std::vector<Int> fetch(const Int* values, Index count) const;

  // The whole matrix or, for a triangle's name, that with the diagonal.
  void fill(Scalar value, const Matrix& a, magma_uplo_t part = MagmaFull);

  const char* routine;
  magma_queue& queue;
  Int info = 0;  // What the routine returns, unless it throws.

 private:
  const gabbro_device* device_;
  std::vector<Buffer> workspace_;
};

// Runs a routine's body. Without a queue it runs on the null stream, and is complete on return.
Int run(const char* routine, magma_queue_t queue, void (*call)(const void* body, Call& on), const void* body) noexcept;

template <class Body>
Int run(const char* routine, magma_queue_t queue, const Body& body) noexcept {
  return run(routine, queue, [](const void* erased, Call& on) { (*static_cast<const Body*>(erased))(on); }, &body);
}

}  // namespace gabbro::magma
