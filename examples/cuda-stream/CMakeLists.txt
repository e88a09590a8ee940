cmake_minimum_required(VERSION 3.21)
project(cuda-stream LANGUAGES CXX CUDA)

find_package(gabbro REQUIRED)
find_package(CUDAToolkit REQUIRED) # For this program's own calls; Gabbro does not need it.
add_executable(cuda-stream main.cpp stencil.cu)
target_link_libraries(cuda-stream PRIVATE gabbro::gabbro CUDA::cudart_static)

if(WIN32) # Windows looks for a DLL beside the program.
  add_custom_command(
    TARGET cuda-stream POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:cuda-stream> $<TARGET_RUNTIME_DLLS:cuda-stream>
            $<TARGET_FILE_DIR:cuda-stream>)
endif()
