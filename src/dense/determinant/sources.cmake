gabbro_sources(dense/determinant/determinant.cpp)
gabbro_portable_kernels(determinant dense/determinant/determinant.cl SCALARS)
