gabbro_sources(precond/simple/make.cpp precond/simple/plain.cpp)
