# What only Windows has. A cross-build runs all of this under Wine.

if(NOT WIN32)
  # Never built. It tells the linter how to read these files.
  add_library(gabbro-windows-sources OBJECT EXCLUDE_FROM_ALL after_windows_h.cpp msvc_program.c old_driver.c)
  target_link_libraries(gabbro-windows-sources PRIVATE gabbro::gabbro)
  return()
endif()

function(gabbro_windows_test name script)
  list(TRANSFORM ARGN PREPEND -D)
  add_test(NAME windows.${name} COMMAND ${CMAKE_COMMAND} "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}" ${ARGN}
                                        -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(windows.${name} PROPERTIES ENVIRONMENT GABBRO_DEVICE=cpu)
endfunction()

if(BUILD_SHARED_LIBS)
  set(dll gabbro)
  set(static gabbro-static)
else()
  set(dll gabbro-shared)
  set(static gabbro)
endif()

add_executable(gabbro-after-windows-h after_windows_h.cpp)
gabbro_configure_target(gabbro-after-windows-h)
target_link_libraries(gabbro-after-windows-h PRIVATE ${static})
add_test(NAME windows.static-program COMMAND gabbro-after-windows-h)

set(files DLL=$<TARGET_FILE:${dll}> PROGRAM=$<TARGET_FILE:gabbro-after-windows-h>)
if(MSVC)
  gabbro_windows_test(exports Exports.cmake LINKER=${CMAKE_LINKER} ROOT=${PROJECT_SOURCE_DIR} ${files})
else()
  gabbro_windows_test(exports Exports.cmake OBJDUMP=${CMAKE_OBJDUMP} ROOT=${PROJECT_SOURCE_DIR} ${files})
endif()

if(TARGET gabbro-cli)
  gabbro_windows_test(unicode Unicode.cmake PROGRAM=$<TARGET_FILE:gabbro-cli> WORK=${CMAKE_CURRENT_BINARY_DIR}/unicode)
endif()

if(TARGET gabbro-cli AND GABBRO_HAS_CUDA)
  add_library(gabbro-old-driver SHARED old_driver.c)
  set_target_properties(gabbro-old-driver PROPERTIES PREFIX "" WINDOWS_EXPORT_ALL_SYMBOLS ON)
  gabbro_windows_test(cuda-driver Driver.cmake PROGRAM=$<TARGET_FILE:gabbro-cli> DLL=$<TARGET_FILE:${dll}>
                      DRIVER=$<TARGET_FILE:gabbro-old-driver> WORK=${CMAKE_CURRENT_BINARY_DIR}/driver)
endif()

get_target_property(import_library ${dll} GABBRO_MSVC_IMPORT_LIBRARY)
find_program(GABBRO_CLANG NAMES clang-19 clang)
find_program(GABBRO_LLD_LINK NAMES lld-link-19 lld-link)
if(import_library AND GABBRO_CLANG AND GABBRO_LLD_LINK)
  gabbro_windows_test(msvc-program MsvcProgram.cmake CLANG=${GABBRO_CLANG} LINKER=${GABBRO_LLD_LINK}
                      ROOT=${PROJECT_SOURCE_DIR} DLL=$<TARGET_FILE:${dll}> IMPORT_LIBRARY=${import_library}
                      WORK=${CMAKE_CURRENT_BINARY_DIR}/msvc)
endif()
