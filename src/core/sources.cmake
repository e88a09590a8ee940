gabbro_sources(core/copy.cpp core/scan.cpp api/aliasing.cpp api/copy.cpp)
gabbro_portable_kernels(copy core/copy.cl INDICES)
gabbro_portable_kernels(scan core/scan.cl INDICES)
