  use gabbro_c
  use gabbro_calls
  use gabbro_files
  use gabbro_handles
  use gabbro_solves
  use gabbro_views
  implicit none
  private
  public :: gabbro_solve, gabbro_setup, gabbro_read, gabbro_write

  interface gabbro_solve
    module procedure solve_csr_vector, solve_csr_matrix
  end interface
  interface gabbro_setup
    module procedure setup_csr
  end interface
  interface gabbro_read
    module procedure read_csr
  end interface
  interface gabbro_write
    module procedure write_csr
  end interface

contains

  subroutine solve_csr_vector(row_offsets, col_indices, values, b, x, options, x_is_guess, report, queue, stat, errmsg)
    INDICES, intent(in), contiguous, target :: row_offsets(:), col_indices(:)
    SCALAR, intent(in), contiguous, target :: values(:), b(:)
    SCALAR, intent(inout), contiguous, target :: x(:)
    type(gabbro_solver_options), intent(in), optional :: options
    logical, intent(in), optional :: x_is_guess
    type(gabbro_solve_report), intent(out), optional :: report
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(gabbro_host_operator) :: a

    call begin(c, 'gabbro_solve')
    a = csr_operator(c, view_of(row_offsets), view_of(col_indices), view_of(values), size(x, 1, c_int64_t))
    call solve_once(c, a, view_of(b), view_of(x), options, x_is_guess, report, queue)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine solve_csr_matrix(row_offsets, col_indices, values, b, x, options, report, queue, stat, errmsg)
    INDICES, intent(in), contiguous, target :: row_offsets(:), col_indices(:)
    SCALAR, intent(in), contiguous, target :: values(:), b(:, :)
    SCALAR, intent(out), contiguous, target :: x(:, :)
    type(gabbro_solver_options), intent(in), optional :: options
    type(gabbro_solve_report), intent(out), optional :: report
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(gabbro_host_operator) :: a

    call begin(c, 'gabbro_solve')
    a = csr_operator(c, view_of(row_offsets), view_of(col_indices), view_of(values), size(x, 1, c_int64_t))
    call solve_once(c, a, view_of(b), view_of(x), options, report=report, queue=queue)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine setup_csr(solver, row_offsets, col_indices, values, cols, options, queue, stat, errmsg)
    type(gabbro_solver), intent(inout) :: solver
    INDICES, intent(in), contiguous, target :: row_offsets(:), col_indices(:)
    SCALAR, intent(in), contiguous, target :: values(:)
    INDICES, intent(in), optional :: cols
    type(gabbro_solver_options), intent(in), optional :: options
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(gabbro_host_operator) :: a

    call begin(c, 'gabbro_setup')
    a = csr_operator(c, view_of(row_offsets), view_of(col_indices), view_of(values))
    if (present(cols)) a%cols = cols
    call set_up(c, solver, a, options, queue)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine read_csr(name, row_offsets, col_indices, values, cols, warning, stat, errmsg)
    character(len=*), intent(in) :: name
    INDICES, intent(out), allocatable, target :: row_offsets(:), col_indices(:)
    SCALAR, intent(out), allocatable, target :: values(:)
    INDICES, intent(out), optional :: cols
    character(len=*), intent(out), optional :: warning
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(c_ptr) :: input
    type(gabbro_input_info) :: info
    integer :: status

    call read_input(c, name, .false., input, info, warning)
    call c%require(max(info%nnz + 1, info%cols) <= huge(row_offsets), 'the matrix needs indices of 64 bits')
    if (c%ok()) then
      if (present(cols)) cols = int(info%cols, kind(row_offsets))
      allocate (row_offsets(info%rows + 1), col_indices(info%nnz), values(info%nnz), stat=status)
      call check_allocation(c, status, info)
    end if
    if (c%ok()) call input_to_csr(c, input, view_of(row_offsets), view_of(col_indices), view_of(values))
    if (allocated(row_offsets) .and. .not. c%ok()) deallocate (row_offsets)
    if (allocated(col_indices) .and. .not. c%ok()) deallocate (col_indices)
    if (allocated(values) .and. .not. c%ok()) deallocate (values)
    call gabbro_input_release(input)
    call c%finish(stat, errmsg)
  end subroutine

  subroutine write_csr(path, row_offsets, col_indices, values, cols, stat, errmsg)
    character(len=*), intent(in) :: path
    INDICES, intent(in), contiguous, target :: row_offsets(:), col_indices(:)
    SCALAR, intent(in), contiguous, target :: values(:)
    INDICES, intent(in), optional :: cols
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(gabbro_host_operator) :: a

    call begin_on_host(c, 'gabbro_write')
    a = csr_operator(c, view_of(row_offsets), view_of(col_indices), view_of(values))
    if (present(cols)) a%cols = cols
    call csr_to_file(c, path, a)
    call c%finish(stat, errmsg)
  end subroutine

#undef INDICES
