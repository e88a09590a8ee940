# Sets CMAKE_Fortran_COMPILER if there is one that can build Gabbro's modules and link with the C++ compiler. Otherwise
# `lack` says why not. CheckLanguage would accept mingw's gfortran beside MSVC, or the host's in a cross-build.
function(gabbro_find_fortran lack)
  set(${lack} "" PARENT_SCOPE)
  if(CMAKE_Fortran_COMPILER_LOADED
     OR (CMAKE_Fortran_COMPILER AND CMAKE_Fortran_COMPILER STREQUAL GABBRO_FORTRAN_PROBED))
    return()
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/probe)
  set(settings -G ${CMAKE_GENERATOR})
  set(names GENERATOR_PLATFORM GENERATOR_TOOLSET GENERATOR_INSTANCE MAKE_PROGRAM TOOLCHAIN_FILE SYSROOT CXX_COMPILER
            CXX_FLAGS Fortran_COMPILER Fortran_FLAGS EXE_LINKER_FLAGS OSX_ARCHITECTURES OSX_SYSROOT)
  if(CMAKE_CROSSCOMPILING)
    list(APPEND names SYSTEM_NAME SYSTEM_PROCESSOR)
  endif()
  foreach(name IN LISTS names)
    if(CMAKE_${name})
      string(REPLACE ";" "\\;" value "${CMAKE_${name}}")
      list(APPEND settings "-DCMAKE_${name}=${value}")
    endif()
  endforeach()

  file(REMOVE_RECURSE ${folder})
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/probe -B ${folder} ${settings}
                  RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT failed)
    execute_process(COMMAND ${CMAKE_COMMAND} --build ${folder} RESULT_VARIABLE failed OUTPUT_VARIABLE log
                    ERROR_VARIABLE log)
  endif()
  if(failed)
    file(WRITE ${folder}.log "${log}")
    set(${lack} "no Fortran 2008 compiler was found that links with ${CMAKE_CXX_COMPILER}, as ${folder}.log shows. \
Install gfortran, or name one with -DCMAKE_Fortran_COMPILER" PARENT_SCOPE)
    return()
  endif()
  file(READ ${folder}/compiler.txt compiler)
  set(CMAKE_Fortran_COMPILER "${compiler}" CACHE FILEPATH "The Fortran compiler" FORCE)
  set(GABBRO_FORTRAN_PROBED "${compiler}" CACHE INTERNAL "The Fortran compiler that has passed the probe")
endfunction()
