# Says which library find_package gives for REQUEST.
cmake_minimum_required(VERSION 3.21)
project(choice LANGUAGES CXX)

find_package(gabbro ${REQUEST} REQUIRED)
find_package(gabbro REQUIRED) # As another part of the same project might.

get_target_property(type gabbro::gabbro TYPE)
message(STATUS "Got ${type}")
file(GENERATE OUTPUT linked-$<CONFIG>.txt CONTENT $<TARGET_FILE_NAME:gabbro::gabbro>)
