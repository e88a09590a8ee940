gabbro_sources(batched/half/cpu.cpp batched/half/multiply.cpp api/half_products.cpp)
gabbro_portable_kernels(half_multiply batched/half/multiply.cl)
gabbro_tuned_kernels(half_tensor batched/half/tensor.cu)
