gabbro_sources(dense/divide/divide.cpp dense/divide/products.cpp)
gabbro_portable_kernels(dense_divide dense/divide/divide.cl REALS)
