# A few launches of every portable kernel, for checkers that are too slow for the conformance suite.
get_property(families GLOBAL PROPERTY GABBRO_PORTABLE_FAMILIES)
list(TRANSFORM families APPEND _family)
list(JOIN families ", " names)
list(JOIN families ", &" addresses)
file(CONFIGURE OUTPUT families.cpp CONTENT [[
#include "smoke/recorder.hpp"
namespace gabbro::impl {
extern const KernelFamily @names@;
std::vector<const KernelFamily*> portable_families() { return {&@addresses@}; }
}
]] @ONLY)

add_executable(gabbro-smoke recorder.cpp smoke_test.cpp ${CMAKE_CURRENT_BINARY_DIR}/families.cpp)
gabbro_configure_target(gabbro-smoke)
target_include_directories(gabbro-smoke PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(gabbro-smoke PRIVATE gabbro_objects GTest::gtest_main Threads::Threads ${CMAKE_DL_LIBS})
if(NOT MSVC)
  target_compile_options(gabbro-smoke PRIVATE -O0)
endif()
