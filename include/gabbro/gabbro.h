/* Gabbro's C API, which is also the library's binary boundary. base.h has its conventions. */
#ifndef GABBRO_GABBRO_H
#define GABBRO_GABBRO_H

#include <gabbro/base.h>
#include <gabbro/batched.h>
#include <gabbro/blas.h>
#include <gabbro/dense.h>
#include <gabbro/device.h>
#include <gabbro/doctor.h>
#include <gabbro/io.h>
#include <gabbro/memory.h>
#include <gabbro/operator.h>
#include <gabbro/queue.h>
#include <gabbro/solve.h>
#include <gabbro/sparse.h>
#include <gabbro/view.h>

#endif
