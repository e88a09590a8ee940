# Third-party code. All of it is private to the target that uses it.

find_package(Threads REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/OpenCLHeaders.cmake)

include(FetchContent)

# Downloads an archive without running its build, and sets <name>_SOURCE_DIR, in lower case.
macro(gabbro_fetch name url sha256)
  FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256} SOURCE_SUBDIR no-build)
  FetchContent_MakeAvailable(${name})
endmacro()

# Provides a header-only target: from the installed package if there is one, else from the pinned archive.
function(gabbro_header_library package least_version target url sha256)
  find_package(${package} CONFIG QUIET)
  if(${package}_FOUND AND ${package}_VERSION VERSION_LESS least_version)
    message(FATAL_ERROR "Gabbro needs ${package} ${least_version} or later, but found ${${package}_VERSION}. "
                        "Pass -DCMAKE_DISABLE_FIND_PACKAGE_${package}=ON to have it downloaded.")
  endif()
  if(NOT TARGET ${target})
    string(TOLOWER gabbro_${package} name)
    gabbro_fetch(${name} ${url} ${sha256})
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${${name}_SOURCE_DIR}/include)
  endif()
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/Zlib.cmake)
gabbro_header_library(
  nlohmann_json 3.9 nlohmann_json::nlohmann_json https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
  d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)

if(GABBRO_BUILD_CLI OR GABBRO_BUILD_BENCH)
  gabbro_header_library(CLI11 2.1 CLI11::CLI11 https://github.com/CLIUtils/CLI11/archive/v2.3.1.tar.gz
                        378da73d2d1d9a7b82ad6ed2b5bda3e7bc7093c4034a1d680a2e009eb067e7b2)
endif()
