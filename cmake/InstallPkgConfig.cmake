# Files for pkg-config: gabbro-static.pc, gabbro-shared.pc, and gabbro.pc for the one that find_package would take.
# Each companion has three of its own, such as gabbro-magma.pc.
# A Debug build's names end as its libraries' do. Every path is relative to the file itself.

# What a program must link beside the static library, even if the C compiler does the linking.
function(gabbro_static_link_flags result)
  set(flags ${gabbro_linked_blas})
  if(gabbro_zlib_archive)
    list(APPEND flags -l:${gabbro_zlib_copy})
    string(REPLACE LINKER: -Wl, hiding "${gabbro_zlib_hiding}")
    list(APPEND flags ${hiding})
  elseif(NOT TARGET gabbro_zlib_built)
    list(APPEND flags -lz)
  endif()
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  list(APPEND runtime ${CMAKE_DL_LIBS})
  list(TRANSFORM runtime PREPEND -l)
  list(APPEND flags ${runtime} -pthread)
  list(JOIN flags " " flags)
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# The flags that name this very library.
function(gabbro_link_flags library kind result)
  if(kind STREQUAL "static")
    # -lgabbro would take the shared library, and pkg-config does not quote the spaces of a bare path.
    set(flag "$<IF:$<PLATFORM_ID:Darwin>,-Wl$<COMMA>\${libdir}/,-l:>$<TARGET_FILE_NAME:${library}>")
  else()
    set(flag "-l$<TARGET_FILE_BASE_NAME:${library}>")
  endif()
  set(${result} "-L\${libdir} ${flag}" PARENT_SCOPE)
endfunction()

function(gabbro_install_pc_file name kind postfix fields)
  set(folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(made ${PROJECT_BINARY_DIR}/package/$<CONFIG>/${name}-${kind}${postfix}.pc)
  file(GENERATE OUTPUT ${made} CONTENT "libdir=\${pcfiledir}/..
includedir=\${pcfiledir}/${to_headers}

Name: ${name}
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
${fields}
")
  install(FILES ${made} DESTINATION ${folder})

  # The other library may have come from another build, so this is settled while installing.
  install(CODE "
    set(folder \"${folder}\")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}/\")
    if(\"${kind}\" STREQUAL \"shared\" OR NOT EXISTS \"\$ENV{DESTDIR}\${folder}/${name}-shared${postfix}.pc\")
      file(REMOVE \"\$ENV{DESTDIR}\${folder}/${name}${postfix}.pc\")
      file(INSTALL \"${made}\" DESTINATION \"\${folder}\" RENAME \"${name}${postfix}.pc\")
    endif()")
endfunction()

function(gabbro_install_companion_pkg_config companion kind postfix)
  set(cflags "")
  get_target_property(folders ${companion} INTERFACE_INCLUDE_DIRECTORIES)
  foreach(folder IN LISTS folders)
    if(folder MATCHES "^\\$<INSTALL_INTERFACE:(.+)>$")
      cmake_path(ABSOLUTE_PATH CMAKE_MATCH_1 BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}/ OUTPUT_VARIABLE folder)
      file(RELATIVE_PATH folder ${CMAKE_INSTALL_FULL_INCLUDEDIR} ${folder})
      string(APPEND cflags " -I\${includedir}/${folder}")
    endif()
  endforeach()
  gabbro_link_flags(${companion} ${kind} libs)
  get_target_property(name ${companion} EXPORT_NAME)
  gabbro_install_pc_file(gabbro-${name} ${kind} ${postfix} "Requires: gabbro-${kind}${postfix}
Cflags:${cflags}
Libs: ${libs} $<JOIN:$<TARGET_PROPERTY:${companion},GABBRO_PKG_CONFIG_LIBS>, >")
endfunction()

function(gabbro_install_pkg_config library kind)
  if(MSVC)
    return()
  endif()
  set(postfix $<$<CONFIG:Debug>:$<TARGET_PROPERTY:${library},DEBUG_POSTFIX>>)
  gabbro_link_flags(${library} ${kind} libs)
  if(kind STREQUAL "static")
    gabbro_static_link_flags(others)
    string(APPEND libs " ${others}")
  elseif(UNIX)
    string(APPEND libs " -Wl,-rpath,\${libdir}")
  endif()
  gabbro_install_pc_file(gabbro ${kind} ${postfix} "Cflags: -I\${includedir}\nLibs: ${libs}")

  get_property(companions TARGET ${library} PROPERTY GABBRO_COMPANIONS)
  foreach(companion IN LISTS companions)
    gabbro_install_companion_pkg_config(${companion} ${kind} ${postfix})
  endforeach()
endfunction()
