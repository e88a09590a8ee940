gabbro_sources(dense/eigh/eigh.cpp dense/eigh/generalized.cpp dense/eigh/lapack.cpp api/eigh.cpp)
