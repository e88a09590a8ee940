# Fails unless gabbro.h, in the folder HEADERS, reaches every other C header.
cmake_minimum_required(VERSION 3.25)

# Users include these by name.
set(apart distributed.h helpers.h ranks.h read_distributed.h)

file(GLOB unreached RELATIVE ${HEADERS} ${HEADERS}/*.h)
list(REMOVE_ITEM unreached ${apart})
set(pending gabbro.h)
while(pending)
  list(POP_FRONT pending header)
  if(header IN_LIST unreached)
    list(REMOVE_ITEM unreached ${header})
    file(STRINGS ${HEADERS}/${header} included REGEX "^#include <gabbro/")
    list(TRANSFORM included REPLACE ".*/(.+)>.*" "\\1")
    list(APPEND pending ${included})
  endif()
endwhile()
if(unreached)
  message(FATAL_ERROR "gabbro.h does not include ${unreached}")
endif()
