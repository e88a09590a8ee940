# Compiles a program for MSVC's ABI with CLANG, links it to IMPORT_LIBRARY with LINKER, and runs it beside DLL alone.

file(REMOVE_RECURSE ${WORK})
file(COPY ${DLL} DESTINATION ${WORK})

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CLANG} --target=x86_64-pc-windows-msvc -ffreestanding -O2 -Wall -Werror -I${ROOT}/include -c
    ${CMAKE_CURRENT_LIST_DIR}/msvc_program.c -o program.obj)
run(${LINKER} /nodefaultlib /entry:main /subsystem:console /opt:ref /out:program.exe program.obj ${IMPORT_LIBRARY})

# Only a program that came to its end gives this code.
execute_process(COMMAND ${EMULATOR} ${WORK}/program.exe RESULT_VARIABLE exit)
if(NOT exit EQUAL 25)
  message(FATAL_ERROR "The program should end with its result, 25, but ended with ${exit}.")
endif()
