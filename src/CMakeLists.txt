# One set of objects serves the library, static or shared, and the tests of its internals.
add_library(gabbro_objects OBJECT)
gabbro_configure_target(gabbro_objects)
target_include_directories(gabbro_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(gabbro_objects PRIVATE GABBRO_BUILDING GABBRO_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  # ISO mode would forbid fused multiply-add, and errno would keep square roots out of vector loops.
  target_compile_options(gabbro_objects PRIVATE -ffp-contract=fast -fno-math-errno -fno-trapping-math)
endif()

# Included, not added as subdirectories: a generated source must be made in the folder of its target.
foreach(part runtime runtime/cuda runtime/opencl core blas sparse precond krylov solve io)
  include(${part}/sources.cmake)
endforeach()

# gabbro_add_library(<target> [STATIC|SHARED]) links those objects into a library.
function(gabbro_add_library target)
  add_library(${target} ${ARGN} $<TARGET_OBJECTS:gabbro_objects>)
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  gabbro_link_zlib(${target})

  get_target_property(type ${target} TYPE)
  if(NOT type STREQUAL SHARED_LIBRARY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  if(WIN32)
    gabbro_configure_dll(${target})
  elseif(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_gabbro_*)
  elseif(UNIX)
    set(exports ${PROJECT_SOURCE_DIR}/cmake/gabbro.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
  endif()
endfunction()

gabbro_add_library(gabbro)
add_library(gabbro::gabbro ALIAS gabbro)
