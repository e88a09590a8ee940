gabbro_sources(solve/solver.cpp solve/wording.cpp api/operator.cpp api/solve.cpp)
