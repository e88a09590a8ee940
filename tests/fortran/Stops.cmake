# Fails unless PROGRAM, which makes a failing call without stat, ends there with the message.
execute_process(COMMAND ${PROGRAM} stop RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
if(NOT status STREQUAL 1 OR output MATCHES "It went on" OR NOT errors MATCHES "gabbro_solve: [^\n]*singular")
  message(FATAL_ERROR "It ended with '${status}', and printed:\n${output}${errors}")
endif()
