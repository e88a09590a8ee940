# The 16-bit conversions against CUDA's intrinsics, on a real card. Like the emulator, it needs POSIX and cuda.h.
if(NOT TARGET gabbro-emulator)
  return()
endif()

set(image ${CMAKE_CURRENT_BINARY_DIR}/intrinsics.fatbin)
add_custom_command(
  OUTPUT ${image}
  COMMAND ${GABBRO_NVCC} ${GABBRO_NVCC_FLAGS} -o ${image} ${CMAKE_CURRENT_SOURCE_DIR}/intrinsics.cu
  DEPENDS intrinsics.cu findings.hpp
  COMMENT "Compiling the comparison with CUDA's intrinsics"
  VERBATIM)

add_executable(gabbro-half-intrinsics intrinsics_test.cpp ${image})
gabbro_configure_target(gabbro-half-intrinsics)
target_compile_options(gabbro-half-intrinsics PRIVATE -O1)
target_include_directories(gabbro-half-intrinsics PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(gabbro-half-intrinsics SYSTEM PRIVATE ${GABBRO_CUDA_INCLUDE_DIR})
target_link_libraries(gabbro-half-intrinsics PRIVATE gabbro::gabbro ${CMAKE_DL_LIBS})

add_test(NAME half-intrinsics COMMAND gabbro-half-intrinsics ${image})
set_tests_properties(half-intrinsics PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${GABBRO_TEST_CACHES}")

# Never built: it puts the kernels into the compilation database that the linter reads.
add_library(gabbro_intrinsics_lint OBJECT EXCLUDE_FROM_ALL intrinsics.cu)
gabbro_configure_target(gabbro_intrinsics_lint)
target_include_directories(gabbro_intrinsics_lint SYSTEM PRIVATE ${GABBRO_CUDA_INCLUDE_DIR})
set_source_files_properties(intrinsics.cu PROPERTIES LANGUAGE CXX)
