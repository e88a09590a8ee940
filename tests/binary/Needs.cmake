# Fails if FILE needs a CUDA, OpenCL or BLAS library in order to start. Takes READELF.

execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${READELF} -d ${FILE} OUTPUT_VARIABLE section
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "Shared library: \\[[^]]+\\]" needed "${section}")
list(TRANSFORM needed REPLACE ".*\\[(.*)\\]" "\\1")
if(NOT needed MATCHES "libc\\.")
  message(FATAL_ERROR "Not even the C library was found in what readelf says of ${FILE}:\n${section}")
endif()
message(STATUS "${FILE} needs ${needed}")

list(TRANSFORM needed TOLOWER)
list(FILTER needed INCLUDE REGEX "^lib(cu|nv|nccl)|opencl|pocl|blas|blis|lapack|mkl|atlas")
if(needed)
  message(FATAL_ERROR "${FILE} does not start without ${needed}. Open such a library at run time instead.")
endif()
