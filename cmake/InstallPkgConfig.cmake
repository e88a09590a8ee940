# Files for pkg-config: gabbro-static.pc, gabbro-shared.pc, and gabbro.pc for the one that find_package would take.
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

function(gabbro_install_pkg_config library kind)
  if(MSVC)
    return()
  endif()
  set(folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(postfix $<$<CONFIG:Debug>:$<TARGET_PROPERTY:${library},DEBUG_POSTFIX>>)
  if(kind STREQUAL "static")
    gabbro_static_link_flags(others)
    # -lgabbro would take the shared library, and pkg-config does not quote the spaces of a bare path.
    set(archive "$<IF:$<PLATFORM_ID:Darwin>,-Wl$<COMMA>\${libdir}/,-l:>$<TARGET_FILE_NAME:${library}>")
    set(libs "-L\${libdir} ${archive} ${others}")
  else()
    set(libs "-L\${libdir} -lgabbro${postfix}")
    if(UNIX)
      string(APPEND libs " -Wl,-rpath,\${libdir}")
    endif()
  endif()

  set(made ${PROJECT_BINARY_DIR}/package/$<CONFIG>/gabbro-${kind}${postfix}.pc)
  file(GENERATE OUTPUT ${made} CONTENT "libdir=\${pcfiledir}/..
includedir=\${pcfiledir}/${to_headers}

Name: gabbro
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Cflags: -I\${includedir}
Libs: ${libs}
")
  install(FILES ${made} DESTINATION ${folder})

  # The other library may have come from another build, so this is settled while installing.
  install(CODE "
    set(folder \"${folder}\")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}/\")
    if(\"${kind}\" STREQUAL \"shared\" OR NOT EXISTS \"\$ENV{DESTDIR}\${folder}/gabbro-shared${postfix}.pc\")
      file(REMOVE \"\$ENV{DESTDIR}\${folder}/gabbro${postfix}.pc\")
      file(INSTALL \"${made}\" DESTINATION \"\${folder}\" RENAME \"gabbro${postfix}.pc\")
    endif()")
endfunction()
