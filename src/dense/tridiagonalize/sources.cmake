gabbro_sources(dense/tridiagonalize/panels.cpp dense/tridiagonalize/sweeps.cpp dense/tridiagonalize/tridiagonalize.cpp
               dense/tridiagonalize/tuned/launches.cpp)
gabbro_portable_kernels(dense_sweeps dense/tridiagonalize/sweeps.cl SCALARS)
gabbro_tuned_kernels(tuned_chase dense/tridiagonalize/tuned/chase.cu)
gabbro_tuned_kernels(tuned_passes dense/tridiagonalize/tuned/passes.cu)
