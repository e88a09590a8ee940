gabbro_sources(runtime/opencl/discovery.cpp)
