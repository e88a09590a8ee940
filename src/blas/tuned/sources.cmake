gabbro_sources(blas/tuned/gemm.cpp blas/tuned/trsm.cpp)
foreach(name gemm trsm trsv)
  gabbro_tuned_kernels(tuned_${name} blas/tuned/${name}.cu)
endforeach()
