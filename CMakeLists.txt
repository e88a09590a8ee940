cmake_minimum_required(VERSION 3.25)
project(gabbro VERSION 0.1.0 DESCRIPTION "Dense, batched and sparse linear algebra on CUDA, OpenCL and the CPU"
        LANGUAGES CXX)
set(GABBRO_SOVERSION 0) # Not the major version: a linked program must run with every later release.

option(GABBRO_BUILD_CLI "Build the gabbro command" ${PROJECT_IS_TOP_LEVEL})
option(GABBRO_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(GABBRO_BUILD_TESTS "Build the tests" OFF)
option(GABBRO_BUILD_BENCH "Build gabbro-bench" OFF)
option(GABBRO_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
option(GABBRO_BOTH_LIBRARIES "Build the static and the shared library, from one set of objects" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)
include(cmake/LinkedBlas.cmake)
include(cmake/Cuda.cmake)
include(cmake/Kernels.cmake)
include(cmake/Windows.cmake)
include(cmake/Companions.cmake)

add_subdirectory(src)
include(cmake/Subproject.cmake)

if(GABBRO_BUILD_CLI)
  add_subdirectory(cli)
endif()

add_subdirectory(src/distributed)
add_subdirectory(cli/mpi)
foreach(binding fortran lapack magma python)
  add_subdirectory(bindings/${binding})
endforeach()

if(GABBRO_BUILD_TESTS)
  enable_language(C)
  enable_testing()
  add_subdirectory(tests)
endif()

if(GABBRO_BUILD_BENCH)
  add_subdirectory(bench)
endif()

if(GABBRO_INSTALL)
  include(cmake/Install.cmake)
endif()
