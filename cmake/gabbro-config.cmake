# find_package(gabbro) defines one target, gabbro::gabbro.

include(CMakeFindDependencyMacro)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/gabbro-targets.cmake)
