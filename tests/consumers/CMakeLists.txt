# The library as another project meets it: its headers, the examples, and the checks of scripts/consumers.

# Each public header compiles alone, and the C API's also as C99.
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR}/include/gabbro CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/gabbro/*)
add_library(gabbro-headers-alone OBJECT)
gabbro_configure_target(gabbro-headers-alone)
set_target_properties(gabbro-headers-alone PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(gabbro-headers-alone PRIVATE gabbro::gabbro)
foreach(header IN LISTS headers)
  set(extensions cpp)
  if(header MATCHES "\\.h$")
    list(APPEND extensions c)
  endif()
  foreach(extension IN LISTS extensions)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/headers/${header}.${extension})
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <gabbro/${header}>\n#include <gabbro/${header}>\n")
    target_sources(gabbro-headers-alone PRIVATE ${source})
  endforeach()
endforeach()

foreach(example vectors sparse-solve matrix-free)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/${example} ${example})
  gabbro_configure_target(${example})
  add_test(NAME example.${example} COMMAND ${example})
  set_tests_properties(example.${example} PROPERTIES ENVIRONMENT "${GABBRO_TEST_CACHES}")
endforeach()

if(GABBRO_HAS_CUDA)
  cmake_path(GET GABBRO_NVCC PARENT_PATH nvcc_folder)
  find_path(GABBRO_CUDA_RUNTIME_INCLUDE cuda_runtime.h HINTS ${nvcc_folder}/..
            PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
endif()
if(GABBRO_HAS_CUDA AND GABBRO_CUDA_RUNTIME_INCLUDE)
  # Never built: it puts the example, which also parses as C++, into the compilation database that the linter reads.
  # consumers.cuda-stream builds it with nvcc.
  set(example ${PROJECT_SOURCE_DIR}/examples/cuda-stream)
  add_library(gabbro-cuda-stream-lint OBJECT EXCLUDE_FROM_ALL ${example}/main.cpp ${example}/stencil.cu)
  gabbro_configure_target(gabbro-cuda-stream-lint)
  target_include_directories(gabbro-cuda-stream-lint SYSTEM PRIVATE ${GABBRO_CUDA_RUNTIME_INCLUDE})
  target_link_libraries(gabbro-cuda-stream-lint PRIVATE gabbro::gabbro)
  set_source_files_properties(${example}/stencil.cu PROPERTIES LANGUAGE CXX)
endif()

# Built here for the linter; the checks below build it in their own ways.
add_library(gabbro-absences OBJECT absences.cpp)
gabbro_configure_target(gabbro-absences)
target_link_libraries(gabbro-absences PRIVATE gabbro::gabbro)

if(NOT GABBRO_INSTALL OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(Python3 3.10 COMPONENTS Interpreter)
foreach(check static shared contents choice pkg-config cuda-stream static-executable libc++ debug-containers
              compile-time)
  if(Python3_FOUND)
    add_test(NAME consumers.${check} COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/consumers
                                             --build ${PROJECT_BINARY_DIR} --config $<CONFIG> ${check})
    set_tests_properties(consumers.${check} PROPERTIES SKIP_RETURN_CODE 77)
  else()
    add_test(NAME consumers.${check} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: it needs Python 3.10")
    set_tests_properties(consumers.${check} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  endif()
endforeach()
