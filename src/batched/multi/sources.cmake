gabbro_sources(batched/multi/chunk.cpp batched/multi/split.cpp api/multi_batched.cpp)
