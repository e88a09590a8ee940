gabbro_sources(batched/blas/multiply.cpp batched/blas/substitute.cpp api/batched_blas.cpp)
gabbro_portable_kernels(batched_multiply batched/blas/multiply.cl SCALARS)
gabbro_portable_kernels(batched_substitute batched/blas/substitute.cl SCALARS)
