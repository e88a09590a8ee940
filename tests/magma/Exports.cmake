# LIBRARY exports MAGMA's names and nothing else, and TESTS calls each of them.
cmake_minimum_required(VERSION 3.25)

function(symbols file which result)
  execute_process(COMMAND ${NM} -D ${which} ${file} OUTPUT_VARIABLE lines COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[TU] [^\n]+" names "${lines}")
  list(TRANSFORM names REPLACE "^. " "")
  set(${result} ${names} PARENT_SCOPE)
endfunction()

symbols(${LIBRARY} --defined-only exported)
symbols(${TESTS} --undefined-only called)
if(NOT magma_zgesv IN_LIST exported)
  message(FATAL_ERROR "${LIBRARY} does not export magma_zgesv")
endif()
list(REMOVE_ITEM exported ${called} _init _fini)
if(exported)
  message(FATAL_ERROR "No test calls these exports: ${exported}")
endif()
