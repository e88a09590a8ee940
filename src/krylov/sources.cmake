gabbro_sources(krylov/rounds.cpp krylov/persistent/persistent.cpp krylov/persistent/placement.cpp)
gabbro_portable_kernels(rounds krylov/rounds.cl SCALARS)

foreach(method cg bicgstab gmres)
  gabbro_sources(krylov/${method}/${method}.cpp)
  gabbro_portable_kernels(${method} krylov/${method}/${method}.cl SCALARS)
  gabbro_tuned_kernels(persistent_${method} krylov/${method}/persistent.cu)
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/batched/sources.cmake)
