gabbro_sources(sparse/arithmetic/arithmetic.cpp sparse/arithmetic/block_product.cpp sparse/arithmetic/indices.cpp
               sparse/arithmetic/pattern.cpp api/sparse_arithmetic.cpp)
gabbro_portable_kernels(csr_block sparse/arithmetic/csr_block.cl SCALARS INDICES)
gabbro_portable_kernels(index_maps sparse/arithmetic/indices.cl)
gabbro_portable_kernels(sliced_block sparse/arithmetic/sliced_block.cl SCALARS)
gabbro_portable_kernels(sparse_arithmetic sparse/arithmetic/arithmetic.cl SCALARS INDICES)
gabbro_portable_kernels(sparse_patterns sparse/arithmetic/pattern.cl INDICES)
