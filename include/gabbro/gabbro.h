/* Gabbro's C API, which is also the library's binary boundary. base.h has its conventions. */
#ifndef GABBRO_GABBRO_H
#define GABBRO_GABBRO_H

#include <gabbro/base.h>
#include <gabbro/batched.h>
#include <gabbro/blas.h>
#include <gabbro/colouring.h>
#include <gabbro/dense.h>
#include <gabbro/device.h>
#include <gabbro/distributed.h>
#include <gabbro/doctor.h>
#include <gabbro/eig.h>
#include <gabbro/eigh.h>
#include <gabbro/expression.h>
#include <gabbro/half.h>
#include <gabbro/helpers.h>
#include <gabbro/host_solve.h>
#include <gabbro/inspect.h>
#include <gabbro/io.h>
#include <gabbro/memory.h>
#include <gabbro/multi.h>
#include <gabbro/near_null_space.h>
#include <gabbro/operator.h>
#include <gabbro/options.h>
#include <gabbro/ordering.h>
#include <gabbro/queue.h>
#include <gabbro/read_distributed.h>
#include <gabbro/solve.h>
#include <gabbro/sparse.h>
#include <gabbro/sparse_arithmetic.h>
#include <gabbro/sparse_eigen.h>
#include <gabbro/sparse_formats.h>
#include <gabbro/sparse_triangular.h>
#include <gabbro/svd.h>
#include <gabbro/view.h>

#endif
