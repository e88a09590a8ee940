# PROGRAM reads and writes files in WORK whose names no code page holds, and repeats such a name in UTF-8.

set(folder "${WORK}/Größe 行列 🪨")
file(REMOVE_RECURSE ${WORK})
file(WRITE "${folder}/матрица.mtx" "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 2\n2 2 4\n")
file(WRITE "${folder}/δεξιά.mtx" "%%MatrixMarket matrix array real general\n2 1\n8\n0\n")
file(WRITE "${folder}/解 🪨.mtx" "to be replaced")

execute_process(COMMAND ${EMULATOR} ${PROGRAM} solve "${folder}/матрица.mtx" --rhs δεξιά.mtx --out "解 🪨.mtx"
                WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
file(READ "${folder}/解 🪨.mtx" solution)
file(GLOB files "${folder}/*")
list(LENGTH files count)
if(NOT solution MATCHES "\n2 1\n4\n0\n$" OR NOT count EQUAL 3)
  message(FATAL_ERROR "The folder holds ${files}, and the solution is:\n${solution}")
endif()

execute_process(COMMAND ${EMULATOR} ${PROGRAM} solve "无.mtx" --json WORKING_DIRECTORY ${folder} ENCODING UTF8
                OUTPUT_VARIABLE reply RESULT_VARIABLE exit)
if(NOT exit EQUAL 2 OR NOT reply MATCHES "无\\.mtx: cannot open it")
  message(FATAL_ERROR "A missing file gave exit code ${exit} and:\n${reply}")
endif()
