/* Shorthand for C programs: views, options and device copies in one line each. All is inline, and nothing here is
 * needed to call the library. docs/c.md shows it in use. */
#ifndef GABBRO_HELPERS_H
#define GABBRO_HELPERS_H

#include <gabbro/batch_view.h>
#include <gabbro/half.h>
#include <gabbro/host_solve.h>
#include <gabbro/memory.h>

/* A pointer to a struct with its `size` set, as in GABBRO_SIZED(gabbro_solver_options, .tolerance = 1e-10). The struct
 * lasts to the end of the enclosing block. It is for C only. */
#define GABBRO_SIZED(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})

/* In bytes; 0 for a number that is no type. */
static inline int64_t gabbro_type_size(gabbro_type type) {
  if (type == GABBRO_HALF || type == GABBRO_BFLOAT16) return 2;
  if (type == GABBRO_FLOAT || type == GABBRO_INT32) return 4;
  if (type == GABBRO_DOUBLE || type == GABBRO_COMPLEX_FLOAT || type == GABBRO_INT64) return 8;
  return type == GABBRO_COMPLEX_DOUBLE ? 16 : 0;
}

/* Addresses. A view does not remember `const`: never pass one of constant data as a result. */

static inline gabbro_address gabbro_host_address(const void* data) {
  const gabbro_address address = {NULL, (void*)data, 0};
  return address;
}

/* Your own CUDA pointer or cl_mem, on the queue's device. */
static inline gabbro_address gabbro_device_address(const gabbro_queue* queue, const void* handle) {
  const gabbro_address address = {gabbro_queue_device(queue), (void*)handle, 0};
  return address;
}

/* Views at any address. */

static inline gabbro_scalar_view gabbro_scalar_at(gabbro_type type, gabbro_address data) {
  const gabbro_scalar_view view = {type, data};
  return view;
}

static inline gabbro_vector_view gabbro_vector_at(gabbro_type type, gabbro_address data, int64_t size) {
  const gabbro_vector_view view = {type, data, size, 1};
  return view;
}

/* By columns, which start `leading` elements apart. */
static inline gabbro_matrix_view gabbro_matrix_at(gabbro_type type, gabbro_address data, int64_t rows, int64_t cols,
                                                  int64_t leading) {
  const gabbro_matrix_view view = {type, data, rows, cols, 1, leading};
  return view;
}

/* a * b for sizes. It is negative if one of them is, and stops at INT64_MAX, so that the library refuses either. */
static inline int64_t gabbro_size_product(int64_t a, int64_t b) {
  if (a < 0 || b < 0) return a < b ? a : b;
  return b > 0 && a > INT64_MAX / b ? INT64_MAX : a * b;
}

/* Matrices by columns, one directly after the other. Vectors and pivots have one column. */
static inline gabbro_batch_view gabbro_batch_at(gabbro_type type, gabbro_address data, int64_t count, int64_t rows,
                                                int64_t cols) {
  const gabbro_address none = {NULL, NULL, 0};
  const int64_t stride = gabbro_size_product(rows, cols);
  const gabbro_batch_view view = {type, data, count, rows, cols, 1, rows, stride, none, none, none, none, none};
  return view;
}

/* Views of the host's variables and arrays. */

static inline gabbro_scalar_view gabbro_host_scalar(gabbro_type type, const void* value) {
  return gabbro_scalar_at(type, gabbro_host_address(value));
}

static inline gabbro_vector_view gabbro_host_vector(gabbro_type type, const void* data, int64_t size) {
  return gabbro_vector_at(type, gabbro_host_address(data), size);
}

static inline gabbro_matrix_view gabbro_host_matrix_by_columns(gabbro_type type, const void* data, int64_t rows,
                                                               int64_t cols) {
  return gabbro_matrix_at(type, gabbro_host_address(data), rows, cols, rows);
}

/* As C lays out `double a[rows][cols]`. */
static inline gabbro_matrix_view gabbro_host_matrix_by_rows(gabbro_type type, const void* data, int64_t rows,
                                                            int64_t cols) {
  const gabbro_matrix_view view = {type, gabbro_host_address(data), rows, cols, cols, 1};
  return view;
}

/* Views of views. A part that does not lie within the whole gets a size of -1, which every call refuses. */

static inline gabbro_matrix_view gabbro_matrix_transposed(gabbro_matrix_view a) {
  const gabbro_matrix_view view = {a.type, a.data, a.cols, a.rows, a.col_stride, a.row_stride};
  return view;
}

