add_executable(gabbro-cli arguments.cpp console.cpp decompose.cpp doctor.cpp isolate.cpp main.cpp present.cpp
                          present_solve.cpp present_spectrum.cpp problem.cpp solve.cpp spectrum.cpp subject.cpp
                          verify.cpp)
gabbro_configure_target(gabbro-cli)
gabbro_mark_debug(gabbro-cli)
set_target_properties(gabbro-cli PROPERTIES OUTPUT_NAME gabbro PDB_NAME gabbro-cli)
if(MSVC)
  target_link_options(gabbro-cli PRIVATE /INCREMENTAL:NO) # Its .ilk file would have the name of the DLL's.
endif()
target_link_libraries(gabbro-cli PRIVATE gabbro::gabbro CLI11::CLI11 nlohmann_json::nlohmann_json)
if(NOT MSVC)
  # The work is the library's; optimising the parsers of flags and JSON would only slow the build.
  set_source_files_properties(arguments.cpp present.cpp present_solve.cpp present_spectrum.cpp spectrum.cpp
                              PROPERTIES COMPILE_OPTIONS -O0)
endif()
