# Companions are the libraries that stand on Gabbro's C API, such as gabbro::magma.

include(GNUInstallDirs)

# gabbro_add_companion(<name> <object library>)
# Links the objects into libgabbro_<name>, once for each kind of Gabbro that is built, and installs them. The targets are
# gabbro-<name>, which is also gabbro::<name>, and gabbro-<name>-static or -shared. <name>_libraries lists them.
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
    set_target_properties(${target} PROPERTIES OUTPUT_NAME gabbro_${name} EXPORT_NAME ${name})
    gabbro_mark_debug(${target})
    if(type STREQUAL SHARED)
      set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                                 INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
    elseif(MSVC)
      set_target_properties(${target} PROPERTIES OUTPUT_NAME gabbro_${name}-static)
    endif()

    if(GABBRO_INSTALL)
      string(TOLOWER ${type} kind)
      install(TARGETS ${target} EXPORT gabbro-${name}-${kind})
      install(EXPORT gabbro-${name}-${kind} NAMESPACE gabbro:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gabbro)
    endif()
  endforeach()
  add_library(gabbro::${name} ALIAS gabbro-${name})
  set(${name}_libraries ${targets} PARENT_SCOPE)
endfunction()
