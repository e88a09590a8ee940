! Files, for any scalar type.
module gabbro_files
  use gabbro_c
  use gabbro_calls
  implicit none
  private
  public :: begin_on_host, read_input, check_allocation, input_to_csr, csr_to_file

contains

  subroutine begin_on_host(c, routine)
    type(call_state), intent(out) :: c
    character(len=*), intent(in) :: routine
    call begin(c, routine)
    call c%open_queue('cpu', gabbro_queue_options())
  end subroutine

  ! The caller releases `input`.
  subroutine read_input(c, name, expect_vector, input, info, warning)
    type(call_state), intent(out) :: c
    character(len=*), intent(in) :: name
    logical, intent(in) :: expect_vector
    type(c_ptr), intent(out) :: input
    type(gabbro_input_info), intent(out) :: info
    character(len=*), intent(out), optional :: warning
    type(gabbro_read_options) :: options

    input = c_null_ptr
    if (expect_vector) options%expect_vector = 1
    call begin_on_host(c, 'gabbro_read')
    if (c%ok()) call c%check(gabbro_input_read(trim(name) // c_null_char, options, input))
    if (c%ok()) call c%check(gabbro_input_describe(input, info))
    if (present(warning)) warning = gabbro_string(info%warning)
  end subroutine

  subroutine check_allocation(c, status, info)
    type(call_state), intent(inout) :: c
    integer, intent(in) :: status
    type(gabbro_input_info), intent(in) :: info
    if (status == 0) return
    call c%fail(GABBRO_OUT_OF_MEMORY, gabbro_string(info%name) // ' is ' // trim(text(info%rows)) // ' x ' // &
                trim(text(info%cols)) // ', and there is no memory for it in this form')
  end subroutine

  subroutine input_to_csr(c, input, row_offsets, col_indices, values)
    type(call_state), intent(inout) :: c
    type(c_ptr), intent(in) :: input
    type(gabbro_matrix_view), intent(in) :: row_offsets, col_indices, values
    type(gabbro_sparse_layout) :: layout
    type(gabbro_sparse_arrays) :: arrays
    type(c_ptr) :: matrix

    matrix = c_null_ptr
    layout = gabbro_sparse_layout(format=GABBRO_SPARSE_CSR, index_base=1)
    arrays = gabbro_sparse_arrays(vector_of(row_offsets), col_indices=vector_of(col_indices), values=vector_of(values))
    call c%check(gabbro_input_to_sparse(c%queue, input, values%type, matrix=matrix))
    if (c%ok()) call c%check(gabbro_sparse_to_format(c%queue, matrix, layout, arrays))
    call gabbro_sparse_release(matrix)
  end subroutine

  subroutine csr_to_file(c, path, a)
    type(call_state), intent(inout) :: c
    character(len=*), intent(in) :: path
    type(gabbro_host_operator), intent(in) :: a
    type(c_ptr) :: matrix

    matrix = c_null_ptr
    if (c%ok()) call c%check(gabbro_sparse_from_csr(c%queue, a%rows, a%cols, a%row_offsets, a%col_indices, a%values, &
                                                    gabbro_sparse_options(index_base=1), matrix))
    if (c%ok()) call c%check(gabbro_write_sparse(c%queue, trim(path) // c_null_char, matrix))
    call gabbro_sparse_release(matrix)
  end subroutine
end module
