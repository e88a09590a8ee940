cmake_minimum_required(VERSION 3.21)
project(vectors LANGUAGES CXX)

find_package(gabbro REQUIRED)
add_executable(vectors main.cpp)
target_link_libraries(vectors PRIVATE gabbro::gabbro)

if(WIN32) # Windows looks for a DLL beside the program.
  add_custom_command(
    TARGET vectors POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:vectors> $<TARGET_RUNTIME_DLLS:vectors>
            $<TARGET_FILE_DIR:vectors>)
endif()
