# The runtime's internals, where the public API cannot reach or provoke them.
add_executable(gabbro-runtime-tests cpu_test.cpp fma_test.cpp operands_test.cpp pool_test.cpp)
gabbro_configure_target(gabbro-runtime-tests)
target_link_libraries(gabbro-runtime-tests PRIVATE gabbro_objects GTest::gtest_main Threads::Threads ${CMAKE_DL_LIBS})
if(NOT MSVC)
  target_compile_options(gabbro-runtime-tests PRIVATE ${GABBRO_CONFORMANCE_FLAGS})
endif()

add_test(NAME runtime COMMAND gabbro-runtime-tests)
set_tests_properties(runtime PROPERTIES ENVIRONMENT GABBRO_POOL=on)
