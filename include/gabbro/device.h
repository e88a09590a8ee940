/* The devices of this machine. A back end's driver is opened when one of its devices is first asked for. */
#ifndef GABBRO_DEVICE_H
#define GABBRO_DEVICE_H

#include <gabbro/base.h>

typedef int32_t gabbro_backend;
enum { GABBRO_BACKEND_CPU = 1, GABBRO_BACKEND_CUDA = 2, GABBRO_BACKEND_OPENCL = 3 };

/* Not counted. A listed device lasts as long as the process; that of an adopted OpenCL queue, as long as any handle
 * made on it. */
typedef struct gabbro_device gabbro_device;

typedef struct gabbro_device_info {
  size_t size;
  const char* id; /* "cpu", "cuda:0", "opencl:1" */
  const char* name;
  gabbro_backend backend;
  int32_t fp64;
  int64_t memory_bytes;
  int64_t max_alloc_bytes;
  int64_t compute_units; /* Multiprocessors, or the CPU back end's threads. */
  const char* unusable;  /* Why no queue can be made on it, and what to do; "" for a usable device. */
} gabbro_device_info;

/* Lists the devices of all back ends, the CPU first. */
GABBRO_API gabbro_status gabbro_device_count(int64_t* count);
GABBRO_API gabbro_status gabbro_device_at(int64_t index, const gabbro_device** device);
GABBRO_API gabbro_status gabbro_device_describe(const gabbro_device* device, gabbro_device_info* info);

/* Why a back end has no usable device, and what to do about it; "" if it has one. */
GABBRO_API gabbro_status gabbro_backend_absence(gabbro_backend backend, const char** reason);

#endif
