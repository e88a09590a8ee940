# What all of the project's own targets share.

function(gabbro_configure_target target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    # The kernel language needs a conforming preprocessor, which clang-cl always has.
    target_compile_options(${target} PRIVATE /W3 /bigobj /permissive- /utf-8 /Zc:__cplusplus
                           $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor> $<$<BOOL:${GABBRO_WARNINGS_AS_ERRORS}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${GABBRO_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC spills AVX registers with aligned moves, but on Windows cannot align the stack for them (its bug 54412).
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj,-muse-unaligned-vector-move)
  endif()
endfunction()

# Precompiles system headers, named without their brackets. scripts/lint reads each file without them, and so finds a
# missing include. One of the project's own would be named by its absolute path, and keep checkouts from sharing objects.
function(gabbro_precompile_headers target)
  # Clang's are bound to their files' times and paths, which a compiler cache does not restore.
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR WIN32)
    return()
  endif()
  list(TRANSFORM ARGN REPLACE ".+" "<\\0>")
  target_precompile_headers(${target} PRIVATE ${ARGN})
  if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "(^|/)ccache$")
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
                 env CCACHE_SLOPPINESS=pch_defines,time_macros ${CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
endfunction()

# Gives a Debug build's file a name of its own, so that it can be installed beside the Release one.
function(gabbro_mark_debug target)
  if(DEFINED CMAKE_DEBUG_POSTFIX)
    set_target_properties(${target} PROPERTIES DEBUG_POSTFIX "${CMAKE_DEBUG_POSTFIX}")
  else()
    set_target_properties(${target} PROPERTIES DEBUG_POSTFIX -debug)
  endif()
endfunction()

# Adds sources, named relative to the calling folder, to the library.
function(gabbro_sources)
  target_sources(gabbro_objects PRIVATE ${ARGN})
endfunction()
