// The tuned CPU kernels of batched routines. Each returns false, with nothing done, to leave a call to its portable
// twin.
#pragma once

#include "batched/blas/blas.hpp"

namespace gabbro::impl::batched {

template <class T>
bool getrf_on_cpu(Queue& queue, const Problems& problems, Pivoting pivoting, BatchView<T> a, BatchView<i32> pivots);

template <class T>
bool potrf_on_cpu(Queue& queue, const Problems& problems, BatchView<T> a);

template <class T>
bool solve_on_cpu(Queue& queue, const Problems& problems, Factors factors, Factor<T> alpha, BatchView<const T> a,
                  BatchView<const i32> pivots, BatchView<T> b);

template <class T>
bool multiply_on_cpu(Queue& queue, const Problems& problems, Product product, Factor<T> alpha, BatchView<const T> a,
                     BatchView<const T> b, Factor<T> beta, BatchView<T> c);

}  // namespace gabbro::impl::batched
