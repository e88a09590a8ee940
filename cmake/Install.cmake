# The library, its headers, the gabbro command and the files for find_package. The installation can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gabbro)
set(version_file ${PROJECT_BINARY_DIR}/gabbro-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)

install(TARGETS gabbro EXPORT gabbro-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT gabbro-targets NAMESPACE gabbro:: DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/gabbro-config.cmake ${version_file} DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/gabbro TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(TARGET gabbro-cli)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    if(APPLE)
      set_property(TARGET gabbro-cli APPEND PROPERTY INSTALL_RPATH @loader_path/${to_libraries})
    else()
      set_property(TARGET gabbro-cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
    endif()
  endif()
  install(TARGETS gabbro-cli)
endif()
