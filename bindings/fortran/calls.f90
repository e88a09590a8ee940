! What every routine of the module gabbro goes through: a queue, copies to and from its device, and the first failure.
! After a failure each further step does nothing.
module gabbro_calls
  use, intrinsic :: iso_fortran_env, only: error_unit
  use gabbro_c
  use gabbro_handles
  implicit none
  private
  public :: call_state, begin, vector_of, text

  integer, parameter :: most_arrays = 5

  type :: call_state
    character(len=32) :: routine = ''
    integer(c_int32_t) :: status = GABBRO_OK
    character(len=:), allocatable :: message
    integer(c_int64_t) :: environment(8) = 0
    type(c_ptr) :: queue = c_null_ptr
    logical :: on_cpu = .true.
    integer :: staged = 0
    type(c_ptr) :: buffers(most_arrays) = c_null_ptr
    type(gabbro_matrix_view) :: on_host(most_arrays), on_device(most_arrays)
    logical :: is_result(most_arrays) = .false.
  contains
    procedure :: ok, fail, check, require, expect_shape, open_queue, use_queue, handle_of, keep
    procedure :: upload, make_result, download, finish
  end type

  interface
    subroutine gabbro_environment_enter(saved) bind(c)
      import
      integer(c_int64_t), intent(inout) :: saved(8)
    end subroutine

    subroutine gabbro_environment_leave(saved) bind(c)
      import
      integer(c_int64_t), intent(in) :: saved(8)
    end subroutine
  end interface

