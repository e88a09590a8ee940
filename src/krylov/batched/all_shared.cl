// solve.cl with the vectors, the matrix and its factors in shared memory.
#include "batched/shape.h"
#include "krylov/batched/plan.h"
#include "krylov/progress.h"

#define VECTOR_SPACE LOCAL
#define VECTOR_MEMORY SHARED(scalar)
#define MATRIX_SPACE LOCAL
#define MATRIX_MEMORY (VECTOR_MEMORY + GROUP_SIZE / plan.lanes * plan.vectors_length)
#include "krylov/batched/solve.cl"
