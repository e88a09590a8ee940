// Work on blocks of long vectors, which stay on the device and are stored by columns. Whatever brings numbers to the
// host waits, and throws a Failure unless they are finite.
#pragma once

#include "krylov/eigen/projected.hpp"

namespace gabbro::impl::eigen {

using dense::AnyMatrix;
using dense::AnyView;
using dense::columns_of;

class Blocks {
 public:
  Blocks(Queue& queue, gabbro_type type, u64 seed) : queue_(queue), type_(type), host_(queue, type), seed_(seed) {}

  [[nodiscard]] const Host& host() const { return host_; }
  [[nodiscard]] double epsilon() const { return dense::epsilon(type_); }
  [[nodiscard]] AnyMatrix make(Index rows, Index cols) const { return {queue_, type_, rows, cols}; }

  // Each call draws other numbers.
  void randomize(const AnyView& x);
  void set_identity(const AnyView& x) const;
  void copy(const AnyView& from, const AnyView& to) const;

  // Y = alpha X + beta Y
  void add(double alpha, const AnyView& x, double beta, const AnyView& y) const;

  // Y = alpha X C + beta Y
  void combine(double alpha, const AnyView& x, const Small& c, double beta, const AnyView& y) const;

  // The first columns of X become X C, by way of the room.
  void rotate(const AnyView& x, const Small& c, const AnyView& room) const;

  // Takes from Y what lies along the orthonormal X.
  void project_out(const AnyView& x, const AnyView& y) const;

  // X^H Y
  [[nodiscard]] Small inner(const AnyView& x, const AnyView& y) const;
  [[nodiscard]] std::vector<double> lengths(const AnyView& x) const;

  // Brings each column's length near 1, by a power of two.
  void balance(const AnyView& x) const;

  // For columns that are nearly orthonormal, the C that makes X C orthonormal, to first order.
  [[nodiscard]] Small correction(const AnyView& x) const;

  // Makes the last column orthonormal to the others, and returns its coordinates in the result. If what is new in it is
  // no longer than `negligible`, it becomes a random one. It lies mostly along the `nearby` columns before it.
  Small extend(const AnyView& basis, double negligible, Index nearby = 0);

  // The same for each column from `first` on, whatever their lengths.
  void extend_from(const AnyView& basis, Index first);

  // Makes the last `count` columns, which are balanced, an orthonormal basis of what they add to the others, in block
  // products. Returns how many that takes; they come first.
  [[nodiscard]] Index extend_by_block(const AnyView& basis, Index count, const AnyView& room) const;

 private:
  [[nodiscard]] Small download(const AnyView& column, Index rows, Index cols) const;

  Queue& queue_;
  gabbro_type type_;
  Host host_;
  u64 seed_;
};

}  // namespace gabbro::impl::eigen
