gabbro_sources(dense/qr/geqrf.cpp)
