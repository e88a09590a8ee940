gabbro_sources(sparse/lu/front.cpp sparse/lu/inverse.cpp sparse/lu/least_squares.cpp sparse/lu/multifrontal.cpp
               sparse/lu/schedule.cpp sparse/lu/sparse_lu.cpp sparse/lu/substitute.cpp sparse/lu/tree.cpp)
