# The budget for a process's first solve on a card. Like the emulator, it needs a POSIX system and cuda.h.
if(NOT TARGET gabbro-emulator)
  return()
endif()

add_executable(gabbro-first-solve first_solve.cpp)
gabbro_configure_target(gabbro-first-solve)
target_include_directories(gabbro-first-solve PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(gabbro-first-solve SYSTEM PRIVATE ${GABBRO_CUDA_INCLUDE_DIR})
target_link_libraries(gabbro-first-solve PRIVATE gabbro::gabbro ${CMAKE_DL_LIBS})

if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME first-solve.cuda COMMAND gabbro-first-solve)
  set_tests_properties(first-solve.cuda PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON)
endif()

# The emulator's time means nothing. With a budget of 0, it shows that the answer is right and an overrun is noticed.
add_test(NAME first-solve.emulated-cuda COMMAND gabbro-first-solve 0)
set_tests_properties(first-solve.emulated-cuda PROPERTIES PASS_REGULAR_EXPRESSION "over the budget"
                     ENVIRONMENT GABBRO_CUDA_DRIVER=$<TARGET_FILE:gabbro-emulator>)
