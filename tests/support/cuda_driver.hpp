// The CUDA driver as a caller of the library would use it: the real one, or the one that GABBRO_CUDA_DRIVER names.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "support/cuda_api.hpp"
#include "support/environment.hpp"

// A function of the driver's library.
#define DRIVER(name) reinterpret_cast<decltype(&::name)>(::gabbro::test::driver_symbol(#name))

// Calls one, and throws if it fails.
#define CU(name, ...) ::gabbro::test::check_driver(DRIVER(name)(__VA_ARGS__), #name)

namespace gabbro::test {

inline void* driver_symbol(const char* name) {
  static void* const library = [] {
    const std::string path = variable("GABBRO_CUDA_DRIVER");
    return dlopen(path.empty() ? "libcuda.so.1" : path.c_str(), RTLD_NOW | RTLD_LOCAL);
  }();
  void* const symbol = library == nullptr ? nullptr : dlsym(library, name);
  if (symbol == nullptr) throw std::runtime_error(std::string("the CUDA driver has no ") + name);
  return symbol;
}

inline void check_driver(CUresult result, const char* name) {
  if (result != CUDA_SUCCESS) throw std::runtime_error(name + (" gave CUDA error " + std::to_string(result)));
}

inline CUcontext current_context() {
  CUcontext context = nullptr;
  CU(cuCtxGetCurrent, &context);
  return context;
}

// A non-blocking stream of the caller's own. Its device's primary context is current while it lives.
class OwnStream {
 public:
  explicit OwnStream(int ordinal) {
    CUdevice device = 0;
    CUcontext primary = nullptr;
    CU(cuInit, 0);
    CU(cuDeviceGet, &device, ordinal);
    CU(cuDevicePrimaryCtxRetain, &primary, device);
    CU(cuCtxPushCurrent_v2, primary);
    CU(cuStreamCreate, &stream_, CU_STREAM_NON_BLOCKING);
  }
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream() {
    CUcontext popped = nullptr;
    destroy_(stream_);
    pop_(&popped);
  }

  [[nodiscard]] CUstream get() const { return stream_; }

 private:
  decltype(&cuStreamDestroy_v2) destroy_ = DRIVER(cuStreamDestroy_v2);
  decltype(&cuCtxPopCurrent_v2) pop_ = DRIVER(cuCtxPopCurrent_v2);
  CUstream stream_ = nullptr;
};

// The work that a function puts on a stream, captured in the strictest mode.
class CapturedGraph {
 public:
  template <class Body>
  CapturedGraph(CUstream stream, const Body& body) : stream_(stream) {
    CUgraph graph = nullptr;
    CU(cuStreamBeginCapture_v2, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    try {
      body();
    } catch (...) {
      if (DRIVER(cuStreamEndCapture)(stream, &graph) == CUDA_SUCCESS) CU(cuGraphDestroy, graph);
      throw;
    }
    CU(cuStreamEndCapture, stream, &graph);
    CU(cuGraphInstantiateWithFlags, &instance_, graph, 0);
    // The instance alone must keep the workspace alive.
    CU(cuGraphDestroy, graph);
  }
  CapturedGraph(const CapturedGraph&) = delete;
  CapturedGraph& operator=(const CapturedGraph&) = delete;
  ~CapturedGraph() { destroy_(instance_); }

  void replay() const { CU(cuGraphLaunch, instance_, stream_); }

 private:
  decltype(&cuGraphExecDestroy) destroy_ = DRIVER(cuGraphExecDestroy);
  CUstream stream_;
  CUgraphExec instance_ = nullptr;
};

}  // namespace gabbro::test
