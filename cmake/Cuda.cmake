# Finds nvcc, which only turns kernels into fat binaries: CUDA is never enabled as a language, and nothing is linked.

option(GABBRO_CUDA "Build the CUDA kernels if nvcc is found" ON)
set(GABBRO_CUDA_ARCHITECTURES "75;80;90;100;120" CACHE STRING
    "Compute capabilities to compile for. The newest is also embedded as PTX, for later cards.")

set(GABBRO_HAS_CUDA OFF)
if(NOT GABBRO_CUDA)
  message(STATUS "Gabbro: GABBRO_CUDA is off. Building the CPU and OpenCL back ends.")
  return()
endif()

find_program(GABBRO_NVCC nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH ENV CUDA_HOME PATHS /usr/local/cuda /opt/cuda
             PATH_SUFFIXES bin)
if(NOT GABBRO_NVCC)
  message(STATUS "Gabbro: nvcc was not found. Building the CPU and OpenCL back ends; "
                 "for CUDA, install its toolkit or set GABBRO_NVCC.")
  return()
endif()

execute_process(COMMAND ${GABBRO_NVCC} --version OUTPUT_VARIABLE nvcc_banner ERROR_QUIET)
string(REGEX MATCH "release ([0-9.]+)" nvcc_release "${nvcc_banner}")
set(GABBRO_CUDA_VERSION "${CMAKE_MATCH_1}")
if(NOT GABBRO_CUDA_VERSION VERSION_GREATER_EQUAL 12)
  message(STATUS "Gabbro: ${GABBRO_NVCC} is not of CUDA 12 or later. Building the CPU and OpenCL back ends.")
  return()
endif()

# An older toolkit does not know the newest cards, which its PTX still serves.
execute_process(COMMAND ${GABBRO_NVCC} --list-gpu-code OUTPUT_VARIABLE nvcc_targets ERROR_QUIET)
set(GABBRO_BUILT_ARCHITECTURES)
foreach(architecture IN LISTS GABBRO_CUDA_ARCHITECTURES)
  if(nvcc_targets MATCHES "sm_${architecture}([^0-9]|$)")
    list(APPEND GABBRO_BUILT_ARCHITECTURES ${architecture})
  else()
    message(STATUS "Gabbro: CUDA ${GABBRO_CUDA_VERSION} cannot compile for sm_${architecture}, which is left out.")
  endif()
endforeach()
if(NOT GABBRO_BUILT_ARCHITECTURES)
  message(FATAL_ERROR "CUDA ${GABBRO_CUDA_VERSION} knows none of GABBRO_CUDA_ARCHITECTURES "
                      "(${GABBRO_CUDA_ARCHITECTURES}). Give numbers such as 90, from:\n${nvcc_targets}")
endif()
list(SORT GABBRO_BUILT_ARCHITECTURES COMPARE NATURAL)

set(GABBRO_NVCC_FLAGS -std=c++20 -O3 --fatbin -Xfatbin -compress-all -I${PROJECT_SOURCE_DIR}/src)
foreach(architecture IN LISTS GABBRO_BUILT_ARCHITECTURES)
  list(APPEND GABBRO_NVCC_FLAGS -gencode arch=compute_${architecture},code=sm_${architecture})
endforeach()
list(GET GABBRO_BUILT_ARCHITECTURES -1 newest)
list(APPEND GABBRO_NVCC_FLAGS -gencode arch=compute_${newest},code=compute_${newest})
list(GET GABBRO_BUILT_ARCHITECTURES 0 oldest)
if(oldest VERSION_LESS 75)
  list(APPEND GABBRO_NVCC_FLAGS -Wno-deprecated-gpu-targets)
endif()
if(CMAKE_HOST_WIN32)
  # There nvcc preprocesses with cl, whose traditional preprocessor cannot expand the kernel language.
  list(APPEND GABBRO_NVCC_FLAGS -Xcompiler /Zc:preprocessor)
endif()
if(GABBRO_WARNINGS_AS_ERRORS)
  list(APPEND GABBRO_NVCC_FLAGS -Werror all-warnings)
endif()

set(GABBRO_HAS_CUDA ON)
message(STATUS "Gabbro: CUDA ${GABBRO_CUDA_VERSION} kernels for ${GABBRO_BUILT_ARCHITECTURES}")
