# GTest::gtest and GTest::gtest_main: the installed package, or else a pinned release, compiled with this toolchain.

find_package(GTest QUIET)
if(GTest_FOUND)
  return()
endif()

message(STATUS "Gabbro: GoogleTest is not installed for this platform, and is built from its source.")
gabbro_fetch(gabbro_googletest https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz
             8ad598c73ad796e0d8280b082cebd82a630d73e73cd3c70057938a6501bba5d7)
set(googletest ${gabbro_googletest_SOURCE_DIR}/googletest)

add_library(gabbro_gtest STATIC ${googletest}/src/gtest-all.cc)
target_compile_features(gabbro_gtest PUBLIC cxx_std_20)
target_include_directories(gabbro_gtest SYSTEM PUBLIC ${googletest}/include PRIVATE ${googletest})
target_link_libraries(gabbro_gtest PUBLIC Threads::Threads)
if(NOT MSVC)
  target_compile_options(gabbro_gtest PRIVATE -O0)
endif()
add_library(GTest::gtest ALIAS gabbro_gtest)

add_library(gabbro_gtest_main STATIC ${googletest}/src/gtest_main.cc)
target_link_libraries(gabbro_gtest_main PUBLIC gabbro_gtest)
add_library(GTest::gtest_main ALIAS gabbro_gtest_main)
