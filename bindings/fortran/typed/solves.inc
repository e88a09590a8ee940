  subroutine solve_vector(a, b, x, options, x_is_guess, report, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :), b(:)
    SCALAR, intent(inout), contiguous, target :: x(:)
    type(gabbro_solver_options), intent(in), optional :: options
    logical, intent(in), optional :: x_is_guess
    type(gabbro_solve_report), intent(out), optional :: report
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c

    call begin(c, 'gabbro_solve')
    call solve_once(c, dense_operator(view_of(a)), view_of(b), view_of(x), options, x_is_guess, report, queue)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine solve_matrix(a, b, x, options, report, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :), b(:, :)
    SCALAR, intent(out), contiguous, target :: x(:, :)
    type(gabbro_solver_options), intent(in), optional :: options
    type(gabbro_solve_report), intent(out), optional :: report
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c

    call begin(c, 'gabbro_solve')
    call solve_once(c, dense_operator(view_of(a)), view_of(b), view_of(x), options, report=report, queue=queue)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine setup_dense(solver, a, options, queue, stat, errmsg)
    type(gabbro_solver), intent(inout) :: solver
    SCALAR, intent(in), contiguous, target :: a(:, :)
    type(gabbro_solver_options), intent(in), optional :: options
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c

    call begin(c, 'gabbro_setup')
    call set_up(c, solver, dense_operator(view_of(a)), options, queue)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine update_values(solver, values, stat, errmsg)
    type(gabbro_solver), intent(in) :: solver
    SCALAR, intent(in), contiguous, target :: values(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(c_ptr) :: handle

    call begin(c, 'gabbro_update')
    handle = c%handle_of(solver, 'solver', 'gabbro_setup')
    if (c%ok()) call c%check(gabbro_host_solver_update(handle, vector_of(view_of(values))))
    call c%finish(stat, errmsg)
  end subroutine

  subroutine solver_vector(solver, b, x, x_is_guess, op, report, stat, errmsg)
    type(gabbro_solver), intent(in) :: solver
    SCALAR, intent(in), contiguous, target :: b(:)
    SCALAR, intent(inout), contiguous, target :: x(:)
    logical, intent(in), optional :: x_is_guess
    integer(c_int32_t), intent(in), optional :: op
    type(gabbro_solve_report), intent(out), optional :: report
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c

    call begin(c, 'gabbro_solve')
    call solve_with(c, solver, view_of(b), view_of(x), x_is_guess, op, report)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine solver_matrix(solver, b, x, op, report, stat, errmsg)
    type(gabbro_solver), intent(in) :: solver
    SCALAR, intent(in), contiguous, target :: b(:, :)
    SCALAR, intent(out), contiguous, target :: x(:, :)
    integer(c_int32_t), intent(in), optional :: op
    type(gabbro_solve_report), intent(out), optional :: report
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c

    call begin(c, 'gabbro_solve')
    call solve_with(c, solver, view_of(b), view_of(x), op=op, report=report)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine factor_lu(factors, a, queue, stat, errmsg)
    type(gabbro_factorization), intent(inout) :: factors
    SCALAR, intent(in), contiguous, target :: a(:, :)
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c

    call begin(c, 'gabbro_lu')
    call factor(c, factors, GABBRO_FACTOR_LU, view_of(a), queue=queue)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine factor_cholesky(factors, a, triangle, queue, stat, errmsg)
    type(gabbro_factorization), intent(inout) :: factors
    SCALAR, intent(in), contiguous, target :: a(:, :)
    integer(c_int32_t), intent(in), optional :: triangle
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c

    call begin(c, 'gabbro_cholesky')
    call factor(c, factors, GABBRO_FACTOR_CHOLESKY, view_of(a), triangle, queue)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine factors_vector(factors, b, x, op, stat, errmsg)
    type(gabbro_factorization), intent(in) :: factors
    SCALAR, intent(in), contiguous, target :: b(:)
    SCALAR, intent(out), contiguous, target :: x(:)
    integer(c_int32_t), intent(in), optional :: op
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call solve_factored(factors, view_of(b), view_of(x), op, stat, errmsg)
  end subroutine

  subroutine factors_matrix(factors, b, x, op, stat, errmsg)
    type(gabbro_factorization), intent(in) :: factors
    SCALAR, intent(in), contiguous, target :: b(:, :)
    SCALAR, intent(out), contiguous, target :: x(:, :)
    integer(c_int32_t), intent(in), optional :: op
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call solve_factored(factors, view_of(b), view_of(x), op, stat, errmsg)
  end subroutine

  subroutine invert(factors, inverse, stat, errmsg)
    type(gabbro_factorization), intent(in) :: factors
    SCALAR, intent(out), contiguous, target :: inverse(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(c_ptr) :: handle

    call begin(c, 'gabbro_inverse')
    handle = factors_of(c, factors)
    if (c%ok()) call c%check(gabbro_factorization_inverse(handle, view_of(inverse)))
    call c%finish(stat, errmsg)
  end subroutine

  subroutine log_determinant(factors, sign, logarithm, stat, errmsg)
    type(gabbro_factorization), intent(in) :: factors
    SCALAR, intent(out), target :: sign
    real(WP), intent(out), target :: logarithm
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    integer(c_int32_t), parameter :: real_tag = merge(GABBRO_FLOAT, GABBRO_DOUBLE, WP == c_float)
    type(gabbro_scalar_view) :: sign_view, logarithm_view
    type(c_ptr) :: handle

    sign_view%type = TAG
    sign_view%data%handle = c_loc(sign)
    logarithm_view%type = real_tag
    logarithm_view%data%handle = c_loc(logarithm)
    call begin(c, 'gabbro_log_determinant')
    handle = factors_of(c, factors)
    if (c%ok()) call c%check(gabbro_factorization_log_determinant(handle, sign_view, logarithm_view))
    call c%finish(stat, errmsg)
  end subroutine
