! Written by generate.py from the C headers, which have the documentation. Do not edit.
module gabbro_c
  use, intrinsic :: iso_c_binding
  use gabbro_c_constants
  use gabbro_c_types
  use gabbro_c_strings
  implicit none

  interface
    function gabbro_version() bind(c)
      import
      type(c_ptr) :: gabbro_version
    end function
    function gabbro_last_error() bind(c)
      import
      type(c_ptr) :: gabbro_last_error
    end function
    function gabbro_device_count(count) bind(c)
      import
      integer(c_int64_t), intent(inout) :: count
      integer(c_int32_t) :: gabbro_device_count
    end function
    function gabbro_device_at(index, device) bind(c)
      import
      integer(c_int64_t), value :: index
      type(c_ptr), intent(inout) :: device
      integer(c_int32_t) :: gabbro_device_at
    end function
    function gabbro_device_describe(device, info) bind(c)
      import
      type(c_ptr), value :: device
      type(gabbro_device_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_device_describe
    end function
    function gabbro_backend_absence(backend, reason) bind(c)
      import
      integer(c_int32_t), value :: backend
      type(c_ptr), intent(inout) :: reason
      integer(c_int32_t) :: gabbro_backend_absence
    end function
    function gabbro_queue_create(device, options, queue) bind(c)
      import
      character(kind=c_char), intent(in), optional :: device(*)
      type(gabbro_queue_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: queue
      integer(c_int32_t) :: gabbro_queue_create
    end function
    function gabbro_queue_adopt_cuda(stream, ordinal, queue) bind(c)
      import
      type(c_ptr), value :: stream
      integer(c_int32_t), value :: ordinal
      type(c_ptr), intent(inout) :: queue
      integer(c_int32_t) :: gabbro_queue_adopt_cuda
    end function
    function gabbro_queue_adopt_opencl(command_queue, queue) bind(c)
      import
      type(c_ptr), value :: command_queue
      type(c_ptr), intent(inout) :: queue
      integer(c_int32_t) :: gabbro_queue_adopt_opencl
    end function
    subroutine gabbro_queue_retain(queue) bind(c)
      import
      type(c_ptr), value :: queue
    end subroutine
    subroutine gabbro_queue_release(queue) bind(c)
      import
      type(c_ptr), value :: queue
    end subroutine
    function gabbro_queue_device(queue) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr) :: gabbro_queue_device
    end function
    function gabbro_queue_note(queue) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr) :: gabbro_queue_note
    end function
    function gabbro_queue_native(queue) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr) :: gabbro_queue_native
    end function
    function gabbro_queue_finish(queue) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t) :: gabbro_queue_finish
    end function
    function gabbro_queue_get_counters(queue, counters) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_queue_counters), intent(inout), optional :: counters
      integer(c_int32_t) :: gabbro_queue_get_counters
    end function
    function gabbro_event_record(queue, event) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), intent(inout) :: event
      integer(c_int32_t) :: gabbro_event_record
    end function
    subroutine gabbro_event_retain(event) bind(c)
      import
      type(c_ptr), value :: event
    end subroutine
    subroutine gabbro_event_release(event) bind(c)
      import
      type(c_ptr), value :: event
    end subroutine
    function gabbro_queue_wait(queue, event) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: event
      integer(c_int32_t) :: gabbro_queue_wait
    end function
    function gabbro_event_finish(event) bind(c)
      import
      type(c_ptr), value :: event
      integer(c_int32_t) :: gabbro_event_finish
    end function
    function gabbro_event_seconds(start, end, seconds) bind(c)
      import
      type(c_ptr), value :: start
      type(c_ptr), value :: end
      real(c_double), intent(inout) :: seconds
      integer(c_int32_t) :: gabbro_event_seconds
    end function
    function gabbro_batched_gbtrf(queue, a, pivots, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_band_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gbtrf
    end function
    function gabbro_batched_gbtrs(queue, op, lu, pivots, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_band_view), intent(in), optional :: lu
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gbtrs
    end function
    function gabbro_batched_gbsv(queue, a, pivots, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_band_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gbsv
    end function
    function gabbro_batched_gttrf(queue, dl, d, du, du2, pivots, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: dl
      type(gabbro_batch_view), intent(in), optional :: d
      type(gabbro_batch_view), intent(in), optional :: du
      type(gabbro_batch_view), intent(in), optional :: du2
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gttrf
    end function
    function gabbro_batched_gttrs(queue, op, dl, d, du, du2, pivots, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_batch_view), intent(in), optional :: dl
      type(gabbro_batch_view), intent(in), optional :: d
      type(gabbro_batch_view), intent(in), optional :: du
      type(gabbro_batch_view), intent(in), optional :: du2
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gttrs
    end function
    function gabbro_batched_gtsv(queue, dl, d, du, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: dl
      type(gabbro_batch_view), intent(in), optional :: d
      type(gabbro_batch_view), intent(in), optional :: du
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gtsv
    end function
    function gabbro_batched_gemv(queue, op, alpha, a, x, beta, y, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: x
      type(gabbro_scalar_view), value :: beta
      type(gabbro_batch_view), intent(in), optional :: y
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gemv
    end function
    function gabbro_batched_gemm(queue, op_a, op_b, alpha, a, b, beta, c, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op_a
      integer(c_int32_t), value :: op_b
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_scalar_view), value :: beta
      type(gabbro_batch_view), intent(in), optional :: c
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gemm
    end function
    function gabbro_batched_syrk(queue, triangle, op, alpha, a, beta, c, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_scalar_view), value :: beta
      type(gabbro_batch_view), intent(in), optional :: c
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_syrk
    end function
    function gabbro_batched_herk(queue, triangle, op, alpha, a, beta, c, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_scalar_view), value :: beta
      type(gabbro_batch_view), intent(in), optional :: c
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_herk
    end function
    function gabbro_batched_trsm(queue, side, triangle, op, diagonal, alpha, a, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: side
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      integer(c_int32_t), value :: diagonal
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_trsm
    end function
    function gabbro_batched_potrf(queue, triangle, a, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_potrf
    end function
    function gabbro_batched_potrs(queue, triangle, factor, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_batch_view), intent(in), optional :: factor
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_potrs
    end function
    function gabbro_batched_posv(queue, triangle, a, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_posv
    end function
    function gabbro_batched_eigh(queue, triangle, a, values, vectors, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: values
      type(gabbro_batch_view), intent(in), optional :: vectors
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_eigh
    end function
    function gabbro_batched_svd(queue, a, values, u, v, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: values
      type(gabbro_batch_view), intent(in), optional :: u
      type(gabbro_batch_view), intent(in), optional :: v
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_svd
    end function
    function gabbro_batched_failures(queue, info, count, first) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: info
      type(gabbro_scalar_view), value :: count
      type(gabbro_scalar_view), value :: first
      integer(c_int32_t) :: gabbro_batched_failures
    end function
    function gabbro_batched_getrf(queue, a, pivots, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_getrf
    end function
    function gabbro_batched_getrf_shifted(queue, gamma, j, lu, pivots, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: gamma
      type(gabbro_batch_view), intent(in), optional :: j
      type(gabbro_batch_view), intent(in), optional :: lu
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_getrf_shifted
    end function
    function gabbro_batched_getrs(queue, op, lu, pivots, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_batch_view), intent(in), optional :: lu
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_getrs
    end function
    function gabbro_batched_gesv(queue, a, pivots, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gesv
    end function
    function gabbro_batched_solve(queue, a, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_solve
    end function
    function gabbro_batched_getri(queue, lu, pivots, inverse, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: lu
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_batch_view), intent(in), optional :: inverse
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_getri
    end function
    function gabbro_batched_determinant(queue, lu, pivots, determinant, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: lu
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_vector_view), value :: determinant
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_determinant
    end function
    function gabbro_batched_log_determinant(queue, lu, pivots, sign, logarithm, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: lu
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_vector_view), value :: sign
      type(gabbro_vector_view), value :: logarithm
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_log_determinant
    end function
    function gabbro_batched_geqrf(queue, a, tau, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: tau
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_geqrf
    end function
    function gabbro_batched_apply_q(queue, side, op, a, tau, c, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: side
      integer(c_int32_t), value :: op
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: tau
      type(gabbro_batch_view), intent(in), optional :: c
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_apply_q
    end function
    function gabbro_batched_form_q(queue, a, tau, q, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: tau
      type(gabbro_batch_view), intent(in), optional :: q
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_form_q
    end function
    function gabbro_batched_gels(queue, op, a, b, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_gels
    end function
    function gabbro_batched_lstsq(queue, threshold, a, b, ranks, info, options) bind(c)
      import
      type(c_ptr), value :: queue
      real(c_double), value :: threshold
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: ranks
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_lstsq
    end function
    function gabbro_sparse_from_triplets(queue, rows, cols, row_indices, col_indices, values, options, matrix) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: cols
      type(gabbro_vector_view), value :: row_indices
      type(gabbro_vector_view), value :: col_indices
      type(gabbro_vector_view), value :: values
      type(gabbro_sparse_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: matrix
      integer(c_int32_t) :: gabbro_sparse_from_triplets
    end function
    function gabbro_sparse_from_csr(queue, rows, cols, row_offsets, col_indices, values, options, matrix) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: cols
      type(gabbro_vector_view), value :: row_offsets
      type(gabbro_vector_view), value :: col_indices
      type(gabbro_vector_view), value :: values
      type(gabbro_sparse_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: matrix
      integer(c_int32_t) :: gabbro_sparse_from_csr
    end function
    subroutine gabbro_sparse_retain(matrix) bind(c)
      import
      type(c_ptr), value :: matrix
    end subroutine
    subroutine gabbro_sparse_release(matrix) bind(c)
      import
      type(c_ptr), value :: matrix
    end subroutine
    function gabbro_sparse_update(queue, matrix, values) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: matrix
      type(gabbro_vector_view), value :: values
      integer(c_int32_t) :: gabbro_sparse_update
    end function
    function gabbro_sparse_describe(matrix, info) bind(c)
      import
      type(c_ptr), value :: matrix
      type(gabbro_sparse_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_sparse_describe
    end function
    function gabbro_sparse_await_update(queue, matrix) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: matrix
      integer(c_int32_t) :: gabbro_sparse_await_update
    end function
    function gabbro_sparse_plan(queue, op, matrix, info) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(c_ptr), value :: matrix
      type(gabbro_plan_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_sparse_plan
    end function
    function gabbro_sparse_multiply(queue, op, alpha, matrix, x, beta, y) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(c_ptr), value :: matrix
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: beta
      type(gabbro_vector_view), value :: y
      integer(c_int32_t) :: gabbro_sparse_multiply
    end function
    function gabbro_sparse_residual(queue, matrix, x, b, r) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: matrix
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: b
      type(gabbro_vector_view), value :: r
      integer(c_int32_t) :: gabbro_sparse_residual
    end function
    function gabbro_operator_from_sparse(matrix, result) bind(c)
      import
      type(c_ptr), value :: matrix
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_operator_from_sparse
    end function
    function gabbro_operator_from_function(queue, description, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_free), intent(in), optional :: description
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_operator_from_function
    end function
    function gabbro_operator_with_null_space(queue, a, right, left, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_matrix_view), value :: right
      type(gabbro_matrix_view), value :: left
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_operator_with_null_space
    end function
    subroutine gabbro_operator_retain(op) bind(c)
      import
      type(c_ptr), value :: op
    end subroutine
    subroutine gabbro_operator_release(op) bind(c)
      import
      type(c_ptr), value :: op
    end subroutine
    function gabbro_outcome_name(outcome) bind(c)
      import
      integer(c_int32_t), value :: outcome
      type(c_ptr) :: gabbro_outcome_name
    end function
    function gabbro_precond_name(precond) bind(c)
      import
      integer(c_int32_t), value :: precond
      type(c_ptr) :: gabbro_precond_name
    end function
    function gabbro_preconditioner_create(queue, a, kind, options, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      integer(c_int32_t), value :: kind
      type(gabbro_precond_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_preconditioner_create
    end function
    function gabbro_preconditioner_from_factors(queue, lower, lower_diagonal, upper, options, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: lower
      integer(c_int32_t), value :: lower_diagonal
      type(c_ptr), value :: upper
      type(gabbro_precond_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_preconditioner_from_factors
    end function
    function gabbro_preconditioner_from_operator(m, result) bind(c)
      import
      type(c_ptr), value :: m
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_preconditioner_from_operator
    end function
    subroutine gabbro_preconditioner_retain(m) bind(c)
      import
      type(c_ptr), value :: m
    end subroutine
    subroutine gabbro_preconditioner_release(m) bind(c)
      import
      type(c_ptr), value :: m
    end subroutine
    function gabbro_preconditioner_apply(queue, op, m, r, z) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(c_ptr), value :: m
      type(gabbro_vector_view), value :: r
      type(gabbro_vector_view), value :: z
      integer(c_int32_t) :: gabbro_preconditioner_apply
    end function
    function gabbro_preconditioner_update(queue, m, how) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: m
      integer(c_int32_t), value :: how
      integer(c_int32_t) :: gabbro_preconditioner_update
    end function
    function gabbro_preconditioner_describe(queue, m, info) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: m
      type(gabbro_preconditioner_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_preconditioner_describe
    end function
    function gabbro_method_name(method) bind(c)
      import
      integer(c_int32_t), value :: method
      type(c_ptr) :: gabbro_method_name
    end function
    function gabbro_mixed_name(mixed) bind(c)
      import
      integer(c_int32_t), value :: mixed
      type(c_ptr) :: gabbro_mixed_name
    end function
    function gabbro_solver_create(queue, a, options, solver) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_solver_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: solver
      integer(c_int32_t) :: gabbro_solver_create
    end function
    function gabbro_solver_create_dense(queue, a, options, solver) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_solver_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: solver
      integer(c_int32_t) :: gabbro_solver_create_dense
    end function
    function gabbro_solver_refresh(solver) bind(c)
      import
      type(c_ptr), value :: solver
      integer(c_int32_t) :: gabbro_solver_refresh
    end function
    subroutine gabbro_solver_retain(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end subroutine
    subroutine gabbro_solver_release(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end subroutine
    function gabbro_solver_solve(solver, b, x, options, report) bind(c)
      import
      type(c_ptr), value :: solver
      type(gabbro_vector_view), value :: b
      type(gabbro_vector_view), value :: x
      type(gabbro_solve_options), intent(in), optional :: options
      type(gabbro_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_solver_solve
    end function
    function gabbro_solver_solve_many(solver, b, x, options, report) bind(c)
      import
      type(c_ptr), value :: solver
      type(gabbro_matrix_view), value :: b
      type(gabbro_matrix_view), value :: x
      type(gabbro_solve_options), intent(in), optional :: options
      type(gabbro_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_solver_solve_many
    end function
    function gabbro_solver_describe_column(solver, column, report) bind(c)
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: column
      type(gabbro_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_solver_describe_column
    end function
    function gabbro_solver_describe_attempt(solver, index, attempt) bind(c)
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: index
      type(gabbro_attempt), intent(inout), optional :: attempt
      integer(c_int32_t) :: gabbro_solver_describe_attempt
    end function
    function gabbro_batched_sparse_solver_create(queue, type, order, row_offsets, col_indices, options, solver) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int64_t), value :: order
      type(gabbro_vector_view), value :: row_offsets
      type(gabbro_vector_view), value :: col_indices
      type(gabbro_batched_sparse_solver_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: solver
      integer(c_int32_t) :: gabbro_batched_sparse_solver_create
    end function
    subroutine gabbro_batched_sparse_solver_retain(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end subroutine
    subroutine gabbro_batched_sparse_solver_release(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end subroutine
    function gabbro_batched_sparse_solver_solve(solver, values, b, x, results, options) bind(c)
      import
      type(c_ptr), value :: solver
      type(gabbro_batch_view), intent(in), optional :: values
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_batch_view), intent(in), optional :: x
      type(gabbro_batched_sparse_results), intent(in), optional :: results
      type(gabbro_batched_sparse_solve_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_batched_sparse_solver_solve
    end function
    function gabbro_fill(queue, value, x) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_scalar_view), value :: value
      type(gabbro_vector_view), value :: x
      integer(c_int32_t) :: gabbro_fill
    end function
    function gabbro_swap(queue, x, y) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      integer(c_int32_t) :: gabbro_swap
    end function
    function gabbro_scal(queue, alpha, x) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_vector_view), value :: x
      integer(c_int32_t) :: gabbro_scal
    end function
    function gabbro_axpy(queue, alpha, x, y) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      integer(c_int32_t) :: gabbro_axpy
    end function
    function gabbro_axpby(queue, alpha, x, beta, y) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: beta
      type(gabbro_vector_view), value :: y
      integer(c_int32_t) :: gabbro_axpby
    end function
    function gabbro_rot(queue, x, y, c, s) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      type(gabbro_scalar_view), value :: c
      type(gabbro_scalar_view), value :: s
      integer(c_int32_t) :: gabbro_rot
    end function
    function gabbro_dot(queue, x, y, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_dot
    end function
    function gabbro_dotu(queue, x, y, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_dotu
    end function
    function gabbro_nrm2(queue, x, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_nrm2
    end function
    function gabbro_asum(queue, x, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_asum
    end function
    function gabbro_iamax(queue, x, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_iamax
    end function
    function gabbro_gemv(queue, op, alpha, a, x, beta, y) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: beta
      type(gabbro_vector_view), value :: y
      integer(c_int32_t) :: gabbro_gemv
    end function
    function gabbro_symv(queue, triangle, alpha, a, x, beta, y) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: beta
      type(gabbro_vector_view), value :: y
      integer(c_int32_t) :: gabbro_symv
    end function
    function gabbro_hemv(queue, triangle, alpha, a, x, beta, y) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: beta
      type(gabbro_vector_view), value :: y
      integer(c_int32_t) :: gabbro_hemv
    end function
    function gabbro_trmv(queue, triangle, op, diagonal, a, x) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      integer(c_int32_t), value :: diagonal
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: x
      integer(c_int32_t) :: gabbro_trmv
    end function
    function gabbro_trsv(queue, triangle, op, diagonal, a, x) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      integer(c_int32_t), value :: diagonal
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: x
      integer(c_int32_t) :: gabbro_trsv
    end function
    function gabbro_ger(queue, alpha, x, y, a) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      type(gabbro_matrix_view), value :: a
      integer(c_int32_t) :: gabbro_ger
    end function
    function gabbro_geru(queue, alpha, x, y, a) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      type(gabbro_matrix_view), value :: a
      integer(c_int32_t) :: gabbro_geru
    end function
    function gabbro_syr(queue, triangle, alpha, x, a) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_vector_view), value :: x
      type(gabbro_matrix_view), value :: a
      integer(c_int32_t) :: gabbro_syr
    end function
    function gabbro_her(queue, triangle, alpha, x, a) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_vector_view), value :: x
      type(gabbro_matrix_view), value :: a
      integer(c_int32_t) :: gabbro_her
    end function
    function gabbro_syr2(queue, triangle, alpha, x, y, a) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      type(gabbro_matrix_view), value :: a
      integer(c_int32_t) :: gabbro_syr2
    end function
    function gabbro_her2(queue, triangle, alpha, x, y, a) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      type(gabbro_matrix_view), value :: a
      integer(c_int32_t) :: gabbro_her2
    end function
    function gabbro_gemm(queue, op_a, op_b, alpha, a, b, beta, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op_a
      integer(c_int32_t), value :: op_b
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      type(gabbro_scalar_view), value :: beta
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_gemm
    end function
    function gabbro_symm(queue, side, triangle, alpha, a, b, beta, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: side
      integer(c_int32_t), value :: triangle
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      type(gabbro_scalar_view), value :: beta
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_symm
    end function
    function gabbro_hemm(queue, side, triangle, alpha, a, b, beta, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: side
      integer(c_int32_t), value :: triangle
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      type(gabbro_scalar_view), value :: beta
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_hemm
    end function
    function gabbro_syrk(queue, triangle, op, alpha, a, beta, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_scalar_view), value :: beta
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_syrk
    end function
    function gabbro_herk(queue, triangle, op, alpha, a, beta, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_scalar_view), value :: beta
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_herk
    end function
    function gabbro_syr2k(queue, triangle, op, alpha, a, b, beta, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      type(gabbro_scalar_view), value :: beta
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_syr2k
    end function
    function gabbro_her2k(queue, triangle, op, alpha, a, b, beta, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      type(gabbro_scalar_view), value :: beta
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_her2k
    end function
    function gabbro_trmm(queue, side, triangle, op, diagonal, alpha, a, b) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: side
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      integer(c_int32_t), value :: diagonal
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      integer(c_int32_t) :: gabbro_trmm
    end function
    function gabbro_trsm(queue, side, triangle, op, diagonal, alpha, a, b) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: side
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      integer(c_int32_t), value :: diagonal
      type(gabbro_scalar_view), value :: alpha
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      integer(c_int32_t) :: gabbro_trsm
    end function
    function gabbro_sparse_colour_rows(queue, matrix, colours, count) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: matrix
      type(gabbro_vector_view), value :: colours
      integer(c_int64_t), intent(inout) :: count
      integer(c_int32_t) :: gabbro_sparse_colour_rows
    end function
    function gabbro_pack_band(queue, a, band) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_band_matrix_view), value :: band
      integer(c_int32_t) :: gabbro_pack_band
    end function
    function gabbro_gbtrf(queue, a, pivots, info) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_band_matrix_view), value :: a
      type(gabbro_vector_view), value :: pivots
      type(gabbro_scalar_view), value :: info
      integer(c_int32_t) :: gabbro_gbtrf
    end function
    function gabbro_gbtrs(queue, op, lu, pivots, b) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_band_matrix_view), value :: lu
      type(gabbro_vector_view), value :: pivots
      type(gabbro_matrix_view), value :: b
      integer(c_int32_t) :: gabbro_gbtrs
    end function
    function gabbro_gbtrf_log_determinant(queue, lu, pivots, sign, logarithm) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_band_matrix_view), value :: lu
      type(gabbro_vector_view), value :: pivots
      type(gabbro_scalar_view), value :: sign
      type(gabbro_scalar_view), value :: logarithm
      integer(c_int32_t) :: gabbro_gbtrf_log_determinant
    end function
    function gabbro_potrf(queue, triangle, a, info) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: a
      type(gabbro_scalar_view), value :: info
      integer(c_int32_t) :: gabbro_potrf
    end function
    function gabbro_potrs(queue, triangle, factor, b) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: factor
      type(gabbro_matrix_view), value :: b
      integer(c_int32_t) :: gabbro_potrs
    end function
    function gabbro_potri(queue, triangle, factor, inverse) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: factor
      type(gabbro_matrix_view), value :: inverse
      integer(c_int32_t) :: gabbro_potri
    end function
    function gabbro_potrf_log_determinant(queue, factor, logarithm) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: factor
      type(gabbro_scalar_view), value :: logarithm
      integer(c_int32_t) :: gabbro_potrf_log_determinant
    end function
    function gabbro_hetrf(queue, triangle, a, e, pivots, info) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: e
      type(gabbro_vector_view), value :: pivots
      type(gabbro_scalar_view), value :: info
      integer(c_int32_t) :: gabbro_hetrf
    end function
    function gabbro_sytrf(queue, triangle, a, e, pivots, info) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: e
      type(gabbro_vector_view), value :: pivots
      type(gabbro_scalar_view), value :: info
      integer(c_int32_t) :: gabbro_sytrf
    end function
    function gabbro_hetrs(queue, triangle, op, factors, e, pivots, b) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      type(gabbro_matrix_view), value :: factors
      type(gabbro_vector_view), value :: e
      type(gabbro_vector_view), value :: pivots
      type(gabbro_matrix_view), value :: b
      integer(c_int32_t) :: gabbro_hetrs
    end function
    function gabbro_sytrs(queue, triangle, op, factors, e, pivots, b) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: op
      type(gabbro_matrix_view), value :: factors
      type(gabbro_vector_view), value :: e
      type(gabbro_vector_view), value :: pivots
      type(gabbro_matrix_view), value :: b
      integer(c_int32_t) :: gabbro_sytrs
    end function
    function gabbro_hetri(queue, triangle, factors, e, pivots, inverse) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: factors
      type(gabbro_vector_view), value :: e
      type(gabbro_vector_view), value :: pivots
      type(gabbro_matrix_view), value :: inverse
      integer(c_int32_t) :: gabbro_hetri
    end function
    function gabbro_sytri(queue, triangle, factors, e, pivots, inverse) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: factors
      type(gabbro_vector_view), value :: e
      type(gabbro_vector_view), value :: pivots
      type(gabbro_matrix_view), value :: inverse
      integer(c_int32_t) :: gabbro_sytri
    end function
    function gabbro_hetrf_log_determinant(queue, triangle, factors, e, sign, logarithm) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: factors
      type(gabbro_vector_view), value :: e
      type(gabbro_scalar_view), value :: sign
      type(gabbro_scalar_view), value :: logarithm
      integer(c_int32_t) :: gabbro_hetrf_log_determinant
    end function
    function gabbro_sytrf_log_determinant(queue, triangle, factors, e, sign, logarithm) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: factors
      type(gabbro_vector_view), value :: e
      type(gabbro_scalar_view), value :: sign
      type(gabbro_scalar_view), value :: logarithm
      integer(c_int32_t) :: gabbro_sytrf_log_determinant
    end function
    function gabbro_hetrf_inertia(queue, triangle, factors, e, counts) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: factors
      type(gabbro_vector_view), value :: e
      type(gabbro_vector_view), value :: counts
      integer(c_int32_t) :: gabbro_hetrf_inertia
    end function
    function gabbro_getrf(queue, a, pivots, info) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: pivots
      type(gabbro_scalar_view), value :: info
      integer(c_int32_t) :: gabbro_getrf
    end function
    function gabbro_getrs(queue, op, lu, pivots, b) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_matrix_view), value :: lu
      type(gabbro_vector_view), value :: pivots
      type(gabbro_matrix_view), value :: b
      integer(c_int32_t) :: gabbro_getrs
    end function
    function gabbro_getri(queue, lu, pivots, inverse) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: lu
      type(gabbro_vector_view), value :: pivots
      type(gabbro_matrix_view), value :: inverse
      integer(c_int32_t) :: gabbro_getri
    end function
    function gabbro_getrf_log_determinant(queue, lu, pivots, sign, logarithm) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: lu
      type(gabbro_vector_view), value :: pivots
      type(gabbro_scalar_view), value :: sign
      type(gabbro_scalar_view), value :: logarithm
      integer(c_int32_t) :: gabbro_getrf_log_determinant
    end function
    function gabbro_geqrf(queue, a, tau) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: tau
      integer(c_int32_t) :: gabbro_geqrf
    end function
    function gabbro_geqp3(queue, a, columns, tau) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: columns
      type(gabbro_vector_view), value :: tau
      integer(c_int32_t) :: gabbro_geqp3
    end function
    function gabbro_apply_q(queue, side, op, a, tau, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: side
      integer(c_int32_t), value :: op
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: tau
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_apply_q
    end function
    function gabbro_form_q(queue, a, tau, q) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: tau
      type(gabbro_matrix_view), value :: q
      integer(c_int32_t) :: gabbro_form_q
    end function
    function gabbro_gelqf(queue, a, tau) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: tau
      integer(c_int32_t) :: gabbro_gelqf
    end function
    function gabbro_apply_q_of_lq(queue, side, op, a, tau, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: side
      integer(c_int32_t), value :: op
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: tau
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_apply_q_of_lq
    end function
    function gabbro_form_q_of_lq(queue, a, tau, q) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: tau
      type(gabbro_matrix_view), value :: q
      integer(c_int32_t) :: gabbro_form_q_of_lq
    end function
    function gabbro_transpose(queue, op, a, b) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      integer(c_int32_t) :: gabbro_transpose
    end function
    function gabbro_copy_triangle(queue, triangle, a, b) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      integer(c_int32_t) :: gabbro_copy_triangle
    end function
    function gabbro_laswp(queue, op, a, pivots) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: pivots
      integer(c_int32_t) :: gabbro_laswp
    end function
    function gabbro_fill_random(queue, distribution, seed, a) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: distribution
      integer(c_int64_t), value :: seed
      type(gabbro_matrix_view), value :: a
      integer(c_int32_t) :: gabbro_fill_random
    end function
    function gabbro_buffer_create(queue, type, count, buffer) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), intent(inout) :: buffer
      integer(c_int32_t) :: gabbro_buffer_create
    end function
    function gabbro_buffer_create_pinned(queue, type, count, buffer) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int64_t), value :: count
      type(c_ptr), intent(inout) :: buffer
      integer(c_int32_t) :: gabbro_buffer_create_pinned
    end function
    subroutine gabbro_buffer_retain(buffer) bind(c)
      import
      type(c_ptr), value :: buffer
    end subroutine
    subroutine gabbro_buffer_release(buffer) bind(c)
      import
      type(c_ptr), value :: buffer
    end subroutine
    function gabbro_buffer_address(buffer) bind(c)
      import
      type(c_ptr), value :: buffer
      type(gabbro_address) :: gabbro_buffer_address
    end function
    function gabbro_copy_vector(queue, from, to) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: from
      type(gabbro_vector_view), value :: to
      integer(c_int32_t) :: gabbro_copy_vector
    end function
    function gabbro_copy_matrix(queue, from, to) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: from
      type(gabbro_matrix_view), value :: to
      integer(c_int32_t) :: gabbro_copy_matrix
    end function
    function gabbro_copy_async(queue, from, to) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: from
      type(gabbro_vector_view), value :: to
      integer(c_int32_t) :: gabbro_copy_async
    end function
    function gabbro_pool_describe(queue, usage) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_pool_usage), intent(inout), optional :: usage
      integer(c_int32_t) :: gabbro_pool_describe
    end function
    function gabbro_pool_reserve(queue, bytes) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int64_t), value :: bytes
      integer(c_int32_t) :: gabbro_pool_reserve
    end function
    function gabbro_pool_limit(queue, bytes) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int64_t), value :: bytes
      integer(c_int32_t) :: gabbro_pool_limit
    end function
    function gabbro_pool_trim(queue) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t) :: gabbro_pool_trim
    end function
    function gabbro_pool_replace(queue, allocator) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_allocator), intent(in), optional :: allocator
      integer(c_int32_t) :: gabbro_pool_replace
    end function
    function gabbro_factorization_create(queue, kind, a, options, factorization) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: kind
      type(gabbro_matrix_view), value :: a
      type(gabbro_factor_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: factorization
      integer(c_int32_t) :: gabbro_factorization_create
    end function
    subroutine gabbro_factorization_retain(factorization) bind(c)
      import
      type(c_ptr), value :: factorization
    end subroutine
    subroutine gabbro_factorization_release(factorization) bind(c)
      import
      type(c_ptr), value :: factorization
    end subroutine
    function gabbro_factorization_describe(factorization, info) bind(c)
      import
      type(c_ptr), value :: factorization
      type(gabbro_factorization_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_factorization_describe
    end function
    function gabbro_factorization_solve(factorization, op, b, x) bind(c)
      import
      type(c_ptr), value :: factorization
      integer(c_int32_t), value :: op
      type(gabbro_matrix_view), value :: b
      type(gabbro_matrix_view), value :: x
      integer(c_int32_t) :: gabbro_factorization_solve
    end function
    function gabbro_factorization_inverse(factorization, inverse) bind(c)
      import
      type(c_ptr), value :: factorization
      type(gabbro_matrix_view), value :: inverse
      integer(c_int32_t) :: gabbro_factorization_inverse
    end function
    function gabbro_factorization_log_determinant(factorization, sign, logarithm) bind(c)
      import
      type(c_ptr), value :: factorization
      type(gabbro_scalar_view), value :: sign
      type(gabbro_scalar_view), value :: logarithm
      integer(c_int32_t) :: gabbro_factorization_log_determinant
    end function
    function gabbro_factorization_rcond(factorization, rcond) bind(c)
      import
      type(c_ptr), value :: factorization
      real(c_double), intent(inout) :: rcond
      integer(c_int32_t) :: gabbro_factorization_rcond
    end function
    function gabbro_factorization_inertia(factorization, positive, negative, zero) bind(c)
      import
      type(c_ptr), value :: factorization
      integer(c_int64_t), intent(inout) :: positive
      integer(c_int64_t), intent(inout) :: negative
      integer(c_int64_t), intent(inout) :: zero
      integer(c_int32_t) :: gabbro_factorization_inertia
    end function
    function gabbro_factorization_triangle(factorization, triangle, factor) bind(c)
      import
      type(c_ptr), value :: factorization
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: factor
      integer(c_int32_t) :: gabbro_factorization_triangle
    end function
    function gabbro_factorization_form_q(factorization, q) bind(c)
      import
      type(c_ptr), value :: factorization
      type(gabbro_matrix_view), value :: q
      integer(c_int32_t) :: gabbro_factorization_form_q
    end function
    function gabbro_factorization_apply_q(factorization, side, op, c) bind(c)
      import
      type(c_ptr), value :: factorization
      integer(c_int32_t), value :: side
      integer(c_int32_t), value :: op
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_factorization_apply_q
    end function
    function gabbro_lstsq_path_name(path) bind(c)
      import
      integer(c_int32_t), value :: path
      type(c_ptr) :: gabbro_lstsq_path_name
    end function
    function gabbro_lstsq(queue, a, b, x, options, report) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      type(gabbro_matrix_view), value :: x
      type(gabbro_lstsq_options), intent(in), optional :: options
      type(gabbro_lstsq_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_lstsq
    end function
    function gabbro_lange(queue, norm, a, result) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: norm
      type(gabbro_matrix_view), value :: a
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_lange
    end function
    function gabbro_lansy(queue, norm, triangle, a, result) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: norm
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: a
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_lansy
    end function
    function gabbro_lanhe(queue, norm, triangle, a, result) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: norm
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: a
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_lanhe
    end function
    function gabbro_lantr(queue, norm, triangle, diagonal, a, result) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: norm
      integer(c_int32_t), value :: triangle
      integer(c_int32_t), value :: diagonal
      type(gabbro_matrix_view), value :: a
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_lantr
    end function
    subroutine gabbro_ranks_retain(ranks) bind(c)
      import
      type(c_ptr), value :: ranks
    end subroutine
    subroutine gabbro_ranks_release(ranks) bind(c)
      import
      type(c_ptr), value :: ranks
    end subroutine
    function gabbro_ranks_describe(ranks, info) bind(c)
      import
      type(c_ptr), value :: ranks
      type(gabbro_ranks_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_ranks_describe
    end function
    function gabbro_ranks_get_counters(ranks, counters) bind(c)
      import
      type(c_ptr), value :: ranks
      type(gabbro_ranks_counters), intent(inout), optional :: counters
      integer(c_int32_t) :: gabbro_ranks_get_counters
    end function
    function gabbro_ranks_create_queue(ranks, device, options, queue) bind(c)
      import
      type(c_ptr), value :: ranks
      character(kind=c_char), intent(in), optional :: device(*)
      type(gabbro_queue_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: queue
      integer(c_int32_t) :: gabbro_ranks_create_queue
    end function
    function gabbro_ranks_together(ranks, body, user) bind(c)
      import
      type(c_ptr), value :: ranks
      type(c_funptr), value :: body
      type(c_ptr), value :: user
      integer(c_int32_t) :: gabbro_ranks_together
    end function
    function gabbro_ranks_create(transport, ranks) bind(c)
      import
      type(gabbro_transport), intent(in), optional :: transport
      type(c_ptr), intent(inout) :: ranks
      integer(c_int32_t) :: gabbro_ranks_create
    end function
    function gabbro_distributed_from_csr(ranks, queue, local_rows, row_offsets, col_indices, values, options, &
        matrix) bind(c)
      import
      type(c_ptr), value :: ranks
      type(c_ptr), value :: queue
      integer(c_int64_t), value :: local_rows
      type(gabbro_vector_view), value :: row_offsets
      type(gabbro_vector_view), value :: col_indices
      type(gabbro_vector_view), value :: values
      type(gabbro_sparse_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: matrix
      integer(c_int32_t) :: gabbro_distributed_from_csr
    end function
    function gabbro_distributed_from_triplets(ranks, queue, local_rows, row_indices, col_indices, values, options, &
        matrix) bind(c)
      import
      type(c_ptr), value :: ranks
      type(c_ptr), value :: queue
      integer(c_int64_t), value :: local_rows
      type(gabbro_vector_view), value :: row_indices
      type(gabbro_vector_view), value :: col_indices
      type(gabbro_vector_view), value :: values
      type(gabbro_sparse_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: matrix
      integer(c_int32_t) :: gabbro_distributed_from_triplets
    end function
    subroutine gabbro_distributed_retain(matrix) bind(c)
      import
      type(c_ptr), value :: matrix
    end subroutine
    subroutine gabbro_distributed_release(matrix) bind(c)
      import
      type(c_ptr), value :: matrix
    end subroutine
    function gabbro_distributed_update(queue, matrix, values) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: matrix
      type(gabbro_vector_view), value :: values
      integer(c_int32_t) :: gabbro_distributed_update
    end function
    function gabbro_distributed_describe(matrix, info) bind(c)
      import
      type(c_ptr), value :: matrix
      type(gabbro_distributed_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_distributed_describe
    end function
    function gabbro_distributed_multiply(queue, op, alpha, matrix, x, beta, y) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(c_ptr), value :: matrix
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: beta
      type(gabbro_vector_view), value :: y
      integer(c_int32_t) :: gabbro_distributed_multiply
    end function
    function gabbro_distributed_residual(queue, matrix, x, b, r) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: matrix
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: b
      type(gabbro_vector_view), value :: r
      integer(c_int32_t) :: gabbro_distributed_residual
    end function
    function gabbro_distributed_dot(ranks, queue, x, y, result) bind(c)
      import
      type(c_ptr), value :: ranks
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: x
      type(gabbro_vector_view), value :: y
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_distributed_dot
    end function
    function gabbro_distributed_nrm2(ranks, queue, x, result) bind(c)
      import
      type(c_ptr), value :: ranks
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: x
      type(gabbro_scalar_view), value :: result
      integer(c_int32_t) :: gabbro_distributed_nrm2
    end function
    function gabbro_distributed_place(ranks, local_rows, first_row, order) bind(c)
      import
      type(c_ptr), value :: ranks
      integer(c_int64_t), value :: local_rows
      integer(c_int64_t), intent(inout) :: first_row
      integer(c_int64_t), intent(inout) :: order
      integer(c_int32_t) :: gabbro_distributed_place
    end function
    function gabbro_operator_from_distributed(matrix, result) bind(c)
      import
      type(c_ptr), value :: matrix
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_operator_from_distributed
    end function
    function gabbro_operator_across_ranks(ranks, queue, local, result) bind(c)
      import
      type(c_ptr), value :: ranks
      type(c_ptr), value :: queue
      type(c_ptr), value :: local
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_operator_across_ranks
    end function
    function gabbro_topic_name(topic) bind(c)
      import
      integer(c_int32_t), value :: topic
      type(c_ptr) :: gabbro_topic_name
    end function
    function gabbro_health_name(health) bind(c)
      import
      integer(c_int32_t), value :: health
      type(c_ptr) :: gabbro_health_name
    end function
    function gabbro_doctor(options, diagnosis) bind(c)
      import
      type(gabbro_doctor_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: diagnosis
      integer(c_int32_t) :: gabbro_doctor
    end function
    subroutine gabbro_diagnosis_retain(diagnosis) bind(c)
      import
      type(c_ptr), value :: diagnosis
    end subroutine
    subroutine gabbro_diagnosis_release(diagnosis) bind(c)
      import
      type(c_ptr), value :: diagnosis
    end subroutine
    function gabbro_diagnosis_count(diagnosis, count) bind(c)
      import
      type(c_ptr), value :: diagnosis
      integer(c_int64_t), intent(inout) :: count
      integer(c_int32_t) :: gabbro_diagnosis_count
    end function
    function gabbro_diagnosis_at(diagnosis, index, finding) bind(c)
      import
      type(c_ptr), value :: diagnosis
      integer(c_int64_t), value :: index
      type(gabbro_finding), intent(inout), optional :: finding
      integer(c_int32_t) :: gabbro_diagnosis_at
    end function
    function gabbro_eig(queue, a, values, right, left, options, report) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: values
      type(gabbro_matrix_view), intent(in), optional :: right
      type(gabbro_matrix_view), intent(in), optional :: left
      type(gabbro_eig_options), intent(in), optional :: options
      type(gabbro_eigen_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_eig
    end function
    function gabbro_eigh(queue, a, values, vectors, options, report) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: values
      type(gabbro_matrix_view), intent(in), optional :: vectors
      type(gabbro_eigh_options), intent(in), optional :: options
      type(gabbro_eigen_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_eigh
    end function
    function gabbro_eigh_generalized(queue, form, a, b, values, vectors, options, report) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: form
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: b
      type(gabbro_vector_view), value :: values
      type(gabbro_matrix_view), intent(in), optional :: vectors
      type(gabbro_eigh_options), intent(in), optional :: options
      type(gabbro_eigen_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_eigh_generalized
    end function
    function gabbro_evaluate(queue, terms, count, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_term), intent(in) :: terms(*)
      integer(c_int64_t), value :: count
      type(gabbro_vector_view), value :: result
      integer(c_int32_t) :: gabbro_evaluate
    end function
    function gabbro_convert_vector(queue, from, to, rounding) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_vector_view), value :: from
      type(gabbro_vector_view), value :: to
      integer(c_int32_t), value :: rounding
      integer(c_int32_t) :: gabbro_convert_vector
    end function
    function gabbro_convert_matrix(queue, from, to, rounding) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: from
      type(gabbro_matrix_view), value :: to
      integer(c_int32_t), value :: rounding
      integer(c_int32_t) :: gabbro_convert_matrix
    end function
    function gabbro_host_solver_create(queue, a, options, host_options, solver) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_host_operator), intent(in), optional :: a
      type(gabbro_solver_options), intent(in), optional :: options
      type(gabbro_host_options), intent(in), optional :: host_options
      type(c_ptr), intent(inout) :: solver
      integer(c_int32_t) :: gabbro_host_solver_create
    end function
    function gabbro_host_solver_update(solver, values) bind(c)
      import
      type(c_ptr), value :: solver
      type(gabbro_vector_view), value :: values
      integer(c_int32_t) :: gabbro_host_solver_update
    end function
    function gabbro_field_name(field) bind(c)
      import
      integer(c_int32_t), value :: field
      type(c_ptr) :: gabbro_field_name
    end function
    function gabbro_symmetry_name(symmetry) bind(c)
      import
      integer(c_int32_t), value :: symmetry
      type(c_ptr) :: gabbro_symmetry_name
    end function
    function gabbro_input_read(name, options, input) bind(c)
      import
      character(kind=c_char), intent(in), optional :: name(*)
      type(gabbro_read_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: input
      integer(c_int32_t) :: gabbro_input_read
    end function
    subroutine gabbro_input_retain(input) bind(c)
      import
      type(c_ptr), value :: input
    end subroutine
    subroutine gabbro_input_release(input) bind(c)
      import
      type(c_ptr), value :: input
    end subroutine
    function gabbro_input_describe(input, info) bind(c)
      import
      type(c_ptr), value :: input
      type(gabbro_input_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_input_describe
    end function
    function gabbro_input_right_hand_sides(input, right_hand_sides) bind(c)
      import
      type(c_ptr), value :: input
      type(c_ptr), intent(inout) :: right_hand_sides
      integer(c_int32_t) :: gabbro_input_right_hand_sides
    end function
    function gabbro_input_to_sparse(queue, input, type, options, matrix) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: input
      integer(c_int32_t), value :: type
      type(gabbro_sparse_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: matrix
      integer(c_int32_t) :: gabbro_input_to_sparse
    end function
    function gabbro_input_to_matrix(queue, input, to) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: input
      type(gabbro_matrix_view), value :: to
      integer(c_int32_t) :: gabbro_input_to_matrix
    end function
    function gabbro_input_to_vector(queue, input, to) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: input
      type(gabbro_vector_view), value :: to
      integer(c_int32_t) :: gabbro_input_to_vector
    end function
    function gabbro_read_sparse(queue, name, type, sparse_options, read_options, matrix) bind(c)
      import
      type(c_ptr), value :: queue
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_int32_t), value :: type
      type(gabbro_sparse_options), intent(in), optional :: sparse_options
      type(gabbro_read_options), intent(in), optional :: read_options
      type(c_ptr), intent(inout) :: matrix
      integer(c_int32_t) :: gabbro_read_sparse
    end function
    function gabbro_write_vector(queue, path, vector, options) bind(c)
      import
      type(c_ptr), value :: queue
      character(kind=c_char), intent(in), optional :: path(*)
      type(gabbro_vector_view), value :: vector
      type(gabbro_write_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_write_vector
    end function
    function gabbro_write_matrix(queue, path, matrix, options) bind(c)
      import
      type(c_ptr), value :: queue
      character(kind=c_char), intent(in), optional :: path(*)
      type(gabbro_matrix_view), value :: matrix
      type(gabbro_write_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_write_matrix
    end function
    function gabbro_write_sparse(queue, path, matrix, options) bind(c)
      import
      type(c_ptr), value :: queue
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), value :: matrix
      type(gabbro_write_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_write_sparse
    end function
    function gabbro_write_input(path, input, options) bind(c)
      import
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), value :: input
      type(gabbro_write_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_write_input
    end function
    function gabbro_check_writable(path) bind(c)
      import
      character(kind=c_char), intent(in), optional :: path(*)
      integer(c_int32_t) :: gabbro_check_writable
    end function
    function gabbro_input_inspect(input, inspection) bind(c)
      import
      type(c_ptr), value :: input
      type(gabbro_inspection), intent(inout), optional :: inspection
      integer(c_int32_t) :: gabbro_input_inspect
    end function
    function gabbro_input_count_blocks(input, block_rows, block_cols, counts, blocks) bind(c)
      import
      type(c_ptr), value :: input
      integer(c_int64_t), value :: block_rows
      integer(c_int64_t), value :: block_cols
      integer(c_int64_t), intent(inout) :: counts(*)
      integer(c_int64_t), value :: blocks
      integer(c_int32_t) :: gabbro_input_count_blocks
    end function
    function gabbro_choose_solver(queue, a, options, choice) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_solver_options), intent(in), optional :: options
      type(gabbro_solver_choice), intent(inout), optional :: choice
      integer(c_int32_t) :: gabbro_choose_solver
    end function
    function gabbro_choose_solver_dense(queue, a, options, choice) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_solver_options), intent(in), optional :: options
      type(gabbro_solver_choice), intent(inout), optional :: choice
      integer(c_int32_t) :: gabbro_choose_solver_dense
    end function
    function gabbro_multi_getrf(queues, a, pivots, info) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: pivots
      type(gabbro_scalar_view), value :: info
      integer(c_int32_t) :: gabbro_multi_getrf
    end function
    function gabbro_multi_potrf(queues, triangle, a, info) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      integer(c_int32_t), value :: triangle
      type(gabbro_matrix_view), value :: a
      type(gabbro_scalar_view), value :: info
      integer(c_int32_t) :: gabbro_multi_potrf
    end function
    function gabbro_multi_geqrf(queues, a, tau) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: tau
      integer(c_int32_t) :: gabbro_multi_geqrf
    end function
    function gabbro_multi_batched_getrf(queues, a, pivots, info, options) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_multi_batched_getrf
    end function
    function gabbro_multi_batched_getrs(queues, op, lu, pivots, b, info, options) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      integer(c_int32_t), value :: op
      type(gabbro_batch_view), intent(in), optional :: lu
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_multi_batched_getrs
    end function
    function gabbro_multi_batched_gesv(queues, a, pivots, b, info, options) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: pivots
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_multi_batched_gesv
    end function
    function gabbro_multi_batched_solve(queues, a, b, info, options) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_multi_batched_solve
    end function
    function gabbro_multi_batched_potrf(queues, triangle, a, info, options) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      integer(c_int32_t), value :: triangle
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_multi_batched_potrf
    end function
    function gabbro_multi_batched_potrs(queues, triangle, factor, b, info, options) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      integer(c_int32_t), value :: triangle
      type(gabbro_batch_view), intent(in), optional :: factor
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_multi_batched_potrs
    end function
    function gabbro_multi_batched_posv(queues, triangle, a, b, info, options) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      integer(c_int32_t), value :: triangle
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_multi_batched_posv
    end function
    function gabbro_multi_batched_geqrf(queues, a, tau, info, options) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: tau
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_multi_batched_geqrf
    end function
    function gabbro_multi_batched_gels(queues, op, a, b, info, options) bind(c)
      import
      type(gabbro_queue_list), intent(in), optional :: queues
      integer(c_int32_t), value :: op
      type(gabbro_batch_view), intent(in), optional :: a
      type(gabbro_batch_view), intent(in), optional :: b
      type(gabbro_vector_view), value :: info
      type(gabbro_batched_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_multi_batched_gels
    end function
    function gabbro_rigid_body_modes(queue, coordinates, modes) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: coordinates
      type(gabbro_matrix_view), value :: modes
      integer(c_int32_t) :: gabbro_rigid_body_modes
    end function
    function gabbro_input_describe_near_null_space(input, info) bind(c)
      import
      type(c_ptr), value :: input
      type(gabbro_near_null_space_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_input_describe_near_null_space
    end function
    function gabbro_input_near_null_space(queue, input, to) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: input
      type(gabbro_matrix_view), value :: to
      integer(c_int32_t) :: gabbro_input_near_null_space
    end function
    function gabbro_solver_options_parse(json, length, options, precond) bind(c)
      import
      character(kind=c_char), intent(in), optional :: json(*)
      integer(c_int64_t), value :: length
      type(gabbro_solver_options), intent(inout), optional :: options
      type(gabbro_precond_options), intent(inout), optional :: precond
      integer(c_int32_t) :: gabbro_solver_options_parse
    end function
    function gabbro_solver_options_read(path, options, precond) bind(c)
      import
      character(kind=c_char), intent(in), optional :: path(*)
      type(gabbro_solver_options), intent(inout), optional :: options
      type(gabbro_precond_options), intent(inout), optional :: precond
      integer(c_int32_t) :: gabbro_solver_options_read
    end function
    function gabbro_solver_options_format(options, json, capacity, length) bind(c)
      import
      type(gabbro_solver_options), intent(in), optional :: options
      character(kind=c_char), intent(inout), optional :: json(*)
      integer(c_int64_t), value :: capacity
      integer(c_int64_t), intent(inout) :: length
      integer(c_int32_t) :: gabbro_solver_options_format
    end function
    function gabbro_solver_options_write(path, options) bind(c)
      import
      character(kind=c_char), intent(in), optional :: path(*)
      type(gabbro_solver_options), intent(in), optional :: options
      integer(c_int32_t) :: gabbro_solver_options_write
    end function
    function gabbro_sparse_ordering(queue, a, kind, order) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      integer(c_int32_t), value :: kind
      type(gabbro_vector_view), value :: order
      integer(c_int32_t) :: gabbro_sparse_ordering
    end function
    function gabbro_sparse_match(queue, a, row_order, col_order, row_scale, col_scale, info) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_vector_view), intent(in), optional :: row_order
      type(gabbro_vector_view), intent(in), optional :: col_order
      type(gabbro_vector_view), intent(in), optional :: row_scale
      type(gabbro_vector_view), intent(in), optional :: col_scale
      type(gabbro_matching_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_sparse_match
    end function
    function gabbro_sparse_equilibrate(queue, a, row_scale, col_scale) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_vector_view), value :: row_scale
      type(gabbro_vector_view), value :: col_scale
      integer(c_int32_t) :: gabbro_sparse_equilibrate
    end function
    function gabbro_input_to_distributed(ranks, queue, input, type, options, matrix) bind(c)
      import
      type(c_ptr), value :: ranks
      type(c_ptr), value :: queue
      type(c_ptr), value :: input
      integer(c_int32_t), value :: type
      type(gabbro_sparse_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: matrix
      integer(c_int32_t) :: gabbro_input_to_distributed
    end function
    function gabbro_sparse_transpose(queue, op, a, result) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(c_ptr), value :: a
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_sparse_transpose
    end function
    function gabbro_sparse_add(queue, alpha, a, beta, b, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_scalar_view), value :: alpha
      type(c_ptr), value :: a
      type(gabbro_scalar_view), value :: beta
      type(c_ptr), value :: b
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_sparse_add
    end function
    function gabbro_sparse_scale(queue, alpha, a, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_scalar_view), value :: alpha
      type(c_ptr), value :: a
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_sparse_scale
    end function
    function gabbro_sparse_scale_rows_cols(queue, a, row_factors, col_factors, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_vector_view), intent(in), optional :: row_factors
      type(gabbro_vector_view), intent(in), optional :: col_factors
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_sparse_scale_rows_cols
    end function
    function gabbro_sparse_permute(queue, a, row_order, col_order, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_vector_view), intent(in), optional :: row_order
      type(gabbro_vector_view), intent(in), optional :: col_order
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_sparse_permute
    end function
    function gabbro_sparse_diagonal(queue, a, diagonal) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_vector_view), value :: diagonal
      integer(c_int32_t) :: gabbro_sparse_diagonal
    end function
    function gabbro_sparse_multiply_dense(queue, op, alpha, a, b, beta, c) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(gabbro_scalar_view), value :: alpha
      type(c_ptr), value :: a
      type(gabbro_matrix_view), value :: b
      type(gabbro_scalar_view), value :: beta
      type(gabbro_matrix_view), value :: c
      integer(c_int32_t) :: gabbro_sparse_multiply_dense
    end function
    function gabbro_sparse_multiply_sparse(queue, a, b, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_sparse_multiply_sparse
    end function
    function gabbro_eigen_method_name(method) bind(c)
      import
      integer(c_int32_t), value :: method
      type(c_ptr) :: gabbro_eigen_method_name
    end function
    function gabbro_sparse_eigh(queue, a, values, vectors, options, report) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_vector_view), value :: values
      type(gabbro_matrix_view), intent(in), optional :: vectors
      type(gabbro_sparse_eigh_options), intent(in), optional :: options
      type(gabbro_sparse_eigen_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_sparse_eigh
    end function
    function gabbro_sparse_svd(queue, a, values, u, v, options, report) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: a
      type(gabbro_vector_view), value :: values
      type(gabbro_matrix_view), intent(in), optional :: u
      type(gabbro_matrix_view), intent(in), optional :: v
      type(gabbro_sparse_svd_options), intent(in), optional :: options
      type(gabbro_sparse_eigen_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_sparse_svd
    end function
    function gabbro_sparse_from_format(queue, rows, cols, layout, arrays, options, matrix) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: cols
      type(gabbro_sparse_layout), intent(in), optional :: layout
      type(gabbro_sparse_arrays), value :: arrays
      type(gabbro_sparse_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: matrix
      integer(c_int32_t) :: gabbro_sparse_from_format
    end function
    function gabbro_sparse_format_sizes(queue, matrix, layout, sizes) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: matrix
      type(gabbro_sparse_layout), intent(in), optional :: layout
      type(gabbro_format_sizes), intent(inout), optional :: sizes
      integer(c_int32_t) :: gabbro_sparse_format_sizes
    end function
    function gabbro_sparse_to_format(queue, matrix, layout, arrays) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: matrix
      type(gabbro_sparse_layout), intent(in), optional :: layout
      type(gabbro_sparse_arrays), value :: arrays
      integer(c_int32_t) :: gabbro_sparse_to_format
    end function
    function gabbro_triangular_solver_create(queue, matrix, triangle, options, result) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: matrix
      integer(c_int32_t), value :: triangle
      type(gabbro_triangular_options), intent(in), optional :: options
      type(c_ptr), intent(inout) :: result
      integer(c_int32_t) :: gabbro_triangular_solver_create
    end function
    subroutine gabbro_triangular_solver_retain(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end subroutine
    subroutine gabbro_triangular_solver_release(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end subroutine
    function gabbro_triangular_solver_solve(queue, op, solver, b, x) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(c_ptr), value :: solver
      type(gabbro_vector_view), value :: b
      type(gabbro_vector_view), value :: x
      integer(c_int32_t) :: gabbro_triangular_solver_solve
    end function
    function gabbro_triangular_solver_describe(queue, op, solver, info) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: op
      type(c_ptr), value :: solver
      type(gabbro_triangular_info), intent(inout), optional :: info
      integer(c_int32_t) :: gabbro_triangular_solver_describe
    end function
    function gabbro_svd(queue, a, values, u, v, options, report) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: values
      type(gabbro_matrix_view), intent(in), optional :: u
      type(gabbro_matrix_view), intent(in), optional :: v
      type(gabbro_svd_options), intent(in), optional :: options
      type(gabbro_eigen_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_svd
    end function
    function gabbro_pinv(queue, a, inverse, options, report) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), value :: inverse
      type(gabbro_svd_options), intent(in), optional :: options
      type(gabbro_eigen_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_pinv
    end function
    function gabbro_polar(queue, a, u, h, report) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_matrix_view), intent(in), optional :: u
      type(gabbro_matrix_view), intent(in), optional :: h
      type(gabbro_eigen_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_polar
    end function
    function gabbro_svd_randomized(queue, a, values, u, v, options, report) bind(c)
      import
      type(c_ptr), value :: queue
      type(gabbro_matrix_view), value :: a
      type(gabbro_vector_view), value :: values
      type(gabbro_matrix_view), intent(in), optional :: u
      type(gabbro_matrix_view), intent(in), optional :: v
      type(gabbro_svd_randomized_options), intent(in), optional :: options
      type(gabbro_eigen_report), intent(inout), optional :: report
      integer(c_int32_t) :: gabbro_svd_randomized
    end function
  end interface
end module
