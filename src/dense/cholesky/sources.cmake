gabbro_sources(dense/cholesky/potrf.cpp dense/cholesky/potri.cpp api/dense_cholesky.cpp)
gabbro_portable_kernels(cholesky_leaf dense/cholesky/leaf.cl SCALARS)
