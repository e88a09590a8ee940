gabbro_sources(dense/objects/any_matrix.cpp dense/objects/factorization.cpp dense/objects/orthogonal.cpp
               dense/objects/square.cpp api/factorization.cpp)
