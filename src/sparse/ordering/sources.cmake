gabbro_sources(sparse/ordering/assignment.cpp sparse/ordering/cuthill_mckee.cpp sparse/ordering/dissection.cpp
               sparse/ordering/equilibrate.cpp sparse/ordering/graph.cpp sparse/ordering/matching.cpp
               sparse/ordering/minimum_degree.cpp sparse/ordering/separator.cpp api/ordering.cpp)
gabbro_portable_kernels(equilibrate sparse/ordering/equilibrate.cl SCALARS)
