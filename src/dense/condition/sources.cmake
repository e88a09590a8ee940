gabbro_sources(dense/condition/estimate.cpp)
gabbro_portable_kernels(estimate dense/condition/estimate.cl SCALARS)
