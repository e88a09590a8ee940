  use, intrinsic :: ieee_arithmetic, only: ieee_is_finite, ieee_quiet_nan, ieee_value
  use gabbro_c, c_lstsq => gabbro_lstsq, c_eigh => gabbro_eigh, c_eig => gabbro_eig, c_svd => gabbro_svd, &
    c_batched_solve => gabbro_batched_solve, c_batched_eigh => gabbro_batched_eigh, c_batched_svd => gabbro_batched_svd
  use gabbro_batches
  use gabbro_calls
  use gabbro_files
  use gabbro_handles
  use gabbro_solves
  use gabbro_spectra
  use gabbro_views
  implicit none
  private
  public :: gabbro_solve, gabbro_setup, gabbro_update, gabbro_lu, gabbro_cholesky, gabbro_inverse
  public :: gabbro_log_determinant, gabbro_lstsq, gabbro_eigh, gabbro_eig, gabbro_svd
  public :: gabbro_batched_solve, gabbro_batched_eigh, gabbro_batched_svd, gabbro_read, gabbro_write

  interface gabbro_solve
    module procedure solve_vector, solve_matrix, solver_vector, solver_matrix, factors_vector, factors_matrix
  end interface
  interface gabbro_setup
    module procedure setup_dense
  end interface
  interface gabbro_update
    module procedure update_values
  end interface
  interface gabbro_lu
    module procedure factor_lu
  end interface
  interface gabbro_cholesky
    module procedure factor_cholesky
  end interface
  interface gabbro_inverse
    module procedure invert
  end interface
  interface gabbro_log_determinant
    module procedure log_determinant
  end interface
  interface gabbro_lstsq
    module procedure lstsq_vector, lstsq_matrix
  end interface
  interface gabbro_eigh
    module procedure eigh
  end interface
  interface gabbro_eig
    module procedure eig
  end interface
  interface gabbro_svd
    module procedure svd
  end interface
  interface gabbro_batched_solve
    module procedure batched_solve_vectors, batched_solve_matrices
  end interface
  interface gabbro_batched_eigh
    module procedure batched_eigh
  end interface
  interface gabbro_batched_svd
    module procedure batched_svd
  end interface
  interface gabbro_read
    module procedure read_vector, read_matrix
  end interface
  interface gabbro_write
    module procedure write_vector, write_matrix
  end interface

contains

#include "solves.inc"
#include "spectra.inc"
#include "batches.inc"
#include "files.inc"
