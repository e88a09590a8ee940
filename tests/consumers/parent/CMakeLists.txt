# A project that builds Gabbro as a part of itself, by ROUTE, and then the examples as they are.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)

set(clone ${PROJECT_BINARY_DIR}/_deps/gabbro-src)
if(ROUTE STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(gabbro GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(gabbro)
else()
  add_subdirectory(${clone} _deps/gabbro-build)
endif()

if(TARGET gabbro-cli OR CMAKE_RUNTIME_OUTPUT_DIRECTORY OR CPACK_GENERATOR)
  message(FATAL_ERROR "Gabbro took itself for the top-level project.")
endif()

find_package(gabbro 0.1 REQUIRED)
foreach(example vectors sparse-solve matrix-free)
  add_subdirectory(${clone}/examples/${example} examples/${example})
endforeach()
