# Installs BUILD, moves the result, and builds and runs a user's project against it, all under WORK.
# Also takes CONFIG, GENERATOR, COMPILER, FLAGS, and COMMAND_NAME if the gabbro command was built.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${WORK})
run(${CMAKE_COMMAND} --install ${BUILD} --config ${CONFIG} --prefix ${WORK}/installed)
file(RENAME ${WORK}/installed ${WORK}/moved)
if(COMMAND_NAME)
  run(${WORK}/moved/bin/${COMMAND_NAME} solve poisson7:4)
endif()
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/consumer -B ${WORK}/consumer -G ${GENERATOR}
    -DCMAKE_PREFIX_PATH=${WORK}/moved -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS})
run(${CMAKE_COMMAND} --build ${WORK}/consumer --config ${CONFIG})
run(${CMAKE_CTEST_COMMAND} --test-dir ${WORK}/consumer -C ${CONFIG} --output-on-failure --no-tests=error)
