gabbro_sources(dense/svd/halley.cpp dense/svd/lapack.cpp dense/svd/polar.cpp dense/svd/randomized.cpp
               dense/svd/scaled.cpp dense/svd/svd.cpp api/svd.cpp)
