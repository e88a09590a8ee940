# PROGRAM opens nvcuda.dll and calls it, but never one that lies in the working folder. DRIVER stands in for it.

file(REMOVE_RECURSE ${WORK})
file(COPY ${PROGRAM} ${DLL} DESTINATION ${WORK}/program)
file(MAKE_DIRECTORY "${WORK}/données")
cmake_path(GET PROGRAM FILENAME name)

function(expect_found expected)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env ${ARGN} ${EMULATOR} ${WORK}/program/${name} info --json
                  WORKING_DIRECTORY "${WORK}/données" OUTPUT_VARIABLE reply COMMAND_ERROR_IS_FATAL ANY)
  set(found NO)
  if(reply MATCHES "supports CUDA 9\\.2")
    set(found YES)
  endif()
  if(NOT found STREQUAL expected)
    message(FATAL_ERROR "The stand-in should be found: ${expected}. With '${ARGN}' the reply was:\n${reply}")
  endif()
endfunction()

file(COPY_FILE ${DRIVER} "${WORK}/données/nvcuda.dll")
expect_found(NO)
expect_found(YES "GABBRO_CUDA_DRIVER=${WORK}/données/nvcuda.dll")
file(COPY_FILE ${DRIVER} ${WORK}/program/nvcuda.dll)
expect_found(YES)
