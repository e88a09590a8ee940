gabbro_sources(solve/solver.cpp solve/wording.cpp api/operator.cpp api/solve.cpp)
gabbro_sources(solve/iterative.cpp solve/direct/engine.cpp api/solver_create.cpp)
gabbro_sources(solve/report.cpp solve/direct/factors.cpp solve/direct/gmres.cpp solve/direct/panel.cpp
               solve/direct/passes.cpp solve/direct/refine.cpp solve/direct/solver.cpp solve/direct/source.cpp)
gabbro_portable_kernels(direct solve/direct/direct.cl SCALARS)
