gabbro_sources(batched/lu/determinant.cpp batched/lu/getrf.cpp batched/lu/solves.cpp api/batched_lu.cpp)
gabbro_portable_kernels(batched_determinant batched/lu/determinant.cl SCALARS)
gabbro_portable_kernels(batched_getrf batched/lu/getrf.cl SCALARS)