static inline gabbro_matrix_view gabbro_matrix_block(gabbro_matrix_view a, int64_t first_row, int64_t first_col,
                                                     int64_t rows, int64_t cols) {
  gabbro_matrix_view view = {a.type, a.data, -1, -1, a.row_stride, a.col_stride};
  if (first_row < 0 || rows < 0 || rows > a.rows || first_row > a.rows - rows) return view;
  if (first_col < 0 || cols < 0 || cols > a.cols || first_col > a.cols - cols) return view;
  view.data.offset += (first_row * a.row_stride + first_col * a.col_stride) * gabbro_type_size(a.type);
  view.rows = rows;
  view.cols = cols;
  return view;
}

static inline gabbro_vector_view gabbro_matrix_column(gabbro_matrix_view a, int64_t col) {
  const gabbro_matrix_view block = gabbro_matrix_block(a, 0, col, a.rows, 1);
  const gabbro_vector_view view = {block.type, block.data, block.rows, block.row_stride};
  return view;
}

/* A matrix of one column. */
static inline gabbro_matrix_view gabbro_vector_as_matrix(gabbro_vector_view x) {
  const gabbro_matrix_view view = {x.type, x.data, x.size, 1, x.stride, x.size};
  return view;
}

/* Matrices for gabbro_host_solver_create. They refer to the arrays until that call copies them. */

/* With rows + 1 offsets, and `entries` indices and values. index_type is GABBRO_INT32 or GABBRO_INT64. The indices
 * count from 0, unless you set the result's index_base. */
static inline gabbro_host_operator gabbro_host_csr(int64_t rows, int64_t cols, int64_t entries, gabbro_type index_type,
                                                   const void* row_offsets, const void* col_indices, gabbro_type type,
                                                   const void* values) {
  const gabbro_matrix_view none = {0, {NULL, NULL, 0}, 0, 0, 0, 0};
  const gabbro_host_operator a = {sizeof(gabbro_host_operator),
                                  rows,
                                  cols,
                                  gabbro_host_vector(index_type, row_offsets, rows + 1),
                                  gabbro_host_vector(index_type, col_indices, entries),
                                  gabbro_host_vector(type, values, entries),
                                  none,
                                  0,
                                  0,
                                  none,
                                  none};
  return a;
}

static inline gabbro_host_operator gabbro_host_dense(gabbro_matrix_view dense) {
  gabbro_host_operator a = gabbro_host_csr(dense.rows, dense.cols, 0, 0, NULL, NULL, 0, NULL);
  a.row_offsets.size = 0;
  a.dense = dense;
  return a;
}

/* New arrays on the queue's device. Each gives a buffer to release, and a contiguous view of it, by columns. */

static inline gabbro_status gabbro_vector_create(gabbro_queue* queue, gabbro_type type, int64_t size,
                                                 gabbro_buffer** buffer, gabbro_vector_view* view) {
  const gabbro_status status = gabbro_buffer_create(queue, type, size, buffer);
  if (status == GABBRO_OK) *view = gabbro_vector_at(type, gabbro_buffer_address(*buffer), size);
  return status;
}

static inline gabbro_status gabbro_matrix_create(gabbro_queue* queue, gabbro_type type, int64_t rows, int64_t cols,
                                                 gabbro_buffer** buffer, gabbro_matrix_view* view) {
  const gabbro_status status = gabbro_buffer_create(queue, type, gabbro_size_product(rows, cols), buffer);
  if (status == GABBRO_OK) *view = gabbro_matrix_at(type, gabbro_buffer_address(*buffer), rows, cols, rows);
  return status;
}

/* The same, filled with a copy of `from`. gabbro_copy_vector and gabbro_copy_matrix bring results back. */

static inline gabbro_status gabbro_matrix_upload(gabbro_queue* queue, gabbro_matrix_view from, gabbro_buffer** buffer,
                                                 gabbro_matrix_view* view) {
  gabbro_buffer* made = NULL;
  gabbro_matrix_view to = from;
  gabbro_status status = gabbro_matrix_create(queue, from.type, from.rows, from.cols, &made, &to);
  if (status == GABBRO_OK) status = gabbro_copy_matrix(queue, from, to);
  if (status != GABBRO_OK) {
    gabbro_buffer_release(made);
    return status;
  }
  *buffer = made;
  *view = to;
  return GABBRO_OK;
}

static inline gabbro_status gabbro_vector_upload(gabbro_queue* queue, gabbro_vector_view from, gabbro_buffer** buffer,
                                                 gabbro_vector_view* view) {
  gabbro_matrix_view column = gabbro_vector_as_matrix(from);
  const gabbro_status status = gabbro_matrix_upload(queue, column, buffer, &column);
  if (status == GABBRO_OK) *view = gabbro_vector_at(from.type, column.data, from.size);
  return status;
}

#endif
