// LU of band and tridiagonal matrices. batched_band.h defines each operation. Pivots may be left out without pivoting.
#pragma once

#include <gabbro/batched_band.hpp>

#include "batched/batch.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl::batched {

// If `b` is given, a problem that it does not fit is refused too.
template <class T>
void gbtrf(Queue& queue, const Problems& problems, Pivoting pivoting, const BandView<T>& a, BatchView<i32> pivots,
           BatchView<const T> b = {});

template <class T>
void gbtrs(Queue& queue, const Problems& problems, Pivoting pivoting, Op op, const BandView<const T>& lu,
           BatchView<const i32> pivots, BatchView<T> b);

template <class T>
void gbsv(Queue& queue, const Problems& problems, Pivoting pivoting, const BandView<T>& a, BatchView<i32> pivots,
          BatchView<T> b) {
  gbtrf<T>(queue, problems, pivoting, a, pivots, b);
  gbtrs<T>(queue, problems, pivoting, Op::none, a, pivots, b);
}

template <class T>
struct Tridiagonal {
  BatchView<T> dl;
  BatchView<T> d;
  BatchView<T> du;
};

template <class T>
void gttrf(Queue& queue, const Problems& problems, Pivoting pivoting, const Tridiagonal<T>& a, BatchView<T> du2,
           BatchView<i32> pivots);

template <class T>
void gttrs(Queue& queue, const Problems& problems, Pivoting pivoting, Op op, const Tridiagonal<const T>& lu,
           BatchView<const T> du2, BatchView<const i32> pivots, BatchView<T> b);

template <class T>
void gtsv(Queue& queue, const Problems& problems, Pivoting pivoting, const Tridiagonal<T>& a, BatchView<T> b);

}  // namespace gabbro::impl::batched
