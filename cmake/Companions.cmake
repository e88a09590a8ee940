# Companions are the libraries that stand on Gabbro's C API, such as gabbro::magma.

include(GNUInstallDirs)

# A shared companion exports its visible C and Fortran functions, and no C++ name.
function(gabbro_configure_shared_companion target)
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${GABBRO_SOVERSION}
                                             INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-unexported_symbol,__Z*)
  elseif(WIN32 AND NOT MINGW)
    set_target_properties(${target} PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
  else()
    set(exports ${PROJECT_SOURCE_DIR}/cmake/companion.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
  endif()
  if(MINGW)
    # With no export marked, the linker exports whatever the script leaves, and can list that.
    set(listed ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs=ALL LINKER:--output-def=${listed})
    gabbro_serve_any_compiler(${target} ${listed})
  endif()
endfunction()

# gabbro_add_companion(<name> <object library>)
# Links the objects into libgabbro_<name>, once for each kind of Gabbro that is built, and installs them. The targets
# are gabbro-<name>, which is also gabbro::<name>, and gabbro-<name>-static or -shared. <name>_libraries lists them.
# - Its option is GABBRO_BUILD_<NAME>, which find_package names to those who miss it.
# - Its pkg-config files take their include folders from the targets' $<INSTALL_INTERFACE:...>, and any further flags
#   for the linker from their property GABBRO_PKG_CONFIG_LIBS.
# - If it needs another package, it installs gabbro-<name>-needs.cmake beside gabbro-config.cmake, with a
#   find_dependency() in it. It is then loaded only when it is named as a component.
function(gabbro_add_companion name objects)
  set(targets "")
  foreach(suffix "" -static -shared)
    if(NOT TARGET gabbro${suffix})
      continue()
    endif()
    get_target_property(type gabbro${suffix} TYPE)
    string(REPLACE _LIBRARY "" type ${type})
    set(target gabbro-${name}${suffix})
    list(APPEND targets ${target})

    add_library(${target} ${type} $<TARGET_OBJECTS:${objects}>)
    target_link_libraries(${target} PUBLIC gabbro${suffix})
    set_property(TARGET gabbro${suffix} APPEND PROPERTY GABBRO_COMPANIONS ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME gabbro_${name} EXPORT_NAME ${name})
    gabbro_mark_debug(${target})
    if(type STREQUAL SHARED)
      gabbro_configure_shared_companion(${target})
    elseif(MSVC)
      set_target_properties(${target} PROPERTIES OUTPUT_NAME gabbro_${name}-static)
    endif()

    if(GABBRO_INSTALL)
      string(TOLOWER ${type} kind)
      install(TARGETS ${target} EXPORT gabbro-${name}-${kind})
      install(EXPORT gabbro-${name}-${kind} NAMESPACE gabbro:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gabbro)
      get_target_property(for_msvc ${target} GABBRO_MSVC_IMPORT_LIBRARY)
      if(for_msvc)
        install(FILES ${for_msvc} TYPE LIB RENAME $<TARGET_FILE_BASE_NAME:${target}>.lib)
      endif()
    endif()
  endforeach()
  add_library(gabbro::${name} ALIAS gabbro-${name})
  set(${name}_libraries ${targets} PARENT_SCOPE)
endfunction()
