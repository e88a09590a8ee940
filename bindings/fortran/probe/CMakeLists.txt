# A project of its own, so that a faulty Fortran compiler fails here, and not in Gabbro's configuration.
cmake_minimum_required(VERSION 3.25)
project(probe LANGUAGES CXX Fortran)

file(WRITE ${PROJECT_BINARY_DIR}/main.cpp
     "extern \"C\" void from_fortran(int*);\nint main() { from_fortran(nullptr); }\n")
add_executable(probe probe.F90 ${PROJECT_BINARY_DIR}/main.cpp)
file(WRITE ${PROJECT_BINARY_DIR}/compiler.txt "${CMAKE_Fortran_COMPILER}")
