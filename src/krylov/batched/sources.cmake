gabbro_sources(krylov/batched/launch.cpp krylov/batched/pattern.cpp krylov/batched/schedule.cpp
               krylov/batched/solver.cpp api/batched_sparse.cpp)
foreach(placement all_shared vectors_shared none_shared)
  gabbro_portable_kernels(batched_krylov_${placement} krylov/batched/${placement}.cl SCALARS)
endforeach()
