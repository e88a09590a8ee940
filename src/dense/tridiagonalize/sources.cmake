gabbro_sources(dense/tridiagonalize/panels.cpp dense/tridiagonalize/sweeps.cpp dense/tridiagonalize/tridiagonalize.cpp)
gabbro_portable_kernels(dense_sweeps dense/tridiagonalize/sweeps.cl SCALARS)
