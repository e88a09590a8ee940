gabbro_sources(precond/jacobi.cpp)
gabbro_portable_kernels(jacobi precond/jacobi.cl SCALARS)
