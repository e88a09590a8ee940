# A user's project, which ../Installed.cmake builds against an installed Gabbro.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(gabbro 0.1 REQUIRED)
add_executable(consumer ../two_libraries.cpp ../first_library.cpp ../second_library.cpp)
target_link_libraries(consumer PRIVATE gabbro::gabbro)

enable_testing()
add_test(NAME consumer COMMAND consumer)
