find_package(GTest REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

add_executable(gabbro-bench-checks batched_checks.cpp checks.cpp dense_checks.cpp spectral_checks.cpp)
gabbro_configure_target(gabbro-bench-checks)
target_link_libraries(gabbro-bench-checks PRIVATE gabbro_bench_batched gabbro_bench_eigen GTest::gtest_main)
if(NOT MSVC)
  set_source_files_properties(batched_checks.cpp dense_checks.cpp spectral_checks.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
add_test(NAME bench.checks COMMAND gabbro-bench-checks)

add_test(NAME bench.smoke COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/smoke.py $<TARGET_FILE:gabbro-bench>)

file(GLOB results CONFIGURE_DEPENDS ../results/*.jsonl)
if(results)
  add_test(NAME bench.report COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/bench/report.py --check)
endif()
