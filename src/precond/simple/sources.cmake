gabbro_sources(precond/simple/make.cpp)
