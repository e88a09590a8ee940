gabbro_sources(sparse/ordering/assignment.cpp sparse/ordering/cuthill_mckee.cpp sparse/ordering/graph.cpp
               sparse/ordering/matching.cpp sparse/ordering/minimum_degree.cpp)
