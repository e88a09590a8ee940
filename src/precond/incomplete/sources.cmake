gabbro_sources(precond/incomplete/factors.cpp precond/incomplete/fill.cpp precond/incomplete/by_pattern.cpp
               precond/incomplete/threshold_lu.cpp precond/incomplete/by_threshold.cpp precond/incomplete/given.cpp
               precond/incomplete/overlaps.cpp)
gabbro_portable_kernels(incomplete_overlaps precond/incomplete/overlaps.cl)
gabbro_portable_kernels(incomplete precond/incomplete/incomplete.cl SCALARS)
