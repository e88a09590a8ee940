// Balancing: a similarity B = D^-1 P^T A P D that is exact, and makes the eigenvalues easier to find.
#pragma once

#include <vector>

#include "dense/objects/any_matrix.hpp"

namespace gabbro::impl::dense::schur {

// B is upper triangular but for the rows and columns from `first` up to `end`.
struct Balance {
  std::vector<i32> places;     // Column k of P is column places[k] of the identity.
  std::vector<i32> exponents;  // Of D's powers of two.
  Index first = 0;
  Index end = 0;

  // One that changes nothing.
  explicit Balance(Index order);

  [[nodiscard]] bool scales() const;
  [[nodiscard]] Balance without_scaling() const;
};

// A is finite, and `exponent` is that of its largest element. `room` has its type and shape, and is overwritten.
Balance find_balance(Queue& queue, const AnyView& a, i32 exponent, const AnyView& room);

// B = 2^shift times the balanced A.
void apply_balance(Queue& queue, const Balance& balance, i32 shift, const AnyView& a, const AnyView& b);

// It waits.
template <class T>
Array<T> uploaded(Queue& queue, const std::vector<T>& values) {
  Array<T> stored(queue, std::ssize(values));
  queue.upload(values.data(), stored.data(), stored.size());
  return stored;
}

}  // namespace gabbro::impl::dense::schur
