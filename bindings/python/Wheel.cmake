# What a wheel holds beside the Python files. The module and the command share one library, in the package's folder.
if(NOT BUILD_SHARED_LIBS OR NOT TARGET gabbro-cli)
  message(FATAL_ERROR "A wheel needs BUILD_SHARED_LIBS and GABBRO_BUILD_CLI.")
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME python)
add_dependencies(gabbro-python gabbro-cli)

# A wheel has no links, so each further name would be a copy.
set_property(TARGET gabbro PROPERTY VERSION)
set_property(TARGET gabbro PROPERTY SOVERSION)
set_target_properties(gabbro-python gabbro-cli
                      PROPERTIES INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
install(TARGETS gabbro gabbro-cli gabbro-python LIBRARY DESTINATION gabbro RUNTIME DESTINATION gabbro
        ARCHIVE DESTINATION lib COMPONENT unused EXCLUDE_FROM_ALL)

set(CMAKE_INSTALL_DOCDIR gabbro/licenses)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
include(${PROJECT_SOURCE_DIR}/cmake/InstallNotices.cmake)
gabbro_notice_from_file(nanobind "The Python module holds nanobind." "Wenzel Jakob" ${NB_DIR}/LICENSE
                        ${NB_DIR}-*.dist-info/licenses/LICENSE ${NB_DIR}-*.dist-info/LICENSE)
if(EXISTS ${NB_DIR}/ext/robin_map/include/tsl/robin_map.h)
  gabbro_notice_from_header(robin-map "The Python module holds robin-map, through nanobind."
                            ${NB_DIR}/ext/robin_map/include/tsl/robin_map.h)
endif()
