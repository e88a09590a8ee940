/* Views: typed, strided windows on memory that something else owns. They are plain values. */
#ifndef GABBRO_VIEW_H
#define GABBRO_VIEW_H

#include <gabbro/device.h>

/* A place in memory. To wrap memory of your own, fill one in.
 *
 * Host memory has a NULL device. Copies, assembly and files take it with any queue, and everything takes it with a
 * queue on the CPU. On a GPU an element must be aligned to its own size. */
typedef struct gabbro_address {
  const gabbro_device* device;
  void* handle;   /* A host pointer, a CUDA device pointer or a cl_mem. */
  int64_t offset; /* In bytes. */
} gabbro_address;

/* One number. On the host, an input is read during the call and a result makes the call wait. On the device, either
 * takes its turn in the queue. */
typedef struct gabbro_scalar_view {
  gabbro_type type;
  gabbro_address data;
} gabbro_scalar_view;

/* Element i lies i * stride elements after data. A stride may be negative, and an input's may be 0. */
typedef struct gabbro_vector_view {
  gabbro_type type;
  gabbro_address data;
  int64_t size;
  int64_t stride;
} gabbro_vector_view;

/* Element (i, j) lies i * row_stride + j * col_stride elements after data. */
typedef struct gabbro_matrix_view {
  gabbro_type type;
  gabbro_address data;
  int64_t rows;
  int64_t cols;
  int64_t row_stride;
  int64_t col_stride;
} gabbro_matrix_view;

#endif
