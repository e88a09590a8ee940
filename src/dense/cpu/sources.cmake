gabbro_sources(dense/cpu/lapack.cpp)
