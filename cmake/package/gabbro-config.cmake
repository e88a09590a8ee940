# find_package(gabbro) defines one target, gabbro::gabbro: the shared library if it is installed, else the static one.
# To choose, say `COMPONENTS static` or `COMPONENTS shared`, or set gabbro_LINKAGE to one of these words.

include(CMakeFindDependencyMacro)

set(_gabbro_installed "")
foreach(_gabbro_kind shared static)
  if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/gabbro-${_gabbro_kind}.cmake")
    list(APPEND _gabbro_installed ${_gabbro_kind})
  endif()
endforeach()
if(MSVC AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/../../libgabbro.dll.a")
  # MSVC can use mingw's DLL, through the import library made for it, but not mingw's static library.
  set(_gabbro_installed shared)
endif()

set(_gabbro_wanted "${gabbro_FIND_COMPONENTS}")
if(NOT _gabbro_wanted)
  set(_gabbro_wanted "${gabbro_LINKAGE}")
endif()

if(TARGET gabbro::gabbro)
  get_target_property(_gabbro_kind gabbro::gabbro TYPE)
  string(REPLACE _LIBRARY "" _gabbro_kind ${_gabbro_kind})
  string(TOLOWER ${_gabbro_kind} _gabbro_kind)
  if(_gabbro_wanted AND NOT _gabbro_wanted STREQUAL _gabbro_kind)
    set(gabbro_FOUND FALSE)
    set(gabbro_NOT_FOUND_MESSAGE "'${_gabbro_wanted}' was asked for, but an earlier find_package(gabbro) took the \
${_gabbro_kind} library. Ask for the same one everywhere.")
  endif()
  return()
endif()

if(NOT _gabbro_wanted)
  list(GET _gabbro_installed 0 _gabbro_wanted)
endif()
list(FIND _gabbro_installed "${_gabbro_wanted}" _gabbro_position)
if(_gabbro_position EQUAL -1)
  set(gabbro_FOUND FALSE)
  set(gabbro_NOT_FOUND_MESSAGE "'${_gabbro_wanted}' was asked for. Ask for one of the installed libraries \
(${_gabbro_installed}), or install a build with -DGABBRO_BOTH_LIBRARIES=ON.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/gabbro-${_gabbro_wanted}.cmake")
if(_gabbro_wanted STREQUAL "static")
  find_dependency(Threads)
  get_target_property(_gabbro_needs gabbro::gabbro INTERFACE_LINK_LIBRARIES)
  if(_gabbro_needs MATCHES "ZLIB::ZLIB")
    find_dependency(ZLIB)
  endif()
endif()

# A build type that is not installed gets the first of this list, which the alphabet would make Debug.
get_target_property(_gabbro_configurations gabbro::gabbro IMPORTED_CONFIGURATIONS)
if(_gabbro_configurations MATCHES "^DEBUG;(.+)")
  set_target_properties(gabbro::gabbro PROPERTIES IMPORTED_CONFIGURATIONS "${CMAKE_MATCH_1};DEBUG")
endif()

if(MSVC)
  foreach(_gabbro_configuration IN LISTS _gabbro_configurations)
    get_target_property(_gabbro_file gabbro::gabbro IMPORTED_IMPLIB_${_gabbro_configuration})
    if(_gabbro_file MATCHES "^(.*)/lib([^/]+)\\.dll\\.a$")
      set_target_properties(gabbro::gabbro PROPERTIES IMPORTED_IMPLIB_${_gabbro_configuration}
                                                      "${CMAKE_MATCH_1}/${CMAKE_MATCH_2}.lib")
    endif()
  endforeach()
endif()
