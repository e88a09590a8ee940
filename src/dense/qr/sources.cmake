gabbro_sources(dense/qr/apply_q.cpp dense/qr/block_reflector.cpp dense/qr/geqp3.cpp dense/qr/geqrf.cpp dense/qr/leaf.cpp
               api/dense_qr.cpp)
gabbro_portable_kernels(dense_qr dense/qr/qr.cl SCALARS)
