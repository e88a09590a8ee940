gabbro_sources(blas/cpu/bits128.cpp blas/cpu/bits256.cpp blas/cpu/bits512.cpp blas/cpu/gemm.cpp blas/cpu/kernels.cpp
               blas/cpu/trsm.cpp)
