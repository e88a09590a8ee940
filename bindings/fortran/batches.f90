! Batches, for any scalar type. Each operand comes as a matrix with a column for each problem.
module gabbro_batches
  use gabbro_c
  use gabbro_calls
  use gabbro_handles
  use gabbro_views
  implicit none
  private
  public :: batch_call, start_batch, solve_batch, eigh_batch, svd_batch, finish_batch, solve_cause, spectral_cause

  character(len=*), parameter :: solve_cause = 'a is singular, or x is not finite'
  character(len=*), parameter :: spectral_cause = 'a or a value is not finite (1), or the iteration gave up (2)'

  type :: batch_call
    type(gabbro_batch_view) :: a
    type(gabbro_vector_view) :: device_codes
    integer(c_int32_t), allocatable :: codes(:)
  end type

contains

  pure type(gabbro_batch_view) function batch_of(view, rows, cols)
    type(gabbro_matrix_view), intent(in) :: view
    integer(c_int64_t), intent(in) :: rows, cols
    batch_of = gabbro_batch_view(view%type, view%data, view%cols, rows, cols, 1, max(rows, 1_c_int64_t), view%rows)
  end function

  ! A result on the device. If it is not wanted it stays unallocated, which makes it an absent argument.
  subroutine make_result(c, view, rows, result)
    type(call_state), intent(inout) :: c
    type(gabbro_matrix_view), value :: view
    integer(c_int64_t), intent(in) :: rows
    type(gabbro_batch_view), allocatable, intent(out) :: result

    if (view%type == 0) return
    call c%make_result(view)
    allocate (result, source=batch_of(view, rows, view%rows / max(rows, 1_c_int64_t)))
  end subroutine

  ! Moves a to the device, and makes room there for the codes.
  subroutine start_batch(c, batch, a, extents, info, queue)
    type(call_state), intent(inout) :: c
    type(batch_call), intent(out), target :: batch
    type(gabbro_matrix_view), value :: a
    integer(c_int64_t), intent(in) :: extents(3)
    integer, intent(in), optional :: info(:)
    type(gabbro_queue), intent(in), optional :: queue
    type(gabbro_matrix_view) :: codes

    if (present(info)) call c%expect_shape('info', shape(info, c_int64_t), extents(3:))
    allocate (batch%codes(extents(3)), source=0_c_int32_t)
    codes = view_of(batch%codes)
    call c%use_queue(a%type, queue)
    call c%upload(a)
    call c%make_result(codes)
    batch%a = batch_of(a, extents(1), extents(2))
    batch%device_codes = vector_of(codes)
  end subroutine

  subroutine solve_batch(c, batch, b, x)
    type(call_state), intent(inout) :: c
    type(batch_call), intent(inout), target :: batch
    type(gabbro_matrix_view), value :: b, x
    type(gabbro_batch_view), allocatable :: sides

    call make_result(c, x, batch%a%rows, sides)
    x%data = sides%data
    if (c%ok()) call c%check(gabbro_copy_matrix(c%queue, b, x))
    if (c%ok()) call c%check(gabbro_batched_solve(c%queue, batch%a, sides, batch%device_codes))
    call c%download()
  end subroutine

  subroutine eigh_batch(c, batch, values, vectors, triangle)
    type(call_state), intent(inout) :: c
    type(batch_call), intent(inout), target :: batch
    type(gabbro_matrix_view), intent(in) :: values, vectors
    integer(c_int32_t), intent(in), optional :: triangle
    type(gabbro_batch_view), allocatable :: w, v
    integer(c_int32_t) :: chosen

    chosen = GABBRO_LOWER
    if (present(triangle)) chosen = triangle
    call make_result(c, values, values%rows, w)
    call make_result(c, vectors, values%rows, v)
    if (c%ok()) call c%check(gabbro_batched_eigh(c%queue, chosen, batch%a, w, v, batch%device_codes))
    call c%download()
  end subroutine

  subroutine svd_batch(c, batch, values, u, v)
    type(call_state), intent(inout) :: c
    type(batch_call), intent(inout), target :: batch
    type(gabbro_matrix_view), intent(in) :: values, u, v
    type(gabbro_batch_view), allocatable :: s, left, right

    call make_result(c, values, values%rows, s)
    call make_result(c, u, batch%a%rows, left)
    call make_result(c, v, batch%a%cols, right)
    if (c%ok()) call c%check(gabbro_batched_svd(c%queue, batch%a, s, left, right, batch%device_codes))
    call c%download()
  end subroutine

  ! `cause` says what a positive code means. If the call itself has failed, info is -1.
  subroutine finish_batch(c, batch, cause, info, stat, errmsg)
    type(call_state), intent(inout) :: c
    type(batch_call), intent(in) :: batch
    character(len=*), intent(in) :: cause
    integer, intent(out), optional :: info(:), stat
    character(len=*), intent(inout), optional :: errmsg
    character(len=120) :: summary
    integer(c_int64_t) :: first

    if (present(info)) info = -1
    if (present(info) .and. c%ok()) info = batch%codes
    do first = 1, size(batch%codes, kind=c_int64_t)
      if (batch%codes(first) == 0) cycle
      write (summary, '(*(g0))') count(batch%codes /= 0, kind=c_int64_t), ' of ', batch%a%count, &
        ' problems failed; the first is number ', first, ', with info ', batch%codes(first)
      call c%fail(GABBRO_NOT_SOLVED, trim(summary) // ': ' // cause)
      exit
    end do
    call c%finish(stat, errmsg)
  end subroutine
end module
