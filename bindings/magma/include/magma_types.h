/* MAGMA's types and constants, for Gabbro. */
#ifndef GABBRO_MAGMA_TYPES_H
#define GABBRO_MAGMA_TYPES_H

#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if defined(MAGMA_ILP64) || defined(MKL_ILP64)
#error "gabbro::magma has a 32-bit magma_int_t. Compile this file without MAGMA_ILP64 and MKL_ILP64."
#endif

#define GABBRO_MAGMA 1 /* These are Gabbro's headers. */
#define MAGMA_API 2
#define MAGMA_VERSION_MAJOR 2
#define MAGMA_VERSION_MINOR 9
#define MAGMA_VERSION_MICRO 0
#define MAGMA_VERSION_STAGE ""
#ifndef MAGMA_HAVE_CUDA
#define MAGMA_HAVE_CUDA
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define GABBRO_MAGMA_SHOW _Pragma("GCC visibility push(default)")
#define GABBRO_MAGMA_UNSHOW _Pragma("GCC visibility pop")
#else
#define GABBRO_MAGMA_SHOW
#define GABBRO_MAGMA_UNSHOW
#endif

#ifdef __cplusplus
#define GABBRO_MAGMA_BEGIN \
  extern "C" {             \
  GABBRO_MAGMA_SHOW
#define GABBRO_MAGMA_END \
  GABBRO_MAGMA_UNSHOW    \
  }
#else
#define GABBRO_MAGMA_BEGIN GABBRO_MAGMA_SHOW
#define GABBRO_MAGMA_END GABBRO_MAGMA_UNSHOW
#endif

#ifdef __CUDACC__
#define GABBRO_MAGMA_INLINE __host__ __device__ static inline
#else
#define GABBRO_MAGMA_INLINE static inline
#endif

#include "gabbro_magma/constants.h"
#include "gabbro_magma/scalars.h"

typedef int magma_int_t;
typedef int magma_index_t;
typedef unsigned int magma_uindex_t;
typedef double real_Double_t;

/* What cudaStream_t, cudaEvent_t, cublasHandle_t and cusparseHandle_t point to. */
struct CUstream_st;
struct CUevent_st;
struct cublasContext;
struct cusparseContext;

typedef struct magma_queue* magma_queue_t;
typedef struct CUevent_st* magma_event_t;
typedef magma_int_t magma_device_t;

/* These names say that the memory is the device's. */
typedef void* magma_ptr;
typedef const void* magma_const_ptr;
#define GABBRO_MAGMA_POINTERS(name, type) \
  typedef type* name##_ptr;               \
  typedef const type* name##_const_ptr
GABBRO_MAGMA_POINTERS(magmaInt, magma_int_t);
GABBRO_MAGMA_POINTERS(magmaIndex, magma_index_t);
GABBRO_MAGMA_POINTERS(magmaUIndex, magma_uindex_t);
GABBRO_MAGMA_POINTERS(magmaFloat, float);
GABBRO_MAGMA_POINTERS(magmaDouble, double);
GABBRO_MAGMA_POINTERS(magmaFloatComplex, magmaFloatComplex);
GABBRO_MAGMA_POINTERS(magmaDoubleComplex, magmaDoubleComplex);
#undef GABBRO_MAGMA_POINTERS

#endif
