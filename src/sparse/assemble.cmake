gabbro_sources(sparse/assemble.cpp sparse/assemble_errors.cpp sparse/assemble_input.cpp sparse/assemble_pattern.cpp)
gabbro_portable_kernels(assemble_input sparse/assemble_input.cl INDICES)
gabbro_portable_kernels(assemble_pattern sparse/assemble_pattern.cl INDICES)
gabbro_portable_kernels(assemble_values sparse/assemble_values.cl SCALARS INDICES)
