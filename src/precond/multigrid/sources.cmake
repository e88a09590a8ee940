gabbro_sources(precond/multigrid/multigrid.cpp)
