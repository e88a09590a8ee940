# gabbro::fortran: its example and every routine on each device, and its agreement with the C headers.

function(gabbro_skip_fortran_test name reason)
  add_test(NAME fortran.${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: it needs ${reason}")
  set_tests_properties(fortran.${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

set(binding ${PROJECT_SOURCE_DIR}/bindings/fortran)
find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME fortran.up-to-date COMMAND ${Python3_EXECUTABLE} -B ${binding}/generate.py --check)
else()
  gabbro_skip_fortran_test(up-to-date "Python 3.10")
endif()
if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME fortran.faulty-compiler
           COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/faulty-compiler
                   -DGENERATOR=${CMAKE_GENERATOR} -DCXX=${CMAKE_CXX_COMPILER}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/Probe.cmake)
endif()

if(NOT TARGET gabbro::fortran)
  gabbro_skip_fortran_test(routines "a Fortran compiler")
  return()
endif()
enable_language(Fortran)
set(shared gabbro-fortran)
if(NOT BUILD_SHARED_LIBS)
  set(shared gabbro-fortran-shared)
endif()

function(gabbro_add_fortran_program target library)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE ${library})
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF
                                             Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${target}-modules)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE -O0 $<$<COMPILE_LANGUAGE:Fortran>:-std=f2008 -fcheck=bounds>)
    # A sanitizer among the C++ flags must reach the link.
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
endfunction()

gabbro_add_fortran_program(fortran-program gabbro::fortran ${PROJECT_SOURCE_DIR}/examples/fortran/main.f90)
gabbro_test_on_devices(example.fortran fortran-program)

gabbro_add_fortran_program(gabbro-fortran-tests ${shared} checks.f90 routines.F90 manners.f90 main.f90)
gabbro_test_on_devices(fortran.routines gabbro-fortran-tests)
if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME fortran.stops COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:gabbro-fortran-tests>
                                      -P ${CMAKE_CURRENT_SOURCE_DIR}/Stops.cmake)
  set_tests_properties(fortran.stops PROPERTIES ENVIRONMENT GABBRO_DEVICE=cpu)
endif()

if(NOT Python3_FOUND)
  gabbro_skip_fortran_test(layout "Python 3.10")
  return()
endif()
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/gabbro/*.h)
add_custom_command(
  OUTPUT layout.f90 layout_in_c.c DEPENDS layout.py ${binding}/c_api.py ${headers} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${binding}
          ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/layout.py .)
gabbro_add_fortran_program(gabbro-fortran-layout ${shared} checks.f90 layout.f90 layout_in_c.c)
add_test(NAME fortran.layout COMMAND gabbro-fortran-layout)
