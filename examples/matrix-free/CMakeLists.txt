cmake_minimum_required(VERSION 3.21)
project(matrix-free LANGUAGES CXX)

find_package(gabbro REQUIRED)
add_executable(matrix-free main.cpp)
target_link_libraries(matrix-free PRIVATE gabbro::gabbro)

if(WIN32) # Windows looks for a DLL beside the program.
  add_custom_command(
    TARGET matrix-free POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:matrix-free> $<TARGET_RUNTIME_DLLS:matrix-free>
            $<TARGET_FILE_DIR:matrix-free>)
endif()
