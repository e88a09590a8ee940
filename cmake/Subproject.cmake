# Once Gabbro is part of a build, find_package(gabbro) anywhere in it means this copy, not an installed one.

include(CMakePackageConfigHelpers)

file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/gabbro-config.cmake
     CONTENT [[
# gabbro::gabbro is a target of this build, and so are the companions that it was told to build.
foreach(_gabbro_name IN LISTS gabbro_FIND_COMPONENTS)
  set(gabbro_${_gabbro_name}_FOUND FALSE)
  if(TARGET gabbro::${_gabbro_name} OR _gabbro_name MATCHES "^(static|shared)$")
    set(gabbro_${_gabbro_name}_FOUND TRUE)
  elseif(gabbro_FIND_REQUIRED_${_gabbro_name})
    string(TOUPPER ${_gabbro_name} _gabbro_option)
    set(gabbro_FOUND FALSE)
    set(gabbro_NOT_FOUND_MESSAGE "The Gabbro that is part of this build has no gabbro::${_gabbro_name}. If that is one \
of its companions, set GABBRO_BUILD_${_gabbro_option} to ON before adding Gabbro.")
  endif()
endforeach()
]] @ONLY)
write_basic_package_version_file(${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/gabbro-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
