// A matrix that is not wide, as Q [R; 0] with a square R. A square one is its own R.
#pragma once

#include "blas/elements.hpp"
#include "dense/qr/qr.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {

template <class T>
class Squared {
 public:
  Squared(Queue& queue, Workspace<T> a) {
    const Index order = a.view().cols();
    if (a.view().rows() == order) {
      r_ = std::move(a);
      return;
    }
    reflectors_ = std::move(a);
    tau_ = Array<T>(queue, order);
    r_ = Workspace<T>(queue, order, order);
    geqrf(queue, reflectors_.view(), tau_.data());
    copy_part(queue, Part::upper, reflectors_.view().block(0, 0, order, order), r());
    clear_triangle(queue, Triangle::lower, r());
  }

  [[nodiscard]] MatrixView<T> r() const { return r_.view(); }

  // U = Q [W, 0; 0, I], where W is the corner of U that has R's size. The rest of U is not read.
  void expand(Queue& queue, MatrixView<T> u) const {
    if (tau_.size() == 0) return;
    const Quarters<T> parts = split(u, tau_.size());
    set_part(queue, Part::all, T{}, T{}, parts.a12);
    set_part(queue, Part::all, T{}, T{}, parts.a21);
    set_part(queue, Part::all, T{}, make<T>(1), parts.a22);
    apply_q(queue, Side::left, Op::none, reflectors_.view(), tau_.data(), u);
  }

 private:
  Workspace<T> reflectors_;
  Array<T> tau_;
  Workspace<T> r_;
};

}  // namespace gabbro::impl::dense
