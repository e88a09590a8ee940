foreach(part workspace biconjugate idr least_squares minres refinement)
  gabbro_sources(krylov/recurrence/${part}.cpp)
endforeach()
gabbro_portable_kernels(recurrence krylov/recurrence/recurrence.cl SCALARS)
