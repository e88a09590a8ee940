// The kernels of the direct solver.
#include "solve/direct/passes.cl"
#include "solve/direct/residual.cl"
