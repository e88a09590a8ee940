// The CPU's level-3 kernels for AVX-512. A flag for the whole file would also reach inline functions that others share.
#include "blas/cpu/kernels.hpp"

#ifdef GABBRO_X86_TARGETS
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma,avx512f,avx512dq,avx512vl"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma,avx512f,avx512dq,avx512vl")
#endif

#define GABBRO_VECTORS bits512
#define GABBRO_VECTOR_BYTES 64
#include "blas/cpu/table.hpp"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif
