gabbro_sources(dense/ldlt/factor.cpp dense/ldlt/solves.cpp api/dense_ldlt.cpp)
gabbro_portable_kernels(ldlt_panel dense/ldlt/panel.cl SCALARS)
gabbro_portable_kernels(ldlt_solves dense/ldlt/solves.cl SCALARS)
