gabbro_sources(dense/large/assisted.cpp dense/large/factor.cpp dense/large/interchanges.cpp dense/large/lane.cpp
               dense/large/plan.cpp dense/large/steps.cpp dense/large/sweeps.cpp api/multi_dense.cpp
               api/queue_list.cpp)
