# CPack runs this before it packs.
if(CPACK_GABBRO_MISSING_LICENSES)
  message(FATAL_ERROR "A package must hold the licences of the third-party code in it, and some were not found. "
                      "Configure again with the path of a licence file in each of: ${CPACK_GABBRO_MISSING_LICENSES}")
endif()
