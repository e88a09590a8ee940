// Least squares for a matrix of any shape and rank. least_squares.h defines it.
#pragma once

#include <gabbro/least_squares.h>

#include "blas/level3.hpp"

namespace gabbro::impl::dense {

// The options are checked. It waits for the device, but X's last writes may still be queued when it returns.
template <class T>
gabbro_lstsq_report lstsq(Queue& queue, Like<MatrixView<const T>> a, Like<MatrixView<const T>> b, MatrixView<T> x,
                          const gabbro_lstsq_options& options = {});

}  // namespace gabbro::impl::dense
