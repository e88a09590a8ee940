# A BLAS and LAPACK on the link line, for programs that cannot or should not open one at run time.

option(GABBRO_LINK_BLAS "Link the BLAS and LAPACK that FindLAPACK finds, as BLA_VENDOR and BLA_STATIC steer it" OFF)

set(gabbro_linked_blas "")
set(gabbro_linked_blas_definitions "")
if(NOT GABBRO_LINK_BLAS)
  return()
endif()

find_package(LAPACK)
if(NOT LAPACK_FOUND)
  message(FATAL_ERROR "GABBRO_LINK_BLAS is on, but no LAPACK was found. Install one, name its folder in "
                      "CMAKE_PREFIX_PATH, or turn the option off to have one opened at run time.")
endif()
set(gabbro_linked_blas ${LAPACK_LINKER_FLAGS} ${LAPACK_LIBRARIES})
set(gabbro_linked_blas_definitions GABBRO_LINKED_BLAS)

# Whether its threads can be set.
include(CheckCXXSourceCompiles)
foreach(entry OPENBLAS=openblas_get_parallel MKL=MKL_Set_Num_Threads_Local)
  block(PROPAGATE gabbro_linked_blas_definitions)
    string(REGEX MATCH "(.*)=(.*)" entry ${entry})
    set(macro GABBRO_LINKED_${CMAKE_MATCH_1})
    set(CMAKE_REQUIRED_LIBRARIES ${gabbro_linked_blas} Threads::Threads)
    unset(${macro} CACHE)
    check_cxx_source_compiles("extern \"C\" int ${CMAKE_MATCH_2}(); int main() { return ${CMAKE_MATCH_2}(); }" ${macro})
    if(${macro})
      list(APPEND gabbro_linked_blas_definitions ${macro})
    endif()
  endblock()
endforeach()
