gabbro_sources(precond/incomplete/make.cpp)
