foreach(file blocks curvature lanczos lobpcg problem projected search)
  gabbro_sources(krylov/eigen/${file}.cpp)
endforeach()
gabbro_sources(solve/eigen/choice.cpp solve/eigen/report.cpp api/sparse_eigen.cpp)
