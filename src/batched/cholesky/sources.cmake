gabbro_sources(batched/cholesky/potrf.cpp batched/cholesky/solves.cpp api/batched_cholesky.cpp)
gabbro_portable_kernels(batched_potrf batched/cholesky/potrf.cl SCALARS)
