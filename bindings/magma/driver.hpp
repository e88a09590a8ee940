// What MAGMA's interface promises about CUDA itself: memory that cudaFree takes, streams that are ordered with the null
// stream, real events and a current device. Gabbro's C API has none of these, so they come from the driver that it has
// opened. All computing goes through the C API.
#pragma once

#include <cstddef>

#include "magma/failure.hpp"

namespace gabbro::magma {

using Stream = CUstream_st*;

// X(member, exported symbol, parameters). A device's address is passed as the pointer that it equals.
#define GABBRO_MAGMA_DRIVER(X)                                                           \
  X(error_name, cuGetErrorName, (int, const char**))                                     \
  X(device_count, cuDeviceGetCount, (int*))                                              \
  X(device_attribute, cuDeviceGetAttribute, (int*, int, int))                            \
  X(retain_primary_context, cuDevicePrimaryCtxRetain, (void**, int))                     \
  X(context_device, cuCtxGetDevice, (int*))                                              \
  X(set_context, cuCtxSetCurrent, (void*))                                               \
  X(push_context, cuCtxPushCurrent_v2, (void*))                                          \
  X(pop_context, cuCtxPopCurrent_v2, (void**))                                           \
  X(allocate, cuMemAlloc_v2, (void**, std::size_t))                                      \
  X(release, cuMemFree_v2, (void*))                                                      \
  X(allocate_pinned, cuMemHostAlloc, (void**, std::size_t, unsigned))                    \
  X(release_pinned, cuMemFreeHost, (void*))                                              \
  X(memory_info, cuMemGetInfo_v2, (std::size_t*, std::size_t*))                          \
  X(pointer_attribute, cuPointerGetAttribute, (void*, int, const void*))                 \
  X(upload, cuMemcpyHtoDAsync_v2, (void*, const void*, std::size_t, Stream))             \
  X(download, cuMemcpyDtoHAsync_v2, (void*, const void*, std::size_t, Stream))           \
  X(copy, cuMemcpyDtoDAsync_v2, (void*, const void*, std::size_t, Stream))               \
  X(fill, cuMemsetD8Async, (void*, unsigned char, std::size_t, Stream))                  \
  X(create_stream, cuStreamCreate, (Stream*, unsigned))                                  \
  X(stream_wait, cuStreamWaitEvent, (Stream, magma_event_t, unsigned))                   \
  X(capture_info, cuStreamGetCaptureInfo_v2, (Stream, int*, void*, void*, void*, void*)) \
  X(create_event, cuEventCreate, (magma_event_t*, unsigned))                             \
  X(destroy_event, cuEventDestroy_v2, (magma_event_t))                                   \
  X(record_event, cuEventRecord, (magma_event_t, Stream))                                \
  X(finish_event, cuEventSynchronize, (magma_event_t))

struct Driver {
#define GABBRO_MAGMA_MEMBER(member, symbol, parameters) int(*member) parameters = nullptr;
  GABBRO_MAGMA_DRIVER(GABBRO_MAGMA_MEMBER)
#undef GABBRO_MAGMA_MEMBER
};

// Null if the work runs on the CPU. The first call decides that.
const Driver* driver();

// Throws unless the driver's result is a success. A driver that has shut down with the process is let be.
void check_driver(int result);

int device_count();
int current_device();
void check_device(int device);
void* primary_context(int device);

// Makes a CUDA device's primary context current for a while.
class OnDevice {
 public:
  explicit OnDevice(int device = current_device());
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice();

  const Driver* operator->() const { return driver_; }

 private:
  const Driver* driver_;
};

}  // namespace gabbro::magma
