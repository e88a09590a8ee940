# Fails unless LIBRARY exports exactly the functions that the C headers in HEADERS declare. Takes NM.

execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+\n" exported "${table}")
list(TRANSFORM exported STRIP)

set(declared)
file(GLOB headers ${HEADERS}/*.h)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nGABBRO_API [^(]+" functions "${text}")
  list(TRANSFORM functions REPLACE "^.*[ *\n]([a-z0-9_]+)$" "\\1")
  list(APPEND declared ${functions})
endforeach()

set(missing ${declared})
list(REMOVE_ITEM missing ${exported})
list(REMOVE_ITEM exported ${declared})
if(missing OR exported OR NOT declared)
  message(FATAL_ERROR "Declared but not exported: ${missing}\nExported but not declared: ${exported}")
endif()
