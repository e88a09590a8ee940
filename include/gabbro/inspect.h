/* Looking at a matrix before solving with it: its structure, and the solver that it would get. */
#ifndef GABBRO_INSPECT_H
#define GABBRO_INSPECT_H

#include <gabbro/io.h>
#include <gabbro/solve.h>

/* An entry is what a sparse input stores, zero or not, or a dense input's nonzero. */
typedef struct gabbro_inspection {
  size_t size;
  int64_t zero_entries;
  int64_t nan_entries;
  int64_t infinite_entries; /* Those that are not also NaN. */

  /* Each is 0 or 1, by exact comparison in which a NaN equals a NaN. All are 0 for a rectangular matrix. */
  int32_t symmetric;
  int32_t skew_symmetric;
  int32_t hermitian;
  int32_t symmetric_pattern;
  double asymmetry; /* |A - A^H| / |A| in the Frobenius norm. NaN unless A is square and finite. */

  int64_t shortest_row; /* In entries. */
  int64_t longest_row;
  int64_t empty_rows;
  int64_t empty_cols;
  int64_t lower_bandwidth; /* The largest i - j of an entry, and at least 0. */
  int64_t upper_bandwidth;

  /* Of the diagonal's min(rows, cols) elements, stored or not. The first two count only real ones. */
  int64_t positive_diagonal;
  int64_t negative_diagonal;
  int64_t zero_diagonal;
  int64_t dominant_rows; /* The diagonal is not zero, and to within rounding no less than the sum of the rest. */

  /* Magnitudes that pass over NaNs. Each is NaN if there is nothing to take it from. */
  double least_diagonal;
  double largest_diagonal;
  double least_nonzero;
  double largest_entry;

  double frobenius_norm; /* It overflows only if the norm itself is beyond the range of double. */
} gabbro_inspection;

/* It runs on the threads that read the input, and the result does not depend on their number. */
GABBRO_API gabbro_status gabbro_input_inspect(const gabbro_input* input, gabbro_inspection* inspection);

/* For a picture of the pattern. It cuts the input into blocks of block_rows x block_cols, of which the last ones may be
 * smaller, and counts the entries of each. The counts go by rows, and `blocks` is their number. */
GABBRO_API gabbro_status gabbro_input_count_blocks(const gabbro_input* input, int64_t block_rows, int64_t block_cols,
                                                   int64_t* counts, int64_t blocks);

/* What a solve begins with. It moves on to other methods if that fails or is slow. */
typedef struct gabbro_solver_choice {
  size_t size;
  gabbro_method method; /* Neither is ever auto. */
  gabbro_precond precond;
  const char* reason; /* It lasts as long as the library. */
} gabbro_solver_choice;

/* The choice that gabbro_solver_create, or gabbro_solver_create_dense, would make with these arguments. Nothing is
 * factored and no preconditioner is made: it costs a few passes over the matrix, and waits for them. A square
 * dense matrix on the host is copied to the device for that. */
GABBRO_API gabbro_status gabbro_choose_solver(gabbro_queue* queue, gabbro_operator* a,
                                              const gabbro_solver_options* options, gabbro_solver_choice* choice);
GABBRO_API gabbro_status gabbro_choose_solver_dense(gabbro_queue* queue, gabbro_matrix_view a,
                                                    const gabbro_solver_options* options, gabbro_solver_choice* choice);

#endif
