// The CPU's level-3 kernels for any processor.
#include "blas/cpu/kernels.hpp"

#define GABBRO_VECTORS bits128
#define GABBRO_VECTOR_BYTES 16
#include "blas/cpu/table.hpp"