contains

  subroutine begin(this, routine)
    type(call_state), intent(out) :: this
    character(len=*), intent(in) :: routine
    this%routine = routine
    call gabbro_environment_enter(this%environment)
  end subroutine

  logical function ok(this)
    class(call_state), intent(in) :: this
    ok = this%status == GABBRO_OK
  end function

  subroutine fail(this, status, message)
    class(call_state), intent(inout) :: this
    integer(c_int32_t), intent(in) :: status
    character(len=*), intent(in) :: message
    if (.not. this%ok()) return
    this%status = status
    this%message = trim(this%routine) // ': ' // message
  end subroutine

  ! Takes a C function's status. That function's name is left out of its message.
  subroutine check(this, status)
    class(call_state), intent(inout) :: this
    integer(c_int32_t), intent(in) :: status
    character(len=:), allocatable :: message
    integer :: colon

    if (status == GABBRO_OK) return
    message = gabbro_string(gabbro_last_error())
    colon = index(message, ': ')
    call this%fail(status, message(merge(colon + 2, 1, colon > 0):))
  end subroutine

  subroutine require(this, holds, message)
    class(call_state), intent(inout) :: this
    logical, intent(in) :: holds
    character(len=*), intent(in) :: message
    if (.not. holds) call this%fail(GABBRO_INVALID_ARGUMENT, message)
  end subroutine

  subroutine expect_shape(this, name, actual, wanted)
    class(call_state), intent(inout) :: this
    character(len=*), intent(in) :: name
    integer(c_int64_t), intent(in) :: actual(:), wanted(:)
    character(len=70) :: has, needs

    if (all(actual == wanted)) return
    write (has, '(*(i0, :, ", "))') actual
    write (needs, '(*(i0, :, ", "))') wanted
    call this%require(.false., name // ' has the shape (' // trim(has) // '), but must have (' // trim(needs) // ')')
  end subroutine

  subroutine open_queue(this, device, options)
    class(call_state), intent(inout) :: this
    character(len=*), intent(in) :: device
    type(gabbro_queue_options), intent(in) :: options
    if (this%ok()) call this%check(gabbro_queue_create(trim(device) // c_null_char, options, this%queue))
  end subroutine

  ! The caller's queue, or else a new one on the best device for this type.
  subroutine use_queue(this, scalar_type, queue)
    class(call_state), intent(inout) :: this
    integer(c_int32_t), intent(in) :: scalar_type
    type(gabbro_queue), intent(in), optional :: queue
    type(gabbro_queue_options) :: options
    type(gabbro_device_info) :: device

    if (present(queue)) then
      this%queue = this%handle_of(queue, 'queue', 'gabbro_open')
      if (c_associated(this%queue)) call gabbro_queue_retain(this%queue)
    else
      if (scalar_type == GABBRO_FLOAT .or. scalar_type == GABBRO_COMPLEX_FLOAT) options%single_precision = 1
      call this%open_queue('', options)
    end if
    if (this%ok()) call this%check(gabbro_device_describe(gabbro_queue_device(this%queue), device))
    this%on_cpu = device%backend == GABBRO_BACKEND_CPU
  end subroutine

  type(c_ptr) function handle_of(this, object, name, maker)
    class(call_state), intent(inout) :: this
    class(gabbro_handle), intent(in) :: object
    character(len=*), intent(in) :: name, maker
    handle_of = gabbro_c_handle(object)
    if (c_associated(handle_of)) return
    call this%require(.false., 'the ' // name // ' is empty: it was never made, or has been freed; call ' // maker)
  end function

  ! The object takes over the handle. If there is none it becomes empty, so that it cannot answer for an earlier matrix.
  subroutine keep(this, object, handle, release)
    class(call_state), intent(inout) :: this
    class(gabbro_handle), intent(inout) :: object
    type(c_ptr), intent(in) :: handle
    type(c_funptr), value :: release

    call gabbro_free(object)
    if (.not. c_associated(handle)) return
    call adopt(object, handle, release)
    if (.not. c_associated(gabbro_c_handle(object))) call this%fail(GABBRO_OUT_OF_MEMORY, 'the host is out of memory')
  end subroutine

  ! Turns the view into one of a new array on the device. The CPU works on the caller's own.
  subroutine stage(this, view, is_result)
    type(call_state), intent(inout) :: this
    type(gabbro_matrix_view), intent(inout) :: view
    logical, intent(in) :: is_result
    integer :: i

    if (this%on_cpu .or. .not. this%ok()) return
    i = this%staged + 1
    call this%check(gabbro_buffer_create(this%queue, view%type, view%rows * view%cols, this%buffers(i)))
    if (.not. this%ok()) return
    this%staged = i
    this%on_host(i) = view
    view%data = gabbro_buffer_address(this%buffers(i))
    this%on_device(i) = view
    this%is_result(i) = is_result
  end subroutine

  subroutine upload(this, view)
    class(call_state), intent(inout) :: this
    type(gabbro_matrix_view), intent(inout) :: view
    call stage(this, view, .false.)
    if (this%on_cpu .or. .not. this%ok()) return
    call this%check(gabbro_copy_matrix(this%queue, this%on_host(this%staged), view))
  end subroutine

  ! A view that was never filled in stands for a result that is not wanted.
  subroutine make_result(this, view)
    class(call_state), intent(inout) :: this
    type(gabbro_matrix_view), intent(inout) :: view
    if (view%type /= 0) call stage(this, view, .true.)
  end subroutine

  subroutine download(this)
    class(call_state), intent(inout) :: this
    integer :: i
    do i = 1, this%staged
      if (.not. (this%ok() .and. this%is_result(i))) cycle
      call this%check(gabbro_copy_matrix(this%queue, this%on_device(i), this%on_host(i)))
    end do
    if (this%ok()) call this%check(gabbro_queue_finish(this%queue))
  end subroutine

  subroutine finish(this, stat, errmsg)
    class(call_state), intent(inout) :: this
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer :: i

    do i = 1, this%staged
      call gabbro_buffer_release(this%buffers(i))
    end do
    call gabbro_queue_release(this%queue)
    call gabbro_environment_leave(this%environment)
    if (present(stat)) stat = this%status
    if (this%ok()) return
    if (present(errmsg)) errmsg = this%message
    if (present(stat)) return
    ! Fortran 2008 takes only a constant as the code.
    write (error_unit, '(a)') this%message
    flush (error_unit)
    error stop 1
  end subroutine

  ! All elements of a contiguous matrix.
  pure type(gabbro_vector_view) function vector_of(view)
    type(gabbro_matrix_view), intent(in) :: view
    vector_of = gabbro_vector_view(view%type, view%data, view%rows * view%cols, 1)
  end function

  pure character(len=20) function text(number)
    integer(c_int64_t), intent(in) :: number
    write (text, '(i0)') number
  end function
end module
