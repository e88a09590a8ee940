gabbro_sources(sparse/colouring/colouring.cpp api/colouring.cpp)
gabbro_portable_kernels(colouring sparse/colouring/colouring.cl)
