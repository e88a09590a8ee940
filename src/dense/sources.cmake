file(GLOB dense_parts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/sources.cmake)
foreach(dense_part IN LISTS dense_parts)
  include(${dense_part})
endforeach()
