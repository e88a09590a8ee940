find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenMP COMPONENTS CXX)

add_library(gabbro_bench_reference STATIC batched/errors.cpp batched/suites.cpp batched/summary.cpp
                                          batched/workload.cpp dense/errors.cpp dense/work.cpp reference.cpp
                                          spectral/errors.cpp spectral/work.cpp)
gabbro_configure_target(gabbro_bench_reference)
target_include_directories(gabbro_bench_reference PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gabbro_bench_reference PUBLIC gabbro::gabbro Threads::Threads)
if(NOT MSVC)
  # A fused multiply-add that nobody asked for would undo the compensated sums.
  target_compile_options(gabbro_bench_reference PRIVATE -ffp-contract=off)
endif()

# Eigen gets the arithmetic that the library gives itself, and the vector instructions of the processor that builds it.
add_library(gabbro_bench_eigen STATIC peers/eigen.cpp)
gabbro_configure_target(gabbro_bench_eigen)
target_link_libraries(gabbro_bench_eigen PRIVATE gabbro_bench_reference Eigen3::Eigen
                                                 $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
if(NOT MSVC)
  target_compile_options(gabbro_bench_eigen PRIVATE -ffp-contract=fast -fno-math-errno -fno-trapping-math)
endif()
if(NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXSourceRuns)
  set(avx2_flags -mavx2 -mfma)
  if(MSVC)
    set(avx2_flags /arch:AVX2)
  endif()
  list(JOIN avx2_flags " " CMAKE_REQUIRED_FLAGS)
  check_cxx_source_runs([[
    #include <immintrin.h>
    int main(int argc, char**) {
      const __m256d x = _mm256_permute4x64_pd(_mm256_set_pd(argc, 2, 3, 4), 0x1b);
      return _mm256_movemask_pd(_mm256_fmadd_pd(x, x, x));
    }]] GABBRO_BENCH_AVX2)
  unset(CMAKE_REQUIRED_FLAGS)
  if(GABBRO_BENCH_AVX2)
    target_compile_options(gabbro_bench_eigen PRIVATE ${avx2_flags})
  endif()
endif()

add_library(gabbro_bench_batched STATIC batched/operands.cpp batched/storage.cpp dense/operands.cpp
                                        peers/openblas.cpp peers/openblas_spectral.cpp spectral/operands.cpp)
gabbro_configure_target(gabbro_bench_batched)
target_link_libraries(gabbro_bench_batched PUBLIC gabbro_bench_reference PRIVATE ${CMAKE_DL_LIBS})

add_executable(gabbro-bench batched/measure.cpp cases.cpp claims.cpp dense/measure.cpp krylov.cpp main.cpp
                            multigrid.cpp problem.cpp record.cpp run.cpp spectral/measure.cpp spmv.cpp toolbox.cpp)
gabbro_configure_target(gabbro-bench)
target_link_libraries(gabbro-bench PRIVATE gabbro_bench_batched gabbro_bench_eigen CLI11::CLI11
                                           nlohmann_json::nlohmann_json)
if(NOT MSVC)
  # No timed work is done in these, and optimising CLI11 and the JSON library would only slow the build.
  set_source_files_properties(batched/summary.cpp cases.cpp dense/measure.cpp dense/work.cpp main.cpp record.cpp
                              PROPERTIES COMPILE_OPTIONS -O0)
  set_source_files_properties(claims.cpp multigrid.cpp peers/openblas_spectral.cpp spectral/measure.cpp
                              spectral/operands.cpp spectral/work.cpp toolbox.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

target_sources(gabbro-bench PRIVATE dense/out_of_core.cpp expressions.cpp half.cpp)
if(NOT MSVC)
  set_source_files_properties(dense/out_of_core.cpp expressions.cpp half.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

include(peers/Cuda.cmake)

if(GABBRO_BUILD_TESTS)
  add_subdirectory(tests)
endif()
