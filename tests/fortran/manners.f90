! What does not depend on the precision: sections, failures, the objects' lives, and the module gabbro_c.
module manners
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_c_binding
  use checks
  use gabbro
  implicit none
  private
  public :: run

  real(c_double), parameter :: a(2, 2) = reshape([2, 0, 1, 4], [2, 2]), b(2) = [4, 8], truth(2) = [1, 2]
  real(c_double), parameter :: singular(2, 2) = reshape([1, 1, 2, 2], [2, 2])

contains

  logical function is_truth(x)
    real(c_double), intent(in) :: x(:)
    is_truth = all(abs(x - truth) < 1d-12)
  end function

  subroutine run(queue)
    type(gabbro_queue), intent(in) :: queue
    context = 'manners'
    call sections(queue)
    call misuse(queue)
    call numerical_failures(queue)
    call traps()
    call empty_arrays(queue)
    call lives()
    call reordered_structs()
    call c_layer(queue)
  end subroutine

  subroutine sections(queue)
    type(gabbro_queue), intent(in) :: queue
    type :: point
      real(c_double) :: x
      integer(c_int8_t) :: mark
    end type
    real(c_double), target :: big(-1:3, 4), x(3, 2), turned(2, 2), vectors(4, 2), values(4)
    real(c_double), pointer :: window(:, :)
    real(c_double), pointer :: xs(:)
    type(point), target :: points(2), grid(2, 2)

    big = -7
    big(3:-1:-4, 1:3:2) = a
    x = -7
    call gabbro_solve(big(3:-1:-4, 1:3:2), b, x(2, :), queue=queue)
    call expect(is_truth(x(2, :)) .and. all(x(1:3:2, :) == -7), 'strided sections')
    window => big(3:-1:-4, 1:3:2)
    call gabbro_solve(window, b, x(3:2:-1, 1), queue=queue)
    call expect(is_truth(x(3:2:-1, 1)), 'a pointer, and a reversed result')
    turned = transpose(a)
    call gabbro_solve(transpose(turned), b, x(:2, 2), queue=queue)
    call expect(is_truth(x(:2, 2)), 'a transposed argument')
    points = point(0, 5)
    call gabbro_solve(a, b, points%x, queue=queue)
    call expect(is_truth(points%x) .and. all(points%mark == 5), 'a component of an array')
    points = point(0, 5)
    xs => points%x
    call gabbro_solve(a, b, xs, queue=queue)
    call expect(is_truth(points%x) .and. all(points%mark == 5), 'a pointer to components')
    grid = point(0, 5)
    window => grid%x
    call pass_on(xs, window)
    call expect(abs(grid(2, 1)%x) > 0.99 .and. all(grid%mark == 5), 'an optional result in components')

    vectors = -7
    call pass_on(values(::2), vectors(::2, :))
    call expect(is_truth(values(::2)) .and. all(vectors(2::2, :) == -7) .and. abs(vectors(3, 1)) > 0.99, 'passing on')
    call pass_on(values(2::2))
    call expect(is_truth(values(2::2)), 'passing on an absent argument')
  contains
    subroutine pass_on(w, v)
      real(c_double), intent(out) :: w(:)
      real(c_double), intent(out), optional :: v(:, :)
      call gabbro_eigh(reshape([2d0, 0d0, 0d0, 1d0], [2, 2]), w, v, queue=queue)
    end subroutine
  end subroutine

  subroutine misuse(queue)
    type(gabbro_queue), intent(in) :: queue
    type(gabbro_queue) :: other
    type(gabbro_solver) :: solver
    type(gabbro_solve_report) :: report
    real(c_double) :: x(2), three(3), stack(2, 2, 3), sides(2, 3)
    real(c_double), allocatable :: vector(:)
    real(c_float) :: narrow(2)
    integer :: info(2), none(0)

    errmsg = 'untouched'
    call gabbro_solve(a, b, x, queue=queue, stat=stat, errmsg=errmsg)
    call expect(stat == 0 .and. errmsg == 'untouched', 'success leaves errmsg alone')
    call gabbro_solve(a, b, three, report=report, queue=queue, stat=stat, errmsg=errmsg)
    call expect(report%outcome /= GABBRO_CONVERGED .and. report%message == errmsg, 'the report of misuse')
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'gabbro_solve: x has 3')
    call gabbro_solve([0, 1, 2], [0, 1], b, b, x, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'row_offsets')
    call gabbro_solve(none, none, b, b, x, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'row_offsets is empty')
    call gabbro_eigh(a, three, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'values has the shape (3), but must have (2)')
    call gabbro_eigh(a, x, first=2, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'values 2 to 3 are asked for, but a has 1 to 2')
    stack = 1
    call gabbro_batched_solve(stack, a, sides, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'b has the shape (2, 2), but must have (2, 3)')
    call gabbro_batched_eigh(stack, sides, info=info, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'info has the shape (2)')
    call expect(all(info == -1), 'the info of a call that failed')

    call gabbro_setup(solver, a, queue=queue)
    call gabbro_solve(solver, real(b, c_float), narrow, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'float')
    call gabbro_setup(solver, a, gabbro_solver_options(method=-3), queue, stat, errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'gabbro_setup: ')
    call gabbro_solve(solver, b, x, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'the solver is empty')

    call gabbro_open(other, 'abacus', stat=stat, errmsg=errmsg)
    call expect(stat /= 0 .and. index(errmsg, 'abacus') > 0, 'an unknown device')
    call gabbro_solve(a, b, x, queue=other, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'the queue is empty')
    call gabbro_read('missing.mtx', vector, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_BAD_INPUT, 'missing.mtx')
    call gabbro_read('poisson7:2', vector, stat=stat, errmsg=errmsg)
    call expect(stat /= 0 .and. .not. allocated(vector), 'a matrix is no vector')
    call gabbro_write('missing/x.mtx', b, stat, errmsg)
    call expect_failure(GABBRO_CANNOT_WRITE, 'missing/x.mtx')
  end subroutine

  subroutine numerical_failures(queue)
    type(gabbro_queue), intent(in) :: queue
    type(gabbro_factorization) :: factors
    type(gabbro_solve_report) :: report
    real(c_double) :: x(2), poisoned(2, 2), sign, logarithm

    call gabbro_solve(singular, b, x, report=report, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_NOT_SOLVED, 'singular')
    call expect(report%outcome == GABBRO_SINGULAR .and. report%singular .and. report%column == 1, 'a singular report')
    call gabbro_solve(reshape([1d0, 0d0, 0d0, -1d0], [2, 2]), b, x, &
                      gabbro_solver_options(method=GABBRO_METHOD_CHOLESKY), report=report, queue=queue, stat=stat)
    call expect(report%outcome == GABBRO_NOT_POSITIVE_DEFINITE .and. report%row == 2, 'a row that counts from 1')

    call gabbro_lu(factors, singular, queue, stat, errmsg)
    call expect_failure(GABBRO_NOT_SOLVED, 'gabbro_lu: ')
    call gabbro_solve(factors, b, x, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_NOT_SOLVED, 'singular')
    call gabbro_log_determinant(factors, sign, logarithm)
    call expect(sign == 0, 'a singular determinant')

    poisoned = a
    poisoned(1, 1) = ieee_value(1d0, ieee_quiet_nan)
    call gabbro_svd(poisoned, x, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_NOT_SOLVED, 'NaN')
    call gabbro_lstsq(poisoned, b, x, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_NOT_SOLVED, 'NaN')
    call gabbro_eigh(a, x, b=-a, queue=queue, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_NOT_SOLVED, 'b is not positive definite, as its row 1 shows')
  end subroutine

  subroutine traps()
    real(c_double) :: x(2), stack(1, 1, 2), sides(1, 2), answers(1, 2)
    logical :: raised(3), halting(3)

    if (.not. ieee_support_halting(ieee_invalid)) then
      print '(a)', 'Skipped the traps: this machine has none'
      return
    end if
    stack = reshape([0d0, tiny(1d0)], shape(stack))
    sides = huge(1d0)
    call ieee_set_flag(ieee_usual, .false.)
    call ieee_set_halting_mode(ieee_usual, .true.)
    call gabbro_solve(singular, b, x, stat=stat)
    call gabbro_batched_solve(stack, sides, answers, stat=stat, errmsg=errmsg)
    call ieee_get_flag(ieee_usual, raised)
    call ieee_get_halting_mode(ieee_usual, halting)
    call ieee_set_halting_mode(ieee_usual, .false.)
    call expect_failure(GABBRO_NOT_SOLVED, '2 of 2 problems failed')
    call expect(all(halting) .and. .not. any(raised), 'the floating-point environment')
  end subroutine

  subroutine empty_arrays(queue)
    type(gabbro_queue), intent(in) :: queue
    real(c_double) :: matrix(0, 0), side(0), x(0), stack(2, 2, 0), sides(2, 0), answers(2, 0)
    integer :: each(3)
    call gabbro_solve(matrix, side, x, queue=queue, stat=each(1))
    call gabbro_eigh(matrix, x, queue=queue, stat=each(2))
    call gabbro_batched_solve(stack, sides, answers, queue=queue, stat=each(3))
    call expect(all(each == 0), 'empty problems')
  end subroutine

  integer(c_int64_t) function used_bytes(queue)
    use gabbro_c, only: gabbro_pool_describe, gabbro_pool_usage
    type(gabbro_queue), intent(in) :: queue
    type(gabbro_pool_usage) :: usage
    call expect(gabbro_pool_describe(gabbro_c_handle(queue), usage) == GABBRO_OK, 'the pool')
    used_bytes = usage%used_bytes
  end function

  subroutine reordered_structs()
    type :: level
      real(c_double) :: scale
      type(gabbro_factorization) :: factors
    end type
    type(level) :: levels(3)
    real(c_double) :: x(2)
    integer :: i

    do i = 1, 3
      levels(i)%scale = i
      call gabbro_lu(levels(i)%factors, i*a)
    end do
    levels = levels(3:1:-1)
    do i = 1, 3
      ! A compiler that finalizes what is overwritten leaves the objects empty.
      call gabbro_solve(levels(i)%factors, b, x, stat=stat)
      call expect(stat == GABBRO_INVALID_ARGUMENT .or. is_truth(levels(i)%scale*x), 'factors move with their struct')
    end do
    call gabbro_free(levels%factors)
  end subroutine

  subroutine lives()
    type(gabbro_queue) :: queue
    type(gabbro_factorization) :: first, copies(2)
    type(gabbro_factorization), allocatable :: clone
    real(c_double) :: x(2)
    integer(c_int64_t) :: idle

    call gabbro_open(queue)
    call use_and_forget()
    idle = used_bytes(queue)
    call gabbro_lu(first, a, queue)
    call expect(used_bytes(queue) > idle, 'factors take memory')
    call gabbro_lu(first, a, queue)
    copies(1) = first
    copies(2) = first
    copies(1) = copies(1)
    call gabbro_free(first)
    call gabbro_free(first)
    call gabbro_solve(copies(1), b, x)
    call expect(is_truth(x), 'an assigned copy outlives its source')

    allocate (clone, source=copies(2))
    call gabbro_free(copies)
    call gabbro_solve(clone, b, x, stat=stat, errmsg=errmsg)
    call expect_failure(GABBRO_INVALID_ARGUMENT, 'the factorization is empty')
    deallocate (clone)
    call use_and_forget()
    call expect(used_bytes(queue) == idle, 'nothing is left')

    call gabbro_lu(first, a, queue)
    call gabbro_free(queue)
    call gabbro_solve(first, b, x)
    call expect(is_truth(x), 'factors outlive their queue')
  contains
    subroutine use_and_forget()
      type :: holder
        type(gabbro_solver) :: solver
      end type
      type(gabbro_factorization) :: one, several(2)
      type(holder) :: held, copy
      call gabbro_lu(one, a, queue)
      call gabbro_lu(several(2), a, queue)
      call gabbro_setup(held%solver, a, queue=queue)
      copy = held
      call gabbro_free(held%solver)
      call gabbro_solve(copy%solver, b, x)
      call gabbro_lstsq(a, b, x, queue=queue)
    end subroutine
  end subroutine

  ! Structs by value and as results, an array of structs, strings, and an absent pointer.
  subroutine c_layer(queue)
    use gabbro_c
    type(gabbro_queue), intent(in) :: queue
    real(c_double), target :: x(2), norm
    type(c_ptr) :: q, buffer
    type(gabbro_vector_view) :: host, device
    type(gabbro_scalar_view) :: result
    type(gabbro_term) :: terms(3)

    x = [1.5, 2.0]
    q = gabbro_c_handle(queue)
    host = gabbro_vector_view(GABBRO_DOUBLE, size=2, stride=1)
    host%data%handle = c_loc(x)
    result%type = GABBRO_DOUBLE
    result%data%handle = c_loc(norm)
    call expect(gabbro_buffer_create(q, GABBRO_DOUBLE, 2_c_int64_t, buffer) == GABBRO_OK, 'a buffer')
    device = gabbro_vector_view(GABBRO_DOUBLE, gabbro_buffer_address(buffer), 2, 1)
    call expect(gabbro_copy_vector(q, host, device) == GABBRO_OK, 'a copy')
    terms(:2) = gabbro_term(kind=GABBRO_TERM_VECTOR, vector=device)
    terms(3) = gabbro_term(kind=GABBRO_TERM_ADD)
    call expect(gabbro_evaluate(q, terms, 3_c_int64_t, device) == GABBRO_OK, 'an expression')
    call expect(gabbro_nrm2(q, device, result) == GABBRO_OK, 'a norm')
    call expect(abs(norm - 5) < 1d-14, 'its value')
    call gabbro_buffer_release(buffer)

    call expect(gabbro_string(gabbro_method_name(GABBRO_METHOD_CG)) == 'cg', 'a string')
    call expect(len(gabbro_string(gabbro_method_name(-1))) == 0, 'a null string')
    call expect(gabbro_queue_create(queue=q) == GABBRO_OK, 'absent pointers')
    call gabbro_queue_release(q)
  end subroutine
end module
