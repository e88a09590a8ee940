gabbro_sources(dense/lu/getrf.cpp dense/lu/panel.cpp dense/lu/solves.cpp api/dense_lu.cpp api/factor_call.cpp)
gabbro_portable_kernels(lu_panel dense/lu/panel.cl SCALARS)
