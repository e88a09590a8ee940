gabbro_sources(batched/qr/qr.cpp batched/qr/least_squares.cpp api/batched_qr.cpp)
gabbro_portable_kernels(batched_qr batched/qr/qr.cl SCALARS)
gabbro_portable_kernels(batched_least_squares batched/qr/least_squares.cl SCALARS)
