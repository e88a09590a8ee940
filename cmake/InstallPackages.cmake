# What cpack makes: a zip for Windows, else a .tar.gz, and on Debian's relatives a .deb too.

string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} platform)
string(REPLACE amd64 x86_64 platform ${platform})
set(CPACK_PACKAGE_FILE_NAME gabbro-${PROJECT_VERSION}-${platform})
set(CPACK_PACKAGE_CONTACT "The Gabbro project")
set(CPACK_PACKAGE_VENDOR "The Gabbro project")
set(CPACK_PACKAGE_DESCRIPTION "A C++20 library with a C API, and the gabbro command. GPU drivers are optional: they
are opened when a device is first asked for.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GABBRO_MISSING_LICENSES ${GABBRO_MISSING_LICENSES})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package/RequireLicenses.cmake)

set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(LINUX AND NOT CMAKE_CROSSCOMPILING)
  find_program(GABBRO_DPKG_SHLIBDEPS dpkg-shlibdeps)
  mark_as_advanced(GABBRO_DPKG_SHLIBDEPS)
  if(GABBRO_DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-libopencl1, opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(BUILD_SHARED_LIBS OR TARGET gabbro-shared)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # This also has the package run ldconfig.
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
endif()

include(CPack)
