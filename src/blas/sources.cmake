gabbro_sources(blas/iamax.cpp blas/sums.cpp blas/updates.cpp api/blas.cpp)
gabbro_portable_kernels(iamax blas/iamax.cl SCALARS)
gabbro_portable_kernels(sums blas/sums.cl SCALARS)
gabbro_portable_kernels(updates blas/updates.cl SCALARS)
