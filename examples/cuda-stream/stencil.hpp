#pragma once

#include <cuda_runtime.h>

// Queues y_i = 2 x_i - x_(i-1) - x_(i+1), for device arrays of n elements.
cudaError_t second_difference(cudaStream_t stream, int n, const double* x, double* y);
