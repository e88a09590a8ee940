gabbro_header_library(CLI11 2.1 CLI11::CLI11 https://github.com/CLIUtils/CLI11/archive/v2.3.1.tar.gz
                      378da73d2d1d9a7b82ad6ed2b5bda3e7bc7093c4034a1d680a2e009eb067e7b2)
gabbro_header_library(
  nlohmann_json 3.9 nlohmann_json::nlohmann_json https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
  d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)

add_executable(gabbro-cli arguments.cpp console.cpp main.cpp present.cpp problem.cpp solve.cpp)
gabbro_configure_target(gabbro-cli)
set_target_properties(gabbro-cli PROPERTIES OUTPUT_NAME gabbro PDB_NAME gabbro-cli)
target_link_libraries(gabbro-cli PRIVATE gabbro::gabbro CLI11::CLI11 nlohmann_json::nlohmann_json)
if(NOT MSVC)
  # The work is the library's; optimising the parsers of flags and JSON would only slow the build.
  set_source_files_properties(arguments.cpp present.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
