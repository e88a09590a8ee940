// cuda.h with every exported symbol under its own name, old versions included, as the driver's library has them.
#pragma once

#define __CUDA_API_VERSION_INTERNAL
#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop
