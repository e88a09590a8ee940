# A target's objects wait for all of its generated sources, so nvcc's have a target of their own. It comes first, as
# they take longest.
add_library(gabbro_embedded_kernels OBJECT)
gabbro_configure_target(gabbro_embedded_kernels)
target_include_directories(gabbro_embedded_kernels PRIVATE ${PROJECT_SOURCE_DIR}/src)

# One set of objects serves the library, static or shared, and the tests of its internals.
add_library(gabbro_objects OBJECT)
gabbro_configure_target(gabbro_objects)
target_include_directories(gabbro_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_sources(gabbro_objects INTERFACE $<TARGET_OBJECTS:gabbro_embedded_kernels>)
target_link_libraries(gabbro_objects INTERFACE ${gabbro_linked_blas})
target_compile_definitions(gabbro_objects PRIVATE GABBRO_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  # ISO mode would forbid fused multiply-add, and errno would keep square roots out of vector loops.
  target_compile_options(gabbro_objects PRIVATE -ffp-contract=fast -fno-math-errno -fno-trapping-math)
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    # A project that chose no build type did not ask for an unoptimised library.
    target_compile_options(gabbro_objects PRIVATE $<$<CONFIG:>:-O3>)
  endif()
endif()

# A build with the tests goes without, so that a missing include is found.
if(NOT GABBRO_BUILD_TESTS)
  gabbro_precompile_headers(gabbro_objects algorithm array atomic cmath complex functional map memory mutex numeric
                            optional span sstream string variant vector)
endif()

# Includes the sources.cmake of each folder beside the calling file, so that a new folder needs no line elsewhere.
function(gabbro_include_folders)
  file(GLOB parts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/sources.cmake)
  foreach(part IN LISTS parts)
    include(${part})
  endforeach()
endfunction()

# Included, not added as subdirectories: a generated source must be made in the folder of its target.
foreach(part runtime runtime/cuda runtime/opencl core blas batched dense sparse precond krylov solve io doctor
             host_solve)
  include(${part}/sources.cmake)
endforeach()

# gabbro_add_library(<target> [STATIC|SHARED]) links those objects into a library.
function(gabbro_add_library target)
  add_library(${target} ${ARGN} $<TARGET_OBJECTS:gabbro_objects> $<TARGET_OBJECTS:gabbro_embedded_kernels>)
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE ${gabbro_linked_blas} Threads::Threads ${CMAKE_DL_LIBS})
  gabbro_link_zlib(${target})

  get_target_property(type ${target} TYPE)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME gabbro EXPORT_NAME gabbro)
  gabbro_mark_debug(${target})
  if(NOT type STREQUAL SHARED_LIBRARY)
    if(MSVC)
      set_target_properties(${target} PROPERTIES OUTPUT_NAME gabbro-static) # gabbro.lib is the DLL's.
    endif()
    return()
  endif()
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${GABBRO_SOVERSION})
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

if(GABBRO_BOTH_LIBRARIES OR GABBRO_BUILD_TESTS)
  if(BUILD_SHARED_LIBS)
    gabbro_add_library(gabbro-static STATIC)
  else()
    gabbro_add_library(gabbro-shared SHARED)
  endif()
endif()
