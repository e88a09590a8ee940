gabbro_sources(api/batch_operands.cpp)
