cmake_minimum_required(VERSION 3.21)
project(fortran-program LANGUAGES Fortran CXX) # CXX brings the runtime that a static Gabbro needs.

find_package(gabbro REQUIRED COMPONENTS fortran)
add_executable(fortran-program main.f90)
target_link_libraries(fortran-program PRIVATE gabbro::fortran)

if(WIN32) # Windows looks for a DLL beside the program.
  add_custom_command(
    TARGET fortran-program POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:fortran-program> $<TARGET_RUNTIME_DLLS:fortran-program>
            $<TARGET_FILE_DIR:fortran-program>)
endif()
