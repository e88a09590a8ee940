# Once Gabbro is part of a build, find_package(gabbro) anywhere in it means this copy, not an installed one.

include(CMakePackageConfigHelpers)

file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/gabbro-config.cmake
     CONTENT "# gabbro::gabbro is a target of this build.\n")
write_basic_package_version_file(${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/gabbro-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
