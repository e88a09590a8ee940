# shellcheck shell=bash
# What the parts that build the whole project for some platform share. These variables shorten a trial:
#   GABBRO_CI_TARGETS  the targets to build, in place of all
#   GABBRO_CI_TESTS    a regular expression for the names of the CTest tests to run
#   GTEST_FILTER       GoogleTest's own filter, for the cases within them
source scripts/setup.sh

need_command python3 python3

# With these flags, which are .ci/run's, a native build finds most of its objects in ccache.
compiling=(-DGABBRO_WARNINGS_AS_ERRORS=ON)
if command -v ccache > /dev/null; then compiling+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
# Installations have a part of their own, and the tests of them assume the system's compiler and flags.
settings=("${compiling[@]}" -DGABBRO_BUILD_TESTS=ON -DGABBRO_INSTALL=OFF)

need_opencl_loader() {
  [[ $(/sbin/ldconfig -p) == *libOpenCL.so.1* ]] || missing+=(ocl-icd-libopencl1)
}

need_pocl() {
  need_opencl_loader
  grep -qs pocl /etc/OpenCL/vendors/*.icd || missing+=(pocl-opencl-icd)
}

need_mingw_and_wine() {
  need_command x86_64-w64-mingw32-g++-posix g++-mingw-w64-x86-64-posix
  need_file x86_64-w64-mingw32/lib/libz.a libz-mingw-w64-dev
  need_command llvm-dlltool-19 llvm-19
  need_file lib/wine/wine64 wine64
  need_file lib/wine/wine64-preloader wine64-preloader # Without it the heap may by chance lie where Wine must map.
  need_command wine wine
}

# Wine passes file names on in the locale's encoding. Its offers to download Mono and Gecko are declined.
use_wine() {
  export WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
  mkdir -p "$WINEPREFIX"
  [[ -e $WINEPREFIX/system.reg ]] || wine wineboot --init
}

# The system's GoogleTest library serves only its own platform, so it is compiled from the packaged source.
use_googletest_source() {
  need_file src/googletest/googletest/src/gtest-all.cc googletest
  settings+=(-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DFETCHCONTENT_SOURCE_DIR_GABBRO_GOOGLETEST=/usr/src/googletest)
}

# use_host_headers BUILD: lends a cross-compiler the header-only libraries, without the rest of /usr/include.
use_host_headers() {
  local lent=$PWD/$1/host-headers package
  mkdir -p "$lent/include"
  ln -sfn -t "$lent/include" /usr/include/CLI /usr/include/nlohmann
  for package in CLI11 nlohmann_json; do
    settings+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON" "-DFETCHCONTENT_SOURCE_DIR_GABBRO_${package^^}=$lent")
  done
}

# build_and_test BUILD CMAKE_ARGUMENT...: runs the tests that the regular expression `left_out` does not match.
build_and_test() {
  local build=$1 targets
  shift
  read -ra targets <<< "${GABBRO_CI_TARGETS:-all}"
  # PoCL's compiler takes most of the time of the OpenCL tests, so the parts share what it makes.
  mkdir -p "$build/cache" "$tools/pocl"
  [[ -e $build/cache/pocl ]] || ln -sfn "$tools/pocl" "$build/cache/pocl"
  cmake -S . -B "$build" -G Ninja "${settings[@]}" "$@" &&
    cmake --build "$build" --target "${targets[@]}" &&
    ctest --test-dir "$build" --output-on-failure --no-tests=error --timeout 3600 -R "${GABBRO_CI_TESTS:-.}" \
      -E "${left_out:-^$}" --output-junit results.xml --parallel "${CTEST_PARALLEL_LEVEL:-$(nproc)}"
}

# require_ran BUILD TEST...: these tests are the point of the part, so a skip is a failure.
require_ran() {
  local build=$1 name
  shift
  for name in "$@"; do
    [[ $name =~ ${GABBRO_CI_TESTS:-.} ]] || continue
    grep -q "<testcase name=\"$name\" .*status=\"run\"" "$build/results.xml" || die "$name did not run in $build."
  done
}
