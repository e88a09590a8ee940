gabbro_sources(sparse/across/assemble.cpp sparse/across/halo.cpp sparse/across/matrix.cpp sparse/across/share.cpp
               api/distributed.cpp)
gabbro_portable_kernels(halo sparse/across/halo.cl)
gabbro_portable_kernels(coupling sparse/across/coupling.cl SCALARS)
gabbro_portable_kernels(share sparse/across/share.cl SCALARS)
