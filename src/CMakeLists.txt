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

add_library(gabbro $<TARGET_OBJECTS:gabbro_objects>)
add_library(gabbro::gabbro ALIAS gabbro)
target_compile_features(gabbro INTERFACE cxx_std_20)
target_include_directories(gabbro INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(gabbro PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
gabbro_link_zlib(gabbro)
