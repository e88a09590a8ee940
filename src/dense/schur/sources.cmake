gabbro_sources(dense/schur/balance.cpp dense/schur/bulges.cpp dense/schur/eig.cpp dense/schur/hessenberg.cpp
               dense/schur/host_schur.cpp dense/schur/iteration.cpp dense/schur/lapack.cpp dense/schur/reorder.cpp
               dense/schur/small_hessenberg.cpp dense/schur/substitution.cpp dense/schur/vectors.cpp api/eig.cpp)
gabbro_portable_kernels(dense_schur dense/schur/schur.cl SCALARS)
