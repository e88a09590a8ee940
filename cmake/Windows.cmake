# The library as a DLL. Its exports come from a list, and not from marks in the objects: those also make the static
# library, and would export Gabbro from every program that links it.

# Writes the module definition file, which names each function of the C headers.
function(gabbro_list_exports file)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/gabbro/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(lines EXPORTS)
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nGABBRO_API [^(]+" functions "${text}")
    list(TRANSFORM functions REPLACE "^.*[ *\n]([a-z0-9_]+)$" "  \\1")
    list(APPEND lines ${functions})
  endforeach()
  list(JOIN lines "\n" lines)
  file(CONFIGURE OUTPUT ${file} CONTENT "${lines}\n" @ONLY)
endfunction()

# Makes mingw's DLL one for the users of any compiler: under MSVC's name for it, and with mingw's runtime inside.
# `exports` is its module definition file.
function(gabbro_serve_any_compiler target exports)
  set_target_properties(${target} PROPERTIES PREFIX "")
  target_link_options(${target} PRIVATE -static)

  # The import library in Microsoft's own format. The property GABBRO_MSVC_IMPORT_LIBRARY holds its path.
  find_program(GABBRO_LLVM_DLLTOOL NAMES llvm-dlltool-19 llvm-dlltool)
  if(NOT GABBRO_LLVM_DLLTOOL)
    message(STATUS "Gabbro: llvm-dlltool was not found, so there will be no import library for MSVC.")
    return()
  endif()
  set(machine i386:x86-64)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(ARM64|aarch64)$")
    set(machine arm64)
  endif()
  set(import_library $<TARGET_LINKER_FILE_DIR:${target}>/$<TARGET_FILE_BASE_NAME:${target}>.lib)
  add_custom_command(
    TARGET ${target} POST_BUILD
    COMMAND ${GABBRO_LLVM_DLLTOOL} -m ${machine} -d ${exports} -D $<TARGET_FILE_NAME:${target}> -l ${import_library}
    VERBATIM)
  set_target_properties(${target} PROPERTIES GABBRO_MSVC_IMPORT_LIBRARY ${import_library})
endfunction()

function(gabbro_configure_dll target)
  set(exports ${PROJECT_BINARY_DIR}/gabbro.def)
  gabbro_list_exports(${exports})
  target_sources(${target} PRIVATE ${exports})
  if(MINGW)
    gabbro_serve_any_compiler(${target} ${exports})
  endif()
endfunction()
