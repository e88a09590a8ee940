gabbro_sources(dense/lu/getrf.cpp)
