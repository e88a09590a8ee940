gabbro_sources(runtime/cuda/compatibility.cpp runtime/cuda/device.cpp runtime/cuda/discover.cpp runtime/cuda/driver.cpp
               runtime/cuda/kernel.cpp runtime/cuda/stream.cpp)

# What the kernels were built for, with the toolkit's version in the driver's form: 12.4 is 12040.
set(cuda_toolkit 0)
set(cuda_architectures "")
if(GABBRO_HAS_CUDA)
  string(REGEX REPLACE "^([0-9]+)\\.([0-9]+).*" "\\1 * 1000 + \\2 * 10" cuda_toolkit ${GABBRO_CUDA_VERSION})
  math(EXPR cuda_toolkit "${cuda_toolkit}")
  list(JOIN GABBRO_BUILT_ARCHITECTURES "," cuda_architectures)
endif()
set_property(SOURCE runtime/cuda/discover.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             GABBRO_CUDA_TOOLKIT=${cuda_toolkit} "GABBRO_CUDA_BUILT_ARCHITECTURES=${cuda_architectures}")
