// Checked calls and owning handles for the CUDA runtime, cuBLAS and cuSPARSE.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusparse.h>

#include <algorithm>
#include <cstddef>
#include <gabbro/device.hpp>
#include <gabbro/types.hpp>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace gabbro::bench::cuda {

[[noreturn]] inline void fail(const char* call, const char* reason) {
  cudaGetLastError();  // Or a later call would be blamed as well.
  throw std::runtime_error(std::string(call) + ": " + reason);
}

inline void check(cudaError_t status, const char* call) {
  if (status != cudaSuccess) fail(call, cudaGetErrorString(status));
}
inline void check(cublasStatus_t status, const char* call) {
  if (status != CUBLAS_STATUS_SUCCESS) fail(call, cublasGetStatusString(status));
}
inline void check(cusparseStatus_t status, const char* call) {
  if (status != CUSPARSE_STATUS_SUCCESS) fail(call, cusparseGetErrorString(status));
}

// A shared_ptr, because it takes any function as its deleter without naming it in the type.
template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

// Owns the handle that create(&handle) makes.
template <class Handle, class Create, class Destroy>
Owned<Handle> own(const char* call, Create create, Destroy destroy) {
  Handle handle = nullptr;
  check(create(&handle), call);
  return {handle, destroy};
}

inline int ordinal_of(const DeviceInfo& device) { return std::stoi(device.id.substr(device.id.find(':') + 1)); }

// A stream of the peers' own, in the device's primary context, where our matrix lies too.
class Context {
 public:
  explicit Context(int ordinal) {
    check(cudaSetDevice(ordinal), "cudaSetDevice");
    stream_ = own<cudaStream_t>(
        "cudaStreamCreateWithFlags", [](auto* made) { return cudaStreamCreateWithFlags(made, cudaStreamNonBlocking); },
        cudaStreamDestroy);
    sparse_ = own<cusparseHandle_t>("cusparseCreate", cusparseCreate, cusparseDestroy);
    check(cusparseSetStream(sparse(), stream()), "cusparseSetStream");
    blas_ = own<cublasHandle_t>("cublasCreate", cublasCreate, cublasDestroy);
    check(cublasSetStream(blas(), stream()), "cublasSetStream");
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] cusparseHandle_t sparse() const { return sparse_.get(); }
  [[nodiscard]] cublasHandle_t blas() const { return blas_.get(); }

  void finish() const { check(cudaStreamSynchronize(stream()), "cudaStreamSynchronize"); }

  template <class T>
  void fill_bytes(T* device, Index count, int byte) const {
    check(cudaMemsetAsync(device, byte, count * sizeof(T), stream()), "cudaMemsetAsync");
  }

  // Zeroed, and never null.
  template <class T>
  [[nodiscard]] Owned<T*> allocate(Index count) const {
    count = std::max<Index>(count, 1);
    auto memory = std::static_pointer_cast<T>(
        own<void*>("cudaMalloc", [&](void** made) { return cudaMalloc(made, count * sizeof(T)); }, cudaFree));
    fill_bytes(memory.get(), count, 0);
    return memory;
  }

  template <class T>
  void copy_async(const T* from, T* to, Index count, cudaMemcpyKind kind) const {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), kind, stream()), "cudaMemcpyAsync");
  }

  template <class T>
  void upload(std::span<const T> host, T* device) const {
    copy_async(host.data(), device, std::ssize(host), cudaMemcpyHostToDevice);
    finish();
  }

  template <class T>
  [[nodiscard]] std::vector<T> download(const T* device, Index count) const {
    std::vector<T> host(static_cast<std::size_t>(count));
    copy_async(device, host.data(), count, cudaMemcpyDeviceToHost);
    finish();
    return host;
  }

  template <class Work>
  [[nodiscard]] double device_seconds(Work work) const {
    const auto create = [](cudaEvent_t* made) { return cudaEventCreate(made); };
    const auto start = own<cudaEvent_t>("cudaEventCreate", create, cudaEventDestroy);
    const auto end = own<cudaEvent_t>("cudaEventCreate", create, cudaEventDestroy);
    check(cudaEventRecord(start.get(), stream()), "cudaEventRecord");
    work();
    check(cudaEventRecord(end.get(), stream()), "cudaEventRecord");
    finish();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "cudaEventElapsedTime");
    return milliseconds * 1e-3;
  }

  // The graph of what `work` puts on the stream.
  template <class Work>
  [[nodiscard]] Owned<cudaGraphExec_t> capture(Work work) const {
    const auto end_capture = [&](cudaGraph_t* made) { return cudaStreamEndCapture(stream(), made); };
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed), "cudaStreamBeginCapture");
    try {
      work();
    } catch (...) {
      cudaGraph_t abandoned = nullptr;
      if (end_capture(&abandoned) == cudaSuccess) cudaGraphDestroy(abandoned);
      cudaGetLastError();
      throw;
    }
    const auto graph = own<cudaGraph_t>("cudaStreamEndCapture", end_capture, cudaGraphDestroy);
    return own<cudaGraphExec_t>(
        "cudaGraphInstantiate", [&](auto* made) { return cudaGraphInstantiate(made, graph.get(), 0); },
        cudaGraphExecDestroy);
  }

 private:
  Owned<cudaStream_t> stream_;
  Owned<cusparseHandle_t> sparse_;
  Owned<cublasHandle_t> blas_;
};

}  // namespace gabbro::bench::cuda
