// The eigenproblem of a real symmetric tridiagonal matrix, by divide and conquer on the device.
#pragma once

#include <memory>
#include <optional>

#include "core/scalar.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::dense {

// Of values in ascending order.
struct Positions {
  Index first = 0;
  Index count = 0;
};

template <class R>
class MergedVectors;

template <class R>
class DivideAndConquer {
 public:
  // The order n is at least 1. Errors are relative to the matrix's norm or to 1, whichever is larger, and the norm is
  // far from overflow. `beside` has n - 1 entries. `values` gets all n, ascending, and may be `diagonal`. Their bits do
  // not depend on `with_vectors`.
  DivideAndConquer(Queue& queue, Index n, Pointer<const R> diagonal, Pointer<const R> beside, Pointer<R> values,
                   bool with_vectors);
  DivideAndConquer(const DivideAndConquer&) = delete;
  DivideAndConquer& operator=(const DivideAndConquer&) = delete;
  ~DivideAndConquer();

  // It waits. False if the matrix was not finite, or a root was not found.
  [[nodiscard]] bool succeeded() const { return queue_.read(failed_.data()) == 0; }

  // Writes Z's first columns, and gives the workspace back, so it can be called once. Z is real or complex, and has any
  // strides.
  void take_vectors(Positions wanted, const gabbro_matrix_view& z);

 private:
  Queue& queue_;
  Index n_;
  Array<R> reals_;
  Array<i32> integers_;
  Array<i32> failed_;
  std::unique_ptr<MergedVectors<R>> vectors_;
};

// Sets values = 2^exponent scaled, which ascend, and waits. It returns the positions of those above `low` and at most
// `high`, or nothing if a value is not finite.
template <class R>
std::optional<Positions> restore_values(Queue& queue, Index n, Pointer<const R> scaled, int exponent, Pointer<R> values,
                                        double low, double high);

}  // namespace gabbro::impl::dense
