gabbro_sources(precond/multigrid/galerkin.cpp precond/multigrid/hierarchy.cpp precond/multigrid/multigrid.cpp
               precond/multigrid/aggregate.cpp)
gabbro_portable_kernels(aggregate precond/multigrid/aggregate.cl)
foreach(part coarsen cycle single weigh)
  gabbro_sources(precond/multigrid/${part}.cpp)
  gabbro_portable_kernels(${part} precond/multigrid/${part}.cl SCALARS)
endforeach()
