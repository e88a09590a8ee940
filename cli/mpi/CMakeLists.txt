# gabbro-mpi, the command that solves across ranks. The target of that name is the library.
if(NOT TARGET gabbro-cli-common OR NOT TARGET gabbro::mpi)
  return()
endif()

add_executable(gabbro-mpi-cli collective.cpp main.cpp solve_across.cpp)
gabbro_configure_target(gabbro-mpi-cli)
gabbro_mark_debug(gabbro-mpi-cli)
set_target_properties(gabbro-mpi-cli PROPERTIES OUTPUT_NAME gabbro-mpi)
target_link_libraries(gabbro-mpi-cli PRIVATE gabbro-cli-common gabbro::mpi)
if(NOT MSVC)
  target_compile_options(gabbro-mpi-cli PRIVATE -Og) # The work is the library's.
endif()
