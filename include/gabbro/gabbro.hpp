// Gabbro's C++20 API: a typed, inline layer over the C API.
//
// Structs may gain members at their end, enums values, and functions overloads or arguments with defaults. So name the
// members that you use, and neither unpack a struct by a structured binding nor declare Gabbro's names yourself.
// What lies in `detail` may change.
#pragma once

#include <gabbro/batched.hpp>
#include <gabbro/blas.hpp>
#include <gabbro/colouring.hpp>
#include <gabbro/dense.hpp>
#include <gabbro/device.hpp>
#include <gabbro/doctor.hpp>
#include <gabbro/eig.hpp>
#include <gabbro/eigh.hpp>
#include <gabbro/error.hpp>
#include <gabbro/expression.hpp>
#include <gabbro/half.hpp>
#include <gabbro/held_view.hpp>
#include <gabbro/host_solve.hpp>
#include <gabbro/inspect.hpp>
#include <gabbro/io.hpp>
#include <gabbro/matrix.hpp>
#include <gabbro/memory.hpp>
#include <gabbro/multi.hpp>
#include <gabbro/near_null_space.hpp>
#include <gabbro/options.hpp>
#include <gabbro/ordering.hpp>
#include <gabbro/print.hpp>
#include <gabbro/queue.hpp>
#include <gabbro/scalar.hpp>
#include <gabbro/solve.hpp>
#include <gabbro/sparse.hpp>
#include <gabbro/sparse_arithmetic.hpp>
#include <gabbro/sparse_eigen.hpp>
#include <gabbro/sparse_formats.hpp>
#include <gabbro/sparse_triangular.hpp>
#include <gabbro/svd.hpp>
#include <gabbro/vector.hpp>
#include <gabbro/view.hpp>
