# libgabbro_lapack: BLAS's and LAPACK's Fortran symbols, over the C API.

option(GABBRO_BUILD_LAPACK "Build libgabbro_lapack" ${PROJECT_IS_TOP_LEVEL})
if(NOT GABBRO_BUILD_LAPACK)
  return()
endif()
if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  message(STATUS "libgabbro_lapack is left out: it finds the next library through ELF's dynamic linker")
  return()
endif()
if(GABBRO_LINK_BLAS)
  message(STATUS "libgabbro_lapack is left out: it would take the place of the BLAS that GABBRO_LINK_BLAS links")
  return()
endif()

add_library(gabbro_lapack_objects OBJECT
  call.cpp cost.cpp devices.cpp host.cpp job.cpp next.cpp report.cpp settings.cpp
  routines/blas3.cpp routines/cholesky.cpp routines/eig.cpp routines/eigh.cpp routines/indefinite.cpp
  routines/least_squares.cpp routines/lu.cpp routines/qr.cpp routines/svd.cpp)
gabbro_configure_target(gabbro_lapack_objects)
target_include_directories(gabbro_lapack_objects PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/bindings)
# It only checks arguments and hands them on, so more optimisation would just lengthen the build.
target_compile_options(gabbro_lapack_objects PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
gabbro_precompile_headers(gabbro_lapack_objects algorithm array atomic cmath cstring limits utility vector)

gabbro_add_companion(lapack gabbro_lapack_objects)
foreach(target IN LISTS lapack_libraries)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    # Its queues have threads, which must outlive a dlclose.
    target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  endif()
endforeach()
