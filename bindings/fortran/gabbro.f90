! Gabbro in Fortran's manner. docs/fortran.md is its manual, and the module gabbro_c has the whole C API.
module gabbro
  use gabbro_c_constants
  use gabbro_c_types, only: gabbro_solver_options, gabbro_precond_options
  use gabbro_handles, only: gabbro_queue, gabbro_solver, gabbro_factorization, gabbro_free, gabbro_c_handle
  use gabbro_queues
  use gabbro_solves, only: gabbro_solve_report, gabbro_rcond
  use gabbro_arrays_s
  use gabbro_csr32_s
  use gabbro_csr64_s
  use gabbro_arrays_d
  use gabbro_csr32_d
  use gabbro_csr64_d
  use gabbro_arrays_c
  use gabbro_csr32_c
  use gabbro_csr64_c
  use gabbro_arrays_z
  use gabbro_csr32_z
  use gabbro_csr64_z
  implicit none
end module
