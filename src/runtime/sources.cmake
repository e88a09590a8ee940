gabbro_sources(runtime/launch.cpp api/boundary.cpp)
