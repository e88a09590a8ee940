gabbro_sources(
  runtime/opencl/binary_cache.cpp runtime/opencl/build_turn.cpp runtime/opencl/command_watch.cpp
  runtime/opencl/device.cpp runtime/opencl/discovery.cpp runtime/opencl/errors.cpp runtime/opencl/kernel.cpp
  runtime/opencl/loader.cpp runtime/opencl/program.cpp runtime/opencl/stream.cpp)
target_include_directories(gabbro_objects SYSTEM PRIVATE ${GABBRO_OPENCL_INCLUDE_DIR})
