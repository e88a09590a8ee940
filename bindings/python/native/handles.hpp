// The handles that Python holds, beside queues and buffers.
#pragma once

#include <gabbro/solve.h>

#include "queue.hpp"

namespace gabbro::python {

using Sparse = Owned<gabbro_sparse, gabbro_sparse_release>;
using Operator = Owned<gabbro_operator, gabbro_operator_release>;
using Preconditioner = Owned<gabbro_preconditioner, gabbro_preconditioner_release>;
using Solver = Owned<gabbro_solver, gabbro_solver_release>;

}  // namespace gabbro::python
