gabbro_sources(batched/band/band.cpp batched/band/tridiagonal.cpp api/batched_band.cpp)
gabbro_portable_kernels(batched_band batched/band/band.cl SCALARS)
gabbro_portable_kernels(batched_tridiagonal batched/band/tridiagonal.cl SCALARS)
