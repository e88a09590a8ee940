gabbro_sources(dense/cholesky/potrf.cpp)
