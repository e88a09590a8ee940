// solve.cl with everything in the group's workspace.
#include "batched/shape.h"
#include "krylov/batched/plan.h"
#include "krylov/progress.h"

#define VECTOR_SPACE GLOBAL
#define VECTOR_MEMORY (workspace + GROUP_ID * plan.workspace_length)
#define MATRIX_SPACE GLOBAL
#define MATRIX_MEMORY (VECTOR_MEMORY + GROUP_SIZE / plan.lanes * plan.vectors_length)
#include "krylov/batched/solve.cl"
