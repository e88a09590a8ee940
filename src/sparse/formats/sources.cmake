gabbro_sources(sparse/formats/read.cpp sparse/formats/write.cpp api/sparse_formats.cpp)
gabbro_portable_kernels(format_read sparse/formats/read.cl INDICES)
gabbro_portable_kernels(format_write sparse/formats/write.cl INDICES)
