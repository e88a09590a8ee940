gabbro_sources(io/options/keys.cpp io/options/parse.cpp api/options.cpp)
target_link_libraries(gabbro_objects PRIVATE nlohmann_json::nlohmann_json)
