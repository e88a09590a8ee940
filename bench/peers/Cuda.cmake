# Links NVIDIA's libraries into gabbro-bench, if they lie beside nvcc. Never the driver: it must start without one.

if(GABBRO_HAS_CUDA)
  cmake_path(GET GABBRO_NVCC PARENT_PATH nvcc_folder)
  cmake_path(GET nvcc_folder PARENT_PATH toolkit)
  set(where HINTS ${toolkit} ${toolkit}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux)
  find_path(GABBRO_CUSPARSE_INCLUDE cusparse.h ${where} PATH_SUFFIXES include)
  foreach(library cusparse cublas cusolver cudart_static)
    string(TOUPPER ${library} variable)
    find_library(GABBRO_${variable} ${library} ${where} PATH_SUFFIXES lib64 lib/x64 lib)
  endforeach()
endif()

# Sliced ELL came with CUDA 12.1, and preprocessing for products with 12.4.
if(NOT (GABBRO_HAS_CUDA AND GABBRO_CUDA_VERSION VERSION_GREATER_EQUAL 12.4 AND GABBRO_CUSPARSE_INCLUDE
        AND GABBRO_CUSPARSE AND GABBRO_CUBLAS AND GABBRO_CUDART_STATIC))
  message(STATUS "Gabbro: the benchmark has no GPU peers, which need cuSPARSE and cuBLAS of CUDA 12.4 or later.")
  return()
endif()

set(kernels ${CMAKE_CURRENT_BINARY_DIR}/cuda_kernels${CMAKE_CXX_OUTPUT_EXTENSION})
set(nvcc_flags ${GABBRO_NVCC_FLAGS})
list(REMOVE_ITEM nvcc_flags --fatbin)
add_custom_command(
  OUTPUT ${kernels}
  COMMAND ${GABBRO_NVCC} ${nvcc_flags} -Xcompiler $<IF:$<BOOL:${MSVC}>,/MD$<$<CONFIG:Debug>:d>,-fPIC> -c -o ${kernels}
          ${CMAKE_CURRENT_LIST_DIR}/cuda_kernels.cu
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/cuda_kernels.cu ${CMAKE_CURRENT_LIST_DIR}/cuda_kernels.hpp
  COMMENT "Compiling the CUDA kernels of the benchmark's peers"
  VERBATIM)

# Never built: it puts the kernels, which also parse as C++, into the compilation database that the linter reads.
add_library(gabbro_bench_lint OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/cuda_kernels.cu)
gabbro_configure_target(gabbro_bench_lint)
target_include_directories(gabbro_bench_lint SYSTEM PRIVATE ${GABBRO_CUSPARSE_INCLUDE})
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/cuda_kernels.cu PROPERTIES LANGUAGE CXX)

target_sources(gabbro-bench PRIVATE ${CMAKE_CURRENT_LIST_DIR}/cuda.cpp ${CMAKE_CURRENT_LIST_DIR}/cuda_sparse.cpp
                                    ${CMAKE_CURRENT_LIST_DIR}/cuda_half.cpp ${kernels})
target_compile_definitions(gabbro-bench PRIVATE GABBRO_BENCH_CUDA)
target_include_directories(gabbro-bench SYSTEM PRIVATE ${GABBRO_CUSPARSE_INCLUDE})
target_link_libraries(gabbro-bench PRIVATE ${GABBRO_CUSPARSE} ${GABBRO_CUBLAS} ${GABBRO_CUDART_STATIC} ${CMAKE_DL_LIBS}
                                           $<$<PLATFORM_ID:Linux>:rt>)
if(GABBRO_CUSOLVER AND EXISTS ${GABBRO_CUSPARSE_INCLUDE}/cusolverDn.h)
  target_sources(gabbro-bench PRIVATE ${CMAKE_CURRENT_LIST_DIR}/cuda_batched.cpp ${CMAKE_CURRENT_LIST_DIR}/cuda_dense.cpp
                                      ${CMAKE_CURRENT_LIST_DIR}/cuda_spectral.cpp)
  target_compile_definitions(gabbro-bench PRIVATE GABBRO_BENCH_CUSOLVER)
  target_link_libraries(gabbro-bench PRIVATE ${GABBRO_CUSOLVER})
else()
  message(STATUS "Gabbro: the benchmark's batched, dense and spectral cases have no GPU peers, which need cuSOLVER.")
endif()
if(UNIX)
  # The program is often built on one machine and run on another, whose toolkit may be laid out differently.
  set_property(TARGET gabbro-bench APPEND PROPERTY BUILD_RPATH /usr/local/cuda/lib64 /usr/local/cuda/lib)
endif()
