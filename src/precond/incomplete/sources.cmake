gabbro_sources(precond/incomplete/factors.cpp precond/incomplete/fill.cpp precond/incomplete/by_pattern.cpp
               precond/incomplete/threshold_lu.cpp precond/incomplete/by_threshold.cpp precond/incomplete/given.cpp)
gabbro_portable_kernels(incomplete precond/incomplete/incomplete.cl SCALARS)
