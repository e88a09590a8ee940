// solve.cl with the vectors in shared memory, and the matrix and its factors in the group's workspace.
#include "batched/shape.h"
#include "krylov/batched/plan.h"
#include "krylov/progress.h"

#define VECTOR_SPACE LOCAL
#define VECTOR_MEMORY SHARED(scalar)
#define MATRIX_SPACE GLOBAL
#define MATRIX_MEMORY (workspace + GROUP_ID * plan.workspace_length)
#include "krylov/batched/solve.cl"
