gabbro_sources(solve/host/corrector.cpp solve/host/refined.cpp solve/host/refinement.cpp solve/host/system.cpp
               solve/host/uploaded.cpp api/host_solve.cpp)
