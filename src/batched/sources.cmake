gabbro_sources(api/batch_operands.cpp)
include(batched/qr/sources.cmake)
include(batched/band/sources.cmake)
