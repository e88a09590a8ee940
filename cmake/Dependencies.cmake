# Third-party code. All of it is private to the target that uses it.

find_package(Threads REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/OpenCLHeaders.cmake)
