  subroutine read_vector(name, x, warning, stat, errmsg)
    character(len=*), intent(in) :: name
    SCALAR, intent(out), allocatable, target :: x(:)
    character(len=*), intent(out), optional :: warning
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(c_ptr) :: input
    type(gabbro_input_info) :: info
    integer :: status

    call read_input(c, name, .true., input, info, warning)
    allocate (x(merge(info%cols, info%rows, info%rows == 1)), stat=status)
    call check_allocation(c, status, info)
    if (c%ok()) call c%check(gabbro_input_to_vector(c%queue, input, vector_of(view_of(x))))
    if (allocated(x) .and. .not. c%ok()) deallocate (x)
    call gabbro_input_release(input)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine read_matrix(name, a, warning, stat, errmsg)
    character(len=*), intent(in) :: name
    SCALAR, intent(out), allocatable, target :: a(:, :)
    character(len=*), intent(out), optional :: warning
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(c_ptr) :: input
    type(gabbro_input_info) :: info
    integer :: status

    call read_input(c, name, .false., input, info, warning)
    allocate (a(info%rows, info%cols), stat=status)
    call check_allocation(c, status, info)
    if (c%ok()) call c%check(gabbro_input_to_matrix(c%queue, input, view_of(a)))
    if (allocated(a) .and. .not. c%ok()) deallocate (a)
    call gabbro_input_release(input)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine write_vector(path, x, stat, errmsg)
    character(len=*), intent(in) :: path
    SCALAR, intent(in), contiguous, target :: x(:)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c

    call begin_on_host(c, 'gabbro_write')
    if (c%ok()) call c%check(gabbro_write_vector(c%queue, trim(path) // c_null_char, vector_of(view_of(x))))
    call c%finish(stat, errmsg)
  end subroutine

  subroutine write_matrix(path, a, stat, errmsg)
    character(len=*), intent(in) :: path
    SCALAR, intent(in), contiguous, target :: a(:, :)
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c

    call begin_on_host(c, 'gabbro_write')
    if (c%ok()) call c%check(gabbro_write_matrix(c%queue, trim(path) // c_null_char, view_of(a)))
    call c%finish(stat, errmsg)
  end subroutine
