# zlib, as the target gabbro_zlib. In order of preference it is the system's archive, if that links into a shared
# library; the system's shared library; or a pinned release, compiled here.

include(CheckCXXSourceCompiles)
include(GNUInstallDirs)

# Sets `result` to an archive that can go into a shared library with the given link options, or to nothing.
function(gabbro_find_zlib_archive result link_options)
  set(${result} "" PARENT_SCOPE)
  if(MINGW AND ZLIB_LIBRARY_RELEASE MATCHES "/libz\\.a$")
    set(${result} ${ZLIB_LIBRARY_RELEASE} PARENT_SCOPE)
    return()
  endif()
  get_filename_component(folder "${ZLIB_LIBRARY_RELEASE}" DIRECTORY)
  if(NOT link_options OR NOT EXISTS ${folder}/libz.a)
    return()
  endif()
  set(CMAKE_REQUIRED_INCLUDES ${ZLIB_INCLUDE_DIRS})
  set(CMAKE_REQUIRED_FLAGS -fPIC)
  set(CMAKE_REQUIRED_LINK_OPTIONS -shared LINKER:-z,text ${link_options})
  set(CMAKE_REQUIRED_LIBRARIES ${folder}/libz.a)
  check_cxx_source_compiles("#include <zlib.h>\nint main() { return inflate(nullptr, 0) + deflate(nullptr, 0); }"
                            GABBRO_ZLIB_ARCHIVE_IS_PIC)
  if(GABBRO_ZLIB_ARCHIVE_IS_PIC)
    set(${result} ${folder}/libz.a PARENT_SCOPE)
  endif()
endfunction()

add_library(gabbro_zlib INTERFACE)
set(gabbro_zlib_copy ${CMAKE_STATIC_LIBRARY_PREFIX}gabbro_zlib${CMAKE_STATIC_LIBRARY_SUFFIX})
set(gabbro_zlib_hiding "")

find_package(ZLIB QUIET)
if(ZLIB_FOUND)
  if(UNIX AND NOT APPLE)
    # Keeps zlib's symbols private. Debian's archive is position-independent only if they are.
    # Given a list of archives in one option, mold 1.10 takes all of the machine's memory.
    set(gabbro_zlib_hiding LINKER:--exclude-libs=libz.a,--exclude-libs=${gabbro_zlib_copy})
  endif()
  gabbro_find_zlib_archive(gabbro_zlib_archive "${gabbro_zlib_hiding}")
  if(gabbro_zlib_archive)
    target_include_directories(gabbro_zlib SYSTEM INTERFACE ${ZLIB_INCLUDE_DIRS})
    target_link_libraries(gabbro_zlib INTERFACE ${gabbro_zlib_archive})
    target_link_options(gabbro_zlib INTERFACE ${gabbro_zlib_hiding})
  else()
    target_link_libraries(gabbro_zlib INTERFACE ZLIB::ZLIB)
  endif()
else()
  enable_language(C)
  gabbro_fetch(gabbro_zlib https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
               9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23)
  set(gabbro_zlib_sources adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)
  list(TRANSFORM gabbro_zlib_sources PREPEND ${gabbro_zlib_SOURCE_DIR}/)
  add_library(gabbro_zlib_built STATIC ${gabbro_zlib_sources})
  set_target_properties(gabbro_zlib_built PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(gabbro_zlib_built SYSTEM PUBLIC ${gabbro_zlib_SOURCE_DIR})
  target_compile_definitions(gabbro_zlib_built PUBLIC Z_PREFIX)  # The program may have a zlib of its own.
  target_link_libraries(gabbro_zlib INTERFACE gabbro_zlib_built)
endif()

# Links zlib into the library. A static library is installed with its own copy, so its users need no zlib.
function(gabbro_link_zlib target)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:gabbro_zlib>)
  get_target_property(type ${target} TYPE)
  if(NOT GABBRO_INSTALL OR NOT type STREQUAL STATIC_LIBRARY)
    return()
  elseif(TARGET gabbro_zlib_built)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:gabbro_zlib_built>)
  elseif(gabbro_zlib_archive)
    install(FILES ${gabbro_zlib_archive} DESTINATION ${CMAKE_INSTALL_LIBDIR} RENAME ${gabbro_zlib_copy})
    target_link_libraries(${target}
                          PRIVATE $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/${gabbro_zlib_copy}>)
    target_link_options(${target} INTERFACE $<INSTALL_INTERFACE:${gabbro_zlib_hiding}>)
  else()
    target_link_libraries(${target} PRIVATE $<INSTALL_INTERFACE:ZLIB::ZLIB>)
  endif()
endfunction()
