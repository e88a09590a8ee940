# gabbro::fortran: the modules gabbro and gabbro_c.

set(default OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(default AUTO)
endif()
if(NOT DEFINED GABBRO_BUILD_FORTRAN)
  set(GABBRO_BUILD_FORTRAN ${default} CACHE STRING "Build gabbro::fortran: ON, OFF, or AUTO if a compiler for it works")
endif()
if(NOT GABBRO_BUILD_FORTRAN)
  return()
endif()

include(FindCompiler.cmake)
gabbro_find_fortran(lack)
if(lack AND GABBRO_BUILD_FORTRAN STREQUAL "AUTO")
  message(STATUS "Gabbro: gabbro::fortran is left out: ${lack}.")
  return()
elseif(lack)
  message(FATAL_ERROR "GABBRO_BUILD_FORTRAN is on, but ${lack}.")
endif()
enable_language(Fortran)

# Each comes after those that it uses, for whoever compiles them by hand.
set(sources strings.f90 c/constants.f90 c/types.f90 c/functions.f90 handles.f90 calls.f90 views.F90 queues.f90
            solves.f90 spectra.f90 batches.f90 files.f90 precisions.F90 gabbro.f90)
set(cxx_sources environment.cpp tickets.cpp)
set(installed_modules ${CMAKE_INSTALL_INCLUDEDIR}/gabbro-fortran)
set(installed_sources ${CMAKE_INSTALL_DATADIR}/gabbro/fortran)

add_library(gabbro_fortran_objects OBJECT ${cxx_sources})
gabbro_configure_target(gabbro_fortran_objects)
gabbro_add_companion(fortran gabbro_fortran_objects)
foreach(library IN LISTS fortran_libraries)
  # Each library compiles the modules itself: CMake finds those only in a target that is linked.
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/${library}-modules)
  target_sources(${library} PRIVATE ${sources})
  set_target_properties(${library} PROPERTIES Fortran_MODULE_DIRECTORY ${modules} POSITION_INDEPENDENT_CODE ON
                                              EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(${library} PRIVATE typed
                             INTERFACE $<BUILD_INTERFACE:${modules}> $<INSTALL_INTERFACE:${installed_modules}>)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    # It only passes calls on, so the time would go into compiling.
    target_compile_options(${library} PRIVATE -Wall -Wextra $<$<NOT:$<CONFIG:Debug>>:-O1>
                                              $<$<BOOL:${GABBRO_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endforeach()

if(GABBRO_INSTALL)
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config AND NOT CMAKE_GENERATOR MATCHES Ninja)
    string(APPEND modules /$<CONFIG>)
  endif()
  install(DIRECTORY ${modules}/ DESTINATION ${installed_modules} FILES_MATCHING PATTERN *.mod)
  install(DIRECTORY c typed DESTINATION ${installed_sources})
  set(top_sources ${sources} ${cxx_sources})
  list(FILTER top_sources EXCLUDE REGEX /)
  install(FILES ${top_sources} DESTINATION ${installed_sources})

  string(REGEX MATCH "^[0-9]+" major "${CMAKE_Fortran_COMPILER_VERSION}")
  set(compiler "${CMAKE_Fortran_COMPILER_ID} ${major}")
  file(RELATIVE_PATH to_sources ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/gabbro ${CMAKE_INSTALL_FULL_DATADIR}/gabbro/fortran)
  configure_file(gabbro-fortran-needs.cmake.in gabbro-fortran-needs.cmake @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gabbro-fortran-needs.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gabbro)
endif()
