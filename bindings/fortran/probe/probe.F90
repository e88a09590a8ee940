! The newest features that Gabbro's modules use.
module probe
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_c_binding
  implicit none
  integer(merge(c_int, -1, c_size_t == c_int64_t)), parameter :: needs_64_bits = 0

  type :: object
    integer :: number = 0
  contains
    final :: finalize
  end type

contains

  impure elemental subroutine finalize(this)
    type(object), intent(inout) :: this
    print *, this%number
  end subroutine

  logical function has_no_gaps(x)
    real(c_double), intent(in) :: x(:)
    has_no_gaps = is_contiguous(x)
  end function

  subroutine from_fortran(number) bind(c)
    integer(c_int), intent(in), optional :: number
    print *, present(number)
  end subroutine
end module
