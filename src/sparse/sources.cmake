gabbro_sources(sparse/inspect.cpp sparse/matrix.cpp sparse/plan.cpp sparse/product_cpu.cpp sparse/residual.cpp
               sparse/sliced.cpp sparse/tiled.cpp api/sparse.cpp)
gabbro_portable_kernels(inspect sparse/inspect.cl SCALARS INDICES)
gabbro_portable_kernels(residual sparse/residual.cl SCALARS INDICES)
gabbro_portable_kernels(sliced sparse/sliced.cl SCALARS)
gabbro_portable_kernels(sliced_build sparse/sliced_build.cl)
gabbro_portable_kernels(tiled sparse/tiled.cl SCALARS INDICES)
gabbro_tuned_kernels(tuned_product sparse/product.cu)
include(${CMAKE_CURRENT_LIST_DIR}/assemble.cmake)
