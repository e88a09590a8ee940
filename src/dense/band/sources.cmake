gabbro_sources(dense/band/blocks.cpp dense/band/gbtrf.cpp dense/band/gbtrs.cpp dense/band/narrow.cpp api/dense_band.cpp)
gabbro_portable_kernels(band_blocks dense/band/blocks.cl SCALARS)
gabbro_portable_kernels(narrow_band dense/band/narrow.cl SCALARS)
