# The notices of the third-party code in the binaries, one file each. Their texts come from the copies that the build
# used. If one is not found the installation goes on without it, but cpack refuses to make a package.

set(GABBRO_MISSING_LICENSES)

function(gabbro_install_notice name introduction text)
  set(file ${PROJECT_BINARY_DIR}/package/third-party/${name}.txt)
  file(WRITE ${file} "${introduction}\n\n${text}\n")
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party)
endfunction()

# For code whose header opens with its licence.
function(gabbro_notice_from_header name introduction header)
  file(READ ${header} text LIMIT 8000)
  string(REGEX REPLACE "\n#.*" "" text "${text}")
  gabbro_install_notice(${name} "${introduction}" "${text}")
endfunction()

# Takes GABBRO_LICENSE_<name>, or else the first of the remaining patterns' files that mentions `holder`.
function(gabbro_notice_from_file name introduction holder)
  set(GABBRO_LICENSE_${name} "" CACHE FILEPATH "The licence of ${name}, if it is not found")
  mark_as_advanced(GABBRO_LICENSE_${name})
  foreach(pattern IN LISTS GABBRO_LICENSE_${name} ARGN)
    file(GLOB files LIST_DIRECTORIES false ${pattern})
    foreach(file IN LISTS files)
      file(READ ${file} text)
      if(text MATCHES "${holder}")
        gabbro_install_notice(${name} "${introduction}" "${text}")
        return()
      endif()
    endforeach()
  endforeach()
  message(STATUS "Gabbro: the licence of ${name} was not found. A package needs its path in GABBRO_LICENSE_${name}.")
  set(GABBRO_MISSING_LICENSES ${GABBRO_MISSING_LICENSES} GABBRO_LICENSE_${name} PARENT_SCOPE)
endfunction()

# Sets `result` to the source tree or installation prefix whose include/ holds the target's `header`.
function(gabbro_root_of target header result)
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  list(GET folders 0 folder)
  file(REAL_PATH ${folder}/${header} path)
  cmake_path(SET path NORMALIZE ${path}/../../..)
  set(${result} ${path} PARENT_SCOPE)
endfunction()

set(apache "the Apache License 2.0, whose text is in ../LICENSE")

if(TARGET gabbro_zlib_built)
  set(zlib_folder ${gabbro_zlib_SOURCE_DIR})
else()
  set(zlib_folder ${ZLIB_INCLUDE_DIR})
endif()
gabbro_notice_from_header(zlib "The library uses zlib." ${zlib_folder}/zlib.h)
gabbro_notice_from_header(OpenCL-Headers "The library was compiled with Khronos's OpenCL headers, under ${apache}."
                          ${GABBRO_OPENCL_INCLUDE_DIR}/CL/cl.h)

# libstdc++, which mingw's DLL holds, has a copy of its own.
if(NOT GABBRO_HAVE_FROM_CHARS OR MINGW)
  gabbro_install_notice(fast_float "The library holds fast_float, by Daniel Lemire and its other authors."
                        "Of the licences that they offer, it is used under ${apache}.")
endif()

gabbro_root_of(nlohmann_json::nlohmann_json nlohmann/json.hpp root)
gabbro_notice_from_file(
  nlohmann-json
  "The library and the gabbro command hold nlohmann/json. Parts of that are by Florian Loitsch, Bjoern Hoehrmann and
Evan Nemerson, under the same terms, and by the Abseil Authors, under ${apache}."
  "Niels Lohmann" ${root}/LICENSE.MIT ${root}/share/doc/nlohmann-json3-dev/copyright
  ${root}/share/licenses/*json*/LICENSE* ${root}/share/nlohmann-json/copyright)

if(TARGET gabbro-cli)
  gabbro_root_of(CLI11::CLI11 CLI/CLI.hpp root)
  gabbro_notice_from_file(CLI11 "The gabbro command holds CLI11." "University of Cincinnati" ${root}/LICENSE
                          ${root}/share/doc/libcli11-dev/copyright ${root}/share/licenses/cli11*/LICENSE
                          ${root}/share/cli11/copyright)
endif()

if(MINGW)
  # Debian's layout, and then MSYS2's.
  cmake_path(SET root NORMALIZE ${CMAKE_CXX_COMPILER}/../..)
  set(debian ${root}/share/doc/mingw-w64-common/copyright)
  gabbro_notice_from_file(
    mingw-w64
    "The DLL and the command hold parts of mingw-w64's runtime; its tools, which the text below may also cover, are not
in them. They hold parts of libstdc++ and libgcc too, under the GCC Runtime Library Exception."
    "Lucent" ${debian} ${root}/share/licenses/crt/COPYING.MinGW-w64-runtime.txt)
  gabbro_notice_from_file(winpthreads "The DLL and the command hold mingw-w64's winpthreads." "Lockless" ${debian}
                          ${root}/share/licenses/*winpthread*/COPYING)
endif()
