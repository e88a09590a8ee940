gabbro_sources(dense/tuned/cholesky.cpp dense/tuned/lu.cpp dense/tuned/lu_permute.cpp dense/tuned/qr.cpp)
foreach(name cholesky_step lu_permute lu_step qr_panel)
  gabbro_tuned_kernels(tuned_${name} dense/tuned/${name}.cu)
endforeach()
