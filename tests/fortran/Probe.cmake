# A Fortran compiler that is missing or broken stops a configuration only if gabbro::fortran was asked for. Takes ROOT,
# WORK, GENERATOR and CXX.
file(REMOVE_RECURSE ${WORK})
file(WRITE ${WORK}/CMakeLists.txt "cmake_minimum_required(VERSION 3.25)
project(stand-in LANGUAGES CXX)
add_subdirectory(\"${ROOT}/bindings/fortran\" fortran)")

function(expect_configuration choice compiler wanted_status words)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${WORK} -B ${WORK}/build -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${CXX}
                          -DGABBRO_BUILD_FORTRAN=${choice} -DCMAKE_Fortran_COMPILER=${compiler}
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status STREQUAL wanted_status OR NOT output MATCHES "${words}")
    message(FATAL_ERROR "With ${choice} and ${compiler}, CMake ended with ${status}:\n${output}")
  endif()
endfunction()

expect_configuration(AUTO ${WORK}/missing 0 "gabbro::fortran is left out")
expect_configuration(AUTO ${CMAKE_COMMAND} 0 "gabbro::fortran is left out") # It runs, but compiles nothing.
expect_configuration(ON ${WORK}/missing 1 "GABBRO_BUILD_FORTRAN is on, but no Fortran")
