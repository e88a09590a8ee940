# Sets GABBRO_OPENCL_INCLUDE_DIR to a folder that holds Khronos's headers and nothing else, so that a cross-compiler can
# use the build machine's copy. No OpenCL library is linked.

find_path(GABBRO_OPENCL_HEADERS CL/cl_version.h PATHS /usr/include CMAKE_FIND_ROOT_PATH_BOTH
          DOC "The folder that holds Khronos's CL/cl.h")
set(opencl_headers_root ${GABBRO_OPENCL_HEADERS})
if(NOT GABBRO_OPENCL_HEADERS)
  message(STATUS "Gabbro: fetching the OpenCL headers. To use a copy of your own, set GABBRO_OPENCL_HEADERS.")
  include(FetchContent)
  FetchContent_Declare(
    gabbro_opencl_headers
    URL https://github.com/KhronosGroup/OpenCL-Headers/archive/refs/tags/v2023.12.14.tar.gz
    URL_HASH SHA256=407d5e109a70ec1b6cd3380ce357c21e3d3651a91caae6d0d8e1719c69a1791d
    SOURCE_SUBDIR CL) # It has no CMakeLists.txt, so no target or install rule is added.
  FetchContent_MakeAvailable(gabbro_opencl_headers)
  set(opencl_headers_root ${gabbro_opencl_headers_SOURCE_DIR})
endif()

set(GABBRO_OPENCL_INCLUDE_DIR ${PROJECT_BINARY_DIR}/opencl-headers)
foreach(header cl.h cl_platform.h cl_version.h)
  configure_file(${opencl_headers_root}/CL/${header} ${GABBRO_OPENCL_INCLUDE_DIR}/CL/${header} COPYONLY)
endforeach()
