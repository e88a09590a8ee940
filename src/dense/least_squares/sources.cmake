gabbro_sources(dense/least_squares/columns.cpp dense/least_squares/lstsq.cpp dense/least_squares/orthogonal.cpp
               dense/least_squares/rank.cpp dense/least_squares/seminormal.cpp dense/least_squares/triangle.cpp
               dense/least_squares/truncation.cpp api/least_squares.cpp)
gabbro_portable_kernels(dense_least_squares dense/least_squares/columns.cl SCALARS)
