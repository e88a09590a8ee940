gabbro_sources(doctor/blas.cpp doctor/build.cpp doctor/check.cpp doctor/machine.cpp api/doctor.cpp)
set_property(SOURCE doctor/build.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             "GABBRO_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\""
             "GABBRO_TARGET=\"${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}\""
             "GABBRO_CONFIGURATION=\"$<CONFIG>\"")
