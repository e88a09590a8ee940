cmake_minimum_required(VERSION 3.21)
project(magma-programs LANGUAGES C CXX) # CXX brings the runtime that a static Gabbro needs.

find_package(gabbro REQUIRED COMPONENTS magma)
foreach(program caxpy dgels sparse zgesv zgetrf_vbatched)
  add_executable(magma-${program} ${program}.c)
  target_link_libraries(magma-${program} PRIVATE gabbro::magma)

  if(WIN32) # Windows looks for a DLL beside the program.
    add_custom_command(
      TARGET magma-${program} POST_BUILD COMMAND_EXPAND_LISTS
      COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:magma-${program}>
              $<TARGET_RUNTIME_DLLS:magma-${program}> $<TARGET_FILE_DIR:magma-${program}>)
  endif()
endforeach()
