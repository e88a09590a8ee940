! C's strings as Fortran's.
module gabbro_c_strings
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: gabbro_string

  interface
    pure function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
      integer(c_size_t) :: strlen
    end function
  end interface

contains

  pure integer function length_of(text)
    type(c_ptr), intent(in) :: text
    length_of = 0
    if (c_associated(text)) length_of = int(strlen(text))
  end function

  ! "" for a null pointer. The length is not deferred: gfortran would keep that in a variable that threads share.
  function gabbro_string(text) result(string)
    type(c_ptr), intent(in) :: text
    character(len=length_of(text)) :: string
    character(kind=c_char), pointer :: letters(:)
    integer :: i

    if (len(string) == 0) return
    call c_f_pointer(text, letters, [len(string)])
    do i = 1, len(string)
      string(i:i) = letters(i)
    end do
  end function
end module
