gabbro_sources(batched/tuned/blas.cpp batched/tuned/classes.cpp batched/tuned/factor.cpp)
foreach(name bins cholesky lu product qr solve small_cholesky small_lu small_qr small_solve tiny)
  gabbro_tuned_kernels(tuned_${name} batched/tuned/${name}.cu)
endforeach()
