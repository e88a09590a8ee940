gabbro_sources(sparse/triangular/pattern.cpp sparse/triangular/levels.cpp sparse/triangular/plan.cpp
               sparse/triangular/triangle.cpp api/sparse_triangular.cpp)
gabbro_portable_kernels(triangle_analysis sparse/triangular/analysis.cl)
gabbro_portable_kernels(sparse_substitution sparse/triangular/substitute.cl SCALARS)
gabbro_tuned_kernels(tuned_sparse_substitution sparse/triangular/substitute.cu)
