# OpenCL's own tests. They run on PoCL, through a loader that makes it look like a machine with faults.
find_library(GABBRO_OPENCL_LIBRARY NAMES OpenCL libOpenCL.so.1)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT GABBRO_OPENCL_LIBRARY)
  message(STATUS "Gabbro: OpenCL's own tests are skipped. They need Linux and libOpenCL.")
  return()
endif()

add_library(gabbro-mock-opencl SHARED mock_loader.cpp)
gabbro_configure_target(gabbro-mock-opencl)
set_target_properties(gabbro-mock-opencl PROPERTIES CXX_VISIBILITY_PRESET default)
target_include_directories(gabbro-mock-opencl SYSTEM PUBLIC ${GABBRO_OPENCL_INCLUDE_DIR})
# What the mock does not define is found in the real loader, as its dependency.
target_link_options(gabbro-mock-opencl PRIVATE LINKER:--no-as-needed)
target_link_libraries(gabbro-mock-opencl PUBLIC ${GABBRO_OPENCL_LIBRARY} PRIVATE ${CMAKE_DL_LIBS})

add_executable(gabbro-opencl-tests main.cpp adoption_test.cpp build_turn_test.cpp cache_test.cpp devices_test.cpp
                                   doctor_test.cpp limits_test.cpp specification_test.cpp)
gabbro_configure_target(gabbro-opencl-tests)
target_include_directories(gabbro-opencl-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(gabbro-opencl-tests PRIVATE MOCK_LOADER="$<TARGET_FILE:gabbro-mock-opencl>")
target_compile_options(gabbro-opencl-tests PRIVATE ${GABBRO_CONFORMANCE_FLAGS})
target_link_libraries(gabbro-opencl-tests PRIVATE gabbro::gabbro gabbro-mock-opencl GTest::gtest)

add_test(NAME opencl COMMAND gabbro-opencl-tests)
set_tests_properties(opencl PROPERTIES ENVIRONMENT "${GABBRO_TEST_CACHES}" SKIP_RETURN_CODE 77)
