! Checked solves and factorizations, for any scalar type.
module gabbro_solves
  use gabbro_c
  use gabbro_calls
  use gabbro_handles
  implicit none
  private
  public :: gabbro_solve_report, gabbro_rcond
  public :: dense_operator, csr_operator, set_up, solve_with, solve_once, factor, solve_factored, factors_of

  ! gabbro_report in Fortran's manner: it owns its message and history, and counts from 1, with 0 for none.
  type :: gabbro_solve_report
    integer(c_int32_t) :: outcome = 0, method = 0, precond = 0, mixed = 0
    integer(c_int64_t) :: iterations = 0, row = 0, column = 0, rank = -1
    real(c_double) :: residual = 0, normal_residual = 0, backward_error = 0, condition = 0
    real(c_double) :: setup_seconds = 0, solve_seconds = 0
    logical :: singular = .false.
    character(len=:), allocatable :: message
    real(c_double), allocatable :: history(:)
  end type

contains

  pure type(gabbro_host_operator) function dense_operator(a)
    type(gabbro_matrix_view), intent(in) :: a
    dense_operator = gabbro_host_operator(rows=a%rows, cols=a%cols, dense=a)
  end function

  ! It is square unless `cols` is given.
  function csr_operator(c, row_offsets, col_indices, values, cols) result(a)
    type(call_state), intent(inout) :: c
    type(gabbro_matrix_view), intent(in) :: row_offsets, col_indices, values
    integer(c_int64_t), intent(in), optional :: cols
    type(gabbro_host_operator) :: a

    call c%require(row_offsets%rows > 0, 'row_offsets is empty, but needs one element more than there are rows')
    a = gabbro_host_operator(rows=row_offsets%rows - 1, cols=row_offsets%rows - 1, row_offsets=vector_of(row_offsets), &
                             col_indices=vector_of(col_indices), values=vector_of(values), index_base=1)
    if (present(cols)) a%cols = cols
  end function

  subroutine set_up(c, solver, a, options, queue)
    type(call_state), intent(inout) :: c
    type(gabbro_solver), intent(inout) :: solver
    type(gabbro_host_operator), intent(in) :: a
    type(gabbro_solver_options), intent(in), optional :: options
    type(gabbro_queue), intent(in), optional :: queue
    type(c_ptr) :: made

    made = c_null_ptr
    call gabbro_free(solver) ! First, so that the device need not hold both.
    call c%use_queue(max(a%dense%type, a%values%type), queue)
    if (c%ok()) call c%check(gabbro_host_solver_create(c%queue, a, options, solver=made))
    call c%keep(solver, made, c_funloc(gabbro_solver_release))
  end subroutine

  subroutine solve_with(c, solver, b, x, x_is_guess, op, report)
    type(call_state), intent(inout) :: c
    type(gabbro_solver), intent(in) :: solver
    type(gabbro_matrix_view), intent(in) :: b, x
    logical, intent(in), optional :: x_is_guess
    integer(c_int32_t), intent(in), optional :: op
    type(gabbro_solve_report), intent(out), optional :: report
    type(gabbro_solve_options) :: options
    type(gabbro_report) :: told
    type(c_ptr) :: handle

    handle = c%handle_of(solver, 'solver', 'gabbro_setup')
    if (present(op)) options%op = op
    if (present(x_is_guess)) then
      if (x_is_guess) options%guess = vector_of(x)
    end if
    if (b%cols == 1 .and. x%cols == 1) then
      if (c%ok()) call c%check(gabbro_solver_solve(handle, vector_of(b), vector_of(x), options, told))
    else
      if (c%ok()) call c%check(gabbro_solver_solve_many(handle, b, x, options, told))
    end if
    if (present(report)) call copy_report(c, told, report)
    if (c%ok() .and. told%outcome /= GABBRO_CONVERGED) call c%fail(GABBRO_NOT_SOLVED, gabbro_string(told%message))
  end subroutine

  subroutine copy_report(c, told, report)
    type(call_state), intent(in) :: c
    type(gabbro_report), intent(in) :: told
    type(gabbro_solve_report), intent(out) :: report
    real(c_double), pointer :: history(:)

    allocate (report%history(0))
    if (.not. c%ok()) then
      report%message = c%message
      return
    end if
    report%outcome = told%outcome
    report%method = told%method
    report%precond = told%precond
    report%mixed = told%mixed
    report%iterations = told%iterations
    report%row = told%row + 1
    report%column = told%column + 1
    report%rank = told%rank
    report%residual = told%residual
    report%normal_residual = told%normal_residual
    report%backward_error = told%backward_error
    report%condition = told%condition
    report%setup_seconds = told%setup_seconds
    report%solve_seconds = told%solve_seconds
    report%singular = told%singular /= 0
    report%message = gabbro_string(told%message)
    if (.not. c_associated(told%history)) return
    call c_f_pointer(told%history, history, [told%iterations + 1])
    report%history = history
  end subroutine

  subroutine solve_once(c, a, b, x, options, x_is_guess, report, queue)
    type(call_state), intent(inout) :: c
    type(gabbro_host_operator), intent(in) :: a
    type(gabbro_matrix_view), intent(in) :: b, x
    type(gabbro_solver_options), intent(in), optional :: options
    logical, intent(in), optional :: x_is_guess
    type(gabbro_solve_report), intent(out), optional :: report
    type(gabbro_queue), intent(in), optional :: queue
    type(gabbro_solver) :: solver

    call set_up(c, solver, a, options, queue)
    call solve_with(c, solver, b, x, x_is_guess, report=report)
    call gabbro_free(solver)
  end subroutine

  ! The factors of a singular matrix are kept, for its determinant.
  subroutine factor(c, factors, factor_kind, a, triangle, queue)
    type(call_state), intent(inout) :: c
    type(gabbro_factorization), intent(inout) :: factors
    integer(c_int32_t), intent(in) :: factor_kind
    type(gabbro_matrix_view), intent(in) :: a
    integer(c_int32_t), intent(in), optional :: triangle
    type(gabbro_queue), intent(in), optional :: queue
    type(gabbro_factor_options) :: options
    type(gabbro_factorization_info) :: info
    type(c_ptr) :: made

    made = c_null_ptr
    if (present(triangle)) options%triangle = triangle
    call gabbro_free(factors)
    call c%use_queue(a%type, queue)
    if (c%ok()) call c%check(gabbro_factorization_create(c%queue, factor_kind, a, options, made))
    call c%keep(factors, made, c_funloc(gabbro_factorization_release))
    if (c%ok()) call c%check(gabbro_factorization_describe(made, info))
    if (c%ok() .and. info%outcome /= GABBRO_CONVERGED) call c%fail(GABBRO_NOT_SOLVED, gabbro_string(info%message))
  end subroutine

  type(c_ptr) function factors_of(c, factors)
    type(call_state), intent(inout) :: c
    type(gabbro_factorization), intent(in) :: factors
    factors_of = c%handle_of(factors, 'factorization', 'gabbro_lu or gabbro_cholesky')
  end function

  subroutine solve_factored(factors, b, x, op, stat, errmsg)
    type(gabbro_factorization), intent(in) :: factors
    type(gabbro_matrix_view), intent(in) :: b, x
    integer(c_int32_t), intent(in), optional :: op
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(c_ptr) :: handle
    integer(c_int32_t) :: chosen

    chosen = GABBRO_OP_NONE
    if (present(op)) chosen = op
    call begin(c, 'gabbro_solve')
    handle = factors_of(c, factors)
    if (c%ok()) call c%check(gabbro_factorization_solve(handle, chosen, b, x))
    call c%finish(stat, errmsg)
  end subroutine

  subroutine gabbro_rcond(factors, rcond, stat, errmsg)
    type(gabbro_factorization), intent(in) :: factors
    real(c_double), intent(out) :: rcond
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(c_ptr) :: handle

    rcond = 0
    call begin(c, 'gabbro_rcond')
    handle = factors_of(c, factors)
    if (c%ok()) call c%check(gabbro_factorization_rcond(handle, rcond))
    call c%finish(stat, errmsg)
  end subroutine
end module
