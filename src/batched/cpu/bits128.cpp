// The CPU's dense kernels for any processor.
#include "batched/cpu/routines.hpp"

#define GABBRO_VECTORS bits128
#define GABBRO_VECTOR_BYTES 16
#include "batched/cpu/table.hpp"
