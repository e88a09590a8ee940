# libgabbro_lapack among other libraries, threads and failures. .ci/parts/lapack runs LAPACK's own testers on it.
find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT TARGET gabbro-lapack OR NOT Python3_FOUND OR CMAKE_CROSSCOMPILING)
  message(STATUS "Gabbro: libgabbro_lapack's tests are skipped; they need it, Python 3.10 and a native build")
  return()
endif()

add_library(gabbro-lapack-scenes OBJECT problems.cpp scenes.cpp)
gabbro_configure_target(gabbro-lapack-scenes)
target_compile_options(gabbro-lapack-scenes PRIVATE -Og)
set(environment ${GABBRO_TEST_CACHES})
foreach(library IN ITEMS gabbro-lapack gabbro-lapack-static gabbro-lapack-shared)
  if(TARGET ${library})
    get_target_property(type ${library} TYPE)
    string(TOLOWER ${type} kind)
    string(REPLACE _library "" kind ${kind})
    add_executable(gabbro-lapack-${kind}-program $<TARGET_OBJECTS:gabbro-lapack-scenes>)
    target_link_libraries(gabbro-lapack-${kind}-program PRIVATE ${library} Threads::Threads ${CMAKE_DL_LIBS})
    # As the linker would have done, had it seen the libraries that the tests put behind ours.
    set_target_properties(gabbro-lapack-${kind}-program PROPERTIES ENABLE_EXPORTS ON)
    list(APPEND environment ${type}=$<TARGET_FILE:${library}>
                            ${type}_PROGRAM=$<TARGET_FILE:gabbro-lapack-${kind}-program>)
  endif()
endforeach()

foreach(bits 32 64)
  add_library(gabbro-mock-lapack-${bits} MODULE mock_lapack.cpp)
  gabbro_configure_target(gabbro-mock-lapack-${bits})
  target_compile_definitions(gabbro-mock-lapack-${bits} PRIVATE MOCK_INTEGER=std::int${bits}_t)
  target_link_libraries(gabbro-mock-lapack-${bits} PRIVATE Threads::Threads)
  list(APPEND environment MOCK_LAPACK_${bits}=$<TARGET_FILE:gabbro-mock-lapack-${bits}>)
endforeach()
if(TARGET gabbro-emulator)
  list(APPEND environment EMULATOR=$<TARGET_FILE:gabbro-emulator>)
endif()

add_test(NAME lapack COMMAND Python3::Interpreter -B -m unittest -v test_library
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(lapack PROPERTIES ENVIRONMENT "${environment}")
