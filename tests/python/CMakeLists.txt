# The Python package, with pytest. By hand:
#   PYTHONPATH=build-test/python GABBRO_DEVICE=cuda python3 -m pytest
if(NOT TARGET gabbro-python)
  add_test(NAME python COMMAND ${CMAKE_COMMAND} -E echo "Skipped: GABBRO_BUILD_PYTHON is off")
  set_tests_properties(python PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
  return()
endif()

# The remaining arguments are the environment.
function(gabbro_python_test name selection)
  add_test(NAME python.${name} COMMAND Python::Interpreter -B -m pytest -q -k ${selection} ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python.${name} PROPERTIES SKIP_RETURN_CODE 77
                       ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;${GABBRO_TEST_CACHES};${ARGN}")
endfunction()

gabbro_python_test(cpu "not emulated" GABBRO_DEVICE=cpu)
gabbro_python_test(cuda "not emulated" GABBRO_DEVICE=cuda)
gabbro_python_test(opencl tour GABBRO_DEVICE=opencl)
# Afterwards it finds its kernels in PoCL's cache.
set_tests_properties(python.opencl PROPERTIES DEPENDS conformance.opencl)
if(TARGET gabbro-emulator)
  gabbro_python_test(emulated-cuda "emulated or tour" GABBRO_DEVICE=cuda
                     GABBRO_CUDA_DRIVER=$<TARGET_FILE:gabbro-emulator>)
endif()
