  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_fortran_env, only: int64
  use checks
  use gabbro
  implicit none
  private
  public :: run

  integer, parameter :: wp = kind(ONE), n = 5
  real(wp), parameter :: tolerance = 2000 * epsilon(ONE)

  interface is_near
    module procedure vector_is_near, matrix_is_near
  end interface

contains

  logical function vector_is_near(x, y)
    SCALAR, intent(in) :: x(:), y(:)
    vector_is_near = all(abs(x - y) <= tolerance * maxval(abs(y)))
  end function

  logical function matrix_is_near(x, y)
    SCALAR, intent(in) :: x(:, :), y(:, :)
    matrix_is_near = all(abs(x - y) <= tolerance * maxval(abs(y)))
  end function

  function adjoint(x)
    SCALAR, intent(in) :: x(:, :)
    SCALAR :: adjoint(size(x, 2), size(x, 1))
    adjoint = transpose(CONJUGATE)
  end function

  ! Well conditioned, and without symmetry. A real type drops the imaginary parts.
  function sample(rows, cols) result(a)
    integer, intent(in) :: rows, cols
    SCALAR :: a(rows, cols)
    integer :: i, j
    do j = 1, cols
      do i = 1, rows
        a(i, j) = cmplx(sin(real(i * i + 3 * j * i)) + merge(6, 0, i == j), cos(real(2 * i + j * j)), wp)
      end do
    end do
  end function

  function definite() result(h)
    SCALAR :: h(n, n), a(n, n)
    a = sample(n, n)
    h = matmul(adjoint(a), a)
  end function

  subroutine run(name, queue)
    character(len=*), intent(in) :: name
    type(gabbro_queue), intent(in) :: queue
    context = name
    call dense_solves(queue)
    call sparse_solves(queue)
    call factorizations(queue)
    call spectra(queue)
    call batches(queue)
    call files()
  end subroutine

  subroutine dense_solves(queue)
    type(gabbro_queue), intent(in) :: queue
    SCALAR :: a(n, n), tall(n + 2, n), truth(n, 2), b(n, 2), x(n, 2), long(n + 2, 2)
    type(gabbro_solver) :: solver
    type(gabbro_solve_report) :: report
    integer :: rank

    a = sample(n, n)
    truth = sample(n, 2)
    b = matmul(a, truth)
    call gabbro_solve(a, b, x, queue=queue)
    call expect(is_near(x, truth), 'a dense solve')
    call gabbro_solve(a, b(:, 2), x(:, 1), gabbro_solver_options(method=GABBRO_METHOD_QR), report=report)
    call expect(is_near(x(:, 1), truth(:, 2)), 'a dense solve of one column, with no queue')
    call expect(report%outcome == GABBRO_CONVERGED .and. report%method == GABBRO_METHOD_QR, 'its report')

    call gabbro_setup(solver, adjoint(a), queue=queue)
    call gabbro_solve(solver, b, x, op=GABBRO_OP_ADJOINT)
    call expect(is_near(x, truth), 'an adjoint solve, with a matrix that is gone')

    tall = sample(n + 2, n)
    long = matmul(tall, truth)
    call gabbro_lstsq(tall, long, x, rank, queue=queue)
    call expect(is_near(x, truth) .and. rank == n, 'least squares')
    tall(:, n) = tall(:, n) / 1000
    call gabbro_lstsq(tall, long(:, 1), x(:, 1), rank, 0.01d0, queue)
    call expect(rank == n - 1, 'a threshold for the rank')
  end subroutine

  subroutine sparse_solves(queue)
    type(gabbro_queue), intent(in) :: queue
    integer, parameter :: offsets(*) = [1, 3, 5, 7], cols(*) = [3, 1, 1, 2, 2, 3]
    SCALAR :: a(3, 3), values(6), truth(3, 2), b(3, 2), x(3, 2)
    type(gabbro_solver) :: solver
    type(gabbro_solve_report) :: report

    a = sample(3, 3) * reshape([1, 1, 0, 0, 1, 1, 1, 0, 1], [3, 3])
    values = [a(1, 3), a(1, 1), a(2, 1), a(2, 2), a(3, 2), a(3, 3)]
    truth = sample(3, 2)
    b = matmul(a, truth)
    call gabbro_solve(offsets, cols, values, b, x, queue=queue)
    call expect(is_near(x, truth), 'a CSR solve')
    call gabbro_solve(int(offsets, int64), int(cols, int64), values, b(:, 2), x(:, 1), queue=queue)
    call expect(is_near(x(:, 1), truth(:, 2)), 'a CSR solve with wide indices')

    call gabbro_setup(solver, offsets, cols, values, options=gabbro_solver_options(method=GABBRO_METHOD_GMRES), &
                      queue=queue)
    call gabbro_update(solver, 2 * values)
    call gabbro_solve(solver, b(:, 1), x(:, 1), report=report)
    call expect(is_near(2 * x(:, 1), truth(:, 1)), 'a solve after an update')
    call expect(report%iterations > 0 .and. size(report%history) == report%iterations + 1, 'its history')
    call gabbro_solve(solver, b(:, 1), x(:, 1), x_is_guess=.true., report=report)
    call expect(report%iterations == 0, 'a guess that is the answer')

    call gabbro_setup(solver, offsets(:3), cols(:4), values(:4), cols=3, queue=queue)
    call gabbro_solve(solver, b(:2, 1), x(:, 1))
    call expect(is_near(matmul(a(:2, :), x(:, 1)), b(:2, 1)), 'a wide CSR matrix')
  end subroutine

  subroutine factorizations(queue)
    type(gabbro_queue), intent(in) :: queue
    SCALAR :: a(n, n), inverse(n, n), truth(n, 2), b(n, 2), x(n, 2), sign
    real(wp) :: logarithm
    double precision :: rcond
    type(gabbro_factorization) :: factors

    a = sample(n, n)
    truth = sample(n, 2)
    b = matmul(transpose(a), truth)
    call gabbro_lu(factors, a, queue)
    call gabbro_solve(factors, b, x, GABBRO_OP_TRANSPOSE)
    call expect(is_near(x, truth), 'a transposed solve by LU')
    call gabbro_inverse(factors, inverse)
    call expect(is_near(matmul(inverse, matmul(a, truth)), truth), 'the inverse')
    call gabbro_rcond(factors, rcond)
    rcond = rcond * maxval(sum(abs(a), 1)) * maxval(sum(abs(inverse), 1))
    call expect(rcond > 0.99 .and. rcond < 3, 'the condition')

    call gabbro_lu(factors, a(:2, :2), queue)
    call gabbro_log_determinant(factors, sign, logarithm)
    call expect(is_near([sign * exp(logarithm)], [a(1, 1) * a(2, 2) - a(1, 2) * a(2, 1)]), 'the determinant')

    a = definite()
    b = matmul(a, truth)
    a(n, 1) = 99
    call gabbro_cholesky(factors, a, GABBRO_UPPER, queue)
    call gabbro_solve(factors, b(:, 1), x(:, 1))
    call expect(is_near(x(:, 1), truth(:, 1)), 'a solve by the upper triangle')
  end subroutine

  subroutine spectra(queue)
    type(gabbro_queue), intent(in) :: queue
    SCALAR :: a(n, n), h(n, n), v(n, n), tall(n + 2, n), u(n + 2, n)
    real(wp) :: values(n), some(2)
    complex(wp) :: lambda(n), right(n, n), left(n, n)

    h = definite()
    a = h
    a(n, 1) = 99
    call gabbro_eigh(a, values, v, triangle=GABBRO_UPPER, queue=queue)
    call expect(is_near(matmul(v * spread(values, 1, n), adjoint(v)), h), 'eigh')
    call gabbro_eigh(h, some, first=2, queue=queue)
    call expect(all(abs(some - values(2:3)) < tolerance * values(n)), 'some eigenvalues')
    a = sample(n, n)
    a = a + adjoint(a)
    call gabbro_eigh(a, values, v, h, queue=queue)
    call expect(is_near(matmul(h, v * spread(values, 1, n)), matmul(a, v)) .and. values(1) > 0, 'generalized eigh')

    a = sample(n, n)
    call gabbro_eig(a, lambda, right, left, queue)
    call expect(all(abs(matmul(a, right) - right * spread(lambda, 1, n)) < 10 * tolerance), 'right eigenvectors')
    call expect(all(abs(matmul(adjoint(a), left) - left * spread(conjg(lambda), 1, n)) < 10 * tolerance), 'left ones')
    call expect(all(abs(sum(abs(right)**2 + abs(left)**2, 1) - 2) < tolerance), 'their lengths')

    tall = sample(n + 2, n)
    call gabbro_svd(tall, values, u, v, queue)
    call expect(is_near(matmul(u * spread(values, 1, n + 2), adjoint(v)), tall), 'svd')
    v = 0
    call gabbro_svd(tall, values, v=v, queue=queue)
    call expect(all(abs(sqrt(sum(abs(matmul(tall, v))**2, 1)) - values) < tolerance * values(1)), 'svd without u')
  end subroutine

  subroutine batches(queue)
    type(gabbro_queue), intent(in) :: queue
    integer, parameter :: count = 4
    SCALAR :: a(n, n, count), b(n, 2, count), x(n, 2, count), v(n, n, count), small(2, 2, count)
    real(wp) :: values(n, count), two(2, count)
    integer :: info(count), k

    do k = 1, count
      a(:, :, k) = k * sample(n, n)
      b(:, :, k) = matmul(a(:, :, k), sample(n, 2))
    end do
    call gabbro_batched_solve(a, b, x, queue=queue)
    call expect(all([(is_near(x(:, :, k), sample(n, 2)), k=1, count)]), 'a batch of solves')

    a(:, 3, 2) = 0
    b(1, 1, 3) = ieee_value(ONE, ieee_quiet_nan)
    call gabbro_batched_solve(a, b(:, 1, :), x(:, 2, :), info, queue, stat, errmsg)
    call expect_failure(GABBRO_NOT_SOLVED, '2 of 4 problems failed; the first is number 2, with info 3')
    call expect(all(info == [0, 3, n + 1, 0]) .and. all(ieee_is_nan(real(x(:, 2, 2:3)))), 'the failures of a batch')
    call expect(is_near(x(:, 2, 4), x(:, 1, 4)), 'their neighbour')

    call gabbro_batched_svd(a(:, :2, :), two, v(:, :2, :), small, info, queue)
    x = v(:, :2, :)
    call expect(all([(is_near(matmul(x(:, :, k) * spread(two(:, k), 1, n), adjoint(small(:, :, k))), a(:, :2, k)), &
                      k=1, count)]) .and. all(info == 0), 'a batch of svd')

    do k = 1, count
      a(:, :, k) = k * definite()
    end do
    a(n, 1, :) = 99
    call gabbro_batched_eigh(a, values, v, GABBRO_UPPER, queue=queue)
    call expect(all([(is_near(matmul(v(:, :, k) * spread(values(:, k), 1, n), adjoint(v(:, :, k))), k * definite()), &
                      k=1, count)]), 'a batch of eigh')
  end subroutine

  subroutine files()
    character(len=40), parameter :: path = 'scratch.mtx'
    SCALAR :: a(3, 2)
    SCALAR, allocatable :: matrix(:, :), values(:)
    integer, allocatable :: offsets(:), cols(:)
    integer(int64), allocatable :: wide_offsets(:), wide_cols(:)
    integer :: width

    a = sample(3, 2)
    call gabbro_write(path, a(2, :))
    call gabbro_read(path, values)
    call expect(size(values) == 2 .and. all(values == a(2, :)), 'a vector in a file')
    call gabbro_write(path, a)
    call gabbro_read(path, matrix)
    call expect(all(shape(matrix) == [3, 2]) .and. all(matrix == a), 'a matrix in a file')

    call gabbro_write(path, [1, 3, 4], [4, 2, 1], a(:, 1), cols=5)
    call gabbro_read(path, offsets, cols, values, width)
    call expect(all(offsets == [1, 3, 4]) .and. all(cols == [2, 4, 1]) .and. width == 5, 'CSR in a file')
    call expect(all(values == a([2, 1, 3], 1)), 'its values')
    call gabbro_read(path, wide_offsets, wide_cols, values)
    call expect(all(wide_offsets == offsets) .and. all(wide_cols == cols), 'wide indices from a file')
  end subroutine

#undef SCALAR
#undef ONE
#undef CONJUGATE
