# What all of the project's own targets share.

function(gabbro_configure_target target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON POSITION_INDEPENDENT_CODE ON)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /Zc:preprocessor /utf-8 $<$<BOOL:${GABBRO_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${GABBRO_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# Adds sources, named relative to the calling folder, to the library.
function(gabbro_sources)
  target_sources(gabbro_objects PRIVATE ${ARGN})
endfunction()
