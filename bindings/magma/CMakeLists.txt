# gabbro::magma: MAGMA's interface on Gabbro's C API.

option(GABBRO_BUILD_MAGMA "Build gabbro::magma, for programs that were written for MAGMA" ${PROJECT_IS_TOP_LEVEL})
if(NOT GABBRO_BUILD_MAGMA)
  return()
endif()

add_library(gabbro_magma_objects OBJECT
            batched.cpp batches.cpp blas.cpp call.cpp dense.cpp dense_factor.cpp dense_indefinite.cpp dense_qr.cpp
            dense_spectral.cpp dense_unpivoted.cpp devices.cpp driver.cpp elements.cpp failure.cpp kept.cpp memory.cpp
            queue.cpp sparse.cpp sparse_solve.cpp sparse_storage.cpp transfers.cpp views.cpp)
gabbro_configure_target(gabbro_magma_objects)
target_include_directories(gabbro_magma_objects PRIVATE include ${PROJECT_SOURCE_DIR}/include
                                                        ${PROJECT_SOURCE_DIR}/bindings)
target_compile_definitions(gabbro_magma_objects PRIVATE GABBRO_MAGMA_NO_CUDA_HEADERS NOMINMAX)
if(NOT MSVC)
  # It only passes calls on, so the time would go into compiling.
  target_compile_options(gabbro_magma_objects PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endif()
gabbro_precompile_headers(gabbro_magma_objects algorithm array cmath complex map memory mutex optional string vector)

# The headers have MAGMA's names, so they have a folder that only this library's users search.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/gabbro-magma)
gabbro_add_companion(magma gabbro_magma_objects)
foreach(library IN LISTS magma_libraries)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${headers}>)
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
  if(UNIX)
    # The headers' complex arithmetic calls hypot.
    target_link_libraries(${library} INTERFACE m)
    set_target_properties(${library} PROPERTIES GABBRO_PKG_CONFIG_LIBS -lm)
  endif()
endforeach()
if(GABBRO_INSTALL)
  install(DIRECTORY include/ DESTINATION ${headers})
endif()
