gabbro_sources(batched/cpu/bits128.cpp batched/cpu/bits256.cpp batched/cpu/bits512.cpp batched/cpu/sharing.cpp
               batched/cpu/tuned.cpp)
