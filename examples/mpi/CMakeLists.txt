cmake_minimum_required(VERSION 3.21)
project(mpi-solve LANGUAGES CXX)

find_package(gabbro REQUIRED COMPONENTS mpi)
add_executable(mpi-solve main.cpp)
target_link_libraries(mpi-solve PRIVATE gabbro::mpi)
