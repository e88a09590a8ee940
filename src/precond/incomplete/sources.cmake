gabbro_sources(precond/incomplete/factors.cpp precond/incomplete/fill.cpp precond/incomplete/by_pattern.cpp
               precond/incomplete/threshold_lu.cpp precond/incomplete/by_threshold.cpp precond/incomplete/given.cpp
               precond/incomplete/positions.cpp)
gabbro_portable_kernels(incomplete_positions precond/incomplete/positions.cl)
gabbro_portable_kernels(incomplete precond/incomplete/incomplete.cl SCALARS)
