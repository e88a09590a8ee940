// Products with many reflectors at once: H_1 ... H_n = I - V T V^H.
#pragma once

#include "blas/level3.hpp"
#include "dense/qr/blocking.hpp"
#include "dense/workspace.hpp"

namespace gabbro::impl::dense {

// Reflectors as a factorization left them.
template <class T>
struct Reflectors {
  Input<T> stored;  // Below the diagonal.
  Pointer<const T> tau;
  bool conjugated_tau = false;

  [[nodiscard]] Index count() const { return std::min(stored.rows(), stored.cols()); }
  [[nodiscard]] Reflectors conjugated() const { return {{stored.view, !stored.conjugated}, tau, !conjugated_tau}; }
  [[nodiscard]] Reflectors block(Index first, Index width) const {
    return {stored.block(first, first, stored.rows() - first, width), tau + first, conjugated_tau};
  }
};

// V as a factor of products. Its head is a copy with the zeros and ones. If that holds all rows, a product is one gemm;
// else it holds the triangle, and the tail is read where it lies.
template <class T>
struct ExplicitV {
  Input<T> head;
  Input<T> tail;

  ExplicitV(MatrixView<T> copy, Input<T> stored)
      : head(copy, stored.conjugated), tail(stored.block(copy.rows(), 0, stored.rows() - copy.rows(), stored.cols())) {}

  // W = V^H C
  void project(Queue& queue, MatrixView<T> c, MatrixView<T> w) const {
    multiply(queue, head.adjoint(), c.block(0, 0, head.rows(), c.cols()), w);
    if (tail.rows() > 0) gemm(queue, constant<T>(1), tail.adjoint(), below_head(c), constant<T>(1), w);
  }

  // C -= V W
  void subtract(Queue& queue, MatrixView<T> w, MatrixView<T> c) const {
    subtract_product(queue, head, w, c.block(0, 0, head.rows(), c.cols()));
    if (tail.rows() > 0) subtract_product(queue, tail, w, below_head(c));
  }

 private:
  [[nodiscard]] MatrixView<T> below_head(MatrixView<T> c) const {
    return c.block(head.rows(), 0, tail.rows(), c.cols());
  }
};

// Room for the head of any V up to a given shape.
template <class T>
class HeadRoom {
 public:
  HeadRoom(Queue& queue, Index rows, Index width)
      : room_(queue, rows * width * Index{sizeof(T)} <= qr_blocking(queue).buffer_bytes ? rows : width, width) {}

  [[nodiscard]] MatrixView<T> head(Index rows, Index width) const {
    return room_.view().block(0, 0, std::min(rows, room_.view().rows()), width);
  }

 private:
  Workspace<T> room_;
};

template <class T>
class BlockReflector {
 public:
  // Allocates for blocks of up to rows x width, and a C of up to `cols` columns.
  BlockReflector(Queue& queue, Index rows, Index width, Index cols);

  // C = Q C, or Q^H C, where Q is the product of the block's reflectors.
  void apply(const Reflectors<T>& block, bool adjoint, MatrixView<T> c) const;

 private:
  Queue& queue_;
  HeadRoom<T> heads_;
  Index most_cols_;
  Workspace<T> products_;
};

}  // namespace gabbro::impl::dense
