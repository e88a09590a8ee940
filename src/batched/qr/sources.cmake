gabbro_sources(batched/qr/qr.cpp api/batched_qr.cpp)
gabbro_portable_kernels(batched_qr batched/qr/qr.cl SCALARS)
