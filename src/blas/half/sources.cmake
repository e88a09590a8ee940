gabbro_sources(blas/half/panels.cpp blas/half/vectors.cpp api/half.cpp)
gabbro_portable_kernels(half_vectors blas/half/vectors.cl)
