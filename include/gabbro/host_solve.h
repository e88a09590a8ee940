/* Solving a system whose arrays lie on the host. It gives answers in double precision on any device: one that lacks
 * fp64 works in single precision, and the host refines. docs/host-solve.md has the details. */
#ifndef GABBRO_HOST_SOLVE_H
#define GABBRO_HOST_SOLVE_H

#include <gabbro/solve.h>

/* Every view lies on the host, and is copied. All but the indices have one scalar type. */
typedef struct gabbro_host_operator {
  size_t size;
  int64_t rows;
  int64_t cols;
  /* CSR arrays, as gabbro_sparse_from_csr takes them. */
  gabbro_vector_view row_offsets;
  gabbro_vector_view col_indices;
  gabbro_vector_view values;
  gabbro_matrix_view dense; /* In place of those three. It takes no null space. */
  int32_t index_base;
  /* 1 gives the operator a null space, which the next two describe as in gabbro_operator_with_null_space. */
  int32_t has_null_space;
  gabbro_matrix_view null_space;
  gabbro_matrix_view left_null_space;
} gabbro_host_operator;

/* The precision in which the device works on data in double precision. */
typedef int32_t gabbro_device_precision;
enum {
  GABBRO_DEVICE_PRECISION_AUTO = 0,    /* Double if it has that, and else as the next. */
  GABBRO_DEVICE_PRECISION_REFINED = 1, /* Single, and the host refines x in double. */
  /* Single, and x has only values that single precision holds. The host still judges it by the data as given. */
  GABBRO_DEVICE_PRECISION_SINGLE = 2
};

typedef struct gabbro_host_options {
  size_t size;
  gabbro_device_precision device_precision;
  int32_t threads; /* For the host's share of the work. The default is GABBRO_THREADS, or every processor available. */
  int32_t stay_on_device; /* 1 keeps the host from taking over where refinement stalls. */
  int32_t reserved;
} gabbro_host_options;

/* A solver whose b, x, guess and near null space lie on the host. It takes no ready-made preconditioner.
 *
 * If the host refines, the report's `mixed` is GABBRO_MIXED_ON_HOST. Should that stall, the host solves the system by
 * itself, in double precision and with the same options, and `mixed` is GABBRO_MIXED_FELL_BACK. */
GABBRO_API gabbro_status gabbro_host_solver_create(gabbro_queue* queue, const gabbro_host_operator* a,
                                                   const gabbro_solver_options* options,
                                                   const gabbro_host_options* host_options, gabbro_solver** solver);

/* Gives such a solver's CSR matrix new values, in the number and order of the first. */
GABBRO_API gabbro_status gabbro_host_solver_update(gabbro_solver* solver, gabbro_vector_view values);

#endif
