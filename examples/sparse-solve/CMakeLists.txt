cmake_minimum_required(VERSION 3.21)
project(sparse-solve LANGUAGES CXX)

find_package(gabbro REQUIRED)
add_executable(sparse-solve main.cpp)
target_link_libraries(sparse-solve PRIVATE gabbro::gabbro)

if(WIN32) # Windows looks for a DLL beside the program.
  add_custom_command(
    TARGET sparse-solve POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:sparse-solve> $<TARGET_RUNTIME_DLLS:sparse-solve>
            $<TARGET_FILE_DIR:sparse-solve>)
endif()
