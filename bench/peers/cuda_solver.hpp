// Checked calls and a handle for cuSOLVER.
#pragma once

#include <cusolverDn.h>

#include <gabbro/queue.hpp>

#include "peers/cuda_context.hpp"

namespace gabbro::bench::cuda {

inline void check(cusolverStatus_t status, const char* call) {
  if (status != CUSOLVER_STATUS_SUCCESS) fail(call, ("status " + std::to_string(status)).c_str());
}

// On the queue's own stream. Its device becomes the current one.
inline Owned<cusolverDnHandle_t> solver_on(const Queue& queue) {
  check(cudaSetDevice(ordinal_of(queue.device())), "cudaSetDevice");
  cusolverDnHandle_t handle = nullptr;
  check(cusolverDnCreate(&handle), "cusolverDnCreate");
  Owned<cusolverDnHandle_t> solver(handle, cusolverDnDestroy);
  check(cusolverDnSetStream(handle, static_cast<cudaStream_t>(queue.native())), "cusolverDnSetStream");
  return solver;
}

}  // namespace gabbro::bench::cuda
