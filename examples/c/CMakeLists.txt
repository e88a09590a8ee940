cmake_minimum_required(VERSION 3.21)
project(c-programs LANGUAGES C CXX) # CXX brings the runtime that a static Gabbro needs.

find_package(gabbro REQUIRED)
foreach(program batch csr eigh file lu)
  add_executable(c-${program} ${program}.c)
  target_link_libraries(c-${program} PRIVATE gabbro::gabbro)

  if(WIN32) # Windows looks for a DLL beside the program.
    add_custom_command(
      TARGET c-${program} POST_BUILD COMMAND_EXPAND_LISTS
      COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:c-${program}> $<TARGET_RUNTIME_DLLS:c-${program}>
              $<TARGET_FILE_DIR:c-${program}>)
  endif()
endforeach()
