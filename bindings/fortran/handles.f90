! Objects that own a handle of the C API. tickets.cpp says why they hold no pointer.
module gabbro_handles
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: gabbro_handle, gabbro_queue, gabbro_solver, gabbro_factorization, gabbro_free, gabbro_c_handle, adopt

  type :: gabbro_handle
    private
    integer(c_int64_t) :: ticket = 0
  contains
    final :: finalize
  end type

  type, extends(gabbro_handle) :: gabbro_queue
  contains
    procedure, private :: assign_queue
    generic :: assignment(=) => assign_queue
  end type

  type, extends(gabbro_handle) :: gabbro_solver
  contains
    procedure, private :: assign_solver
    generic :: assignment(=) => assign_solver
  end type

  type, extends(gabbro_handle) :: gabbro_factorization
  contains
    procedure, private :: assign_factorization
    generic :: assignment(=) => assign_factorization
  end type

  interface
    integer(c_int64_t) function gabbro_ticket_issue(handle, release) bind(c)
      import
      type(c_ptr), value :: handle
      type(c_funptr), value :: release
    end function

    integer(c_int64_t) function gabbro_ticket_copy(ticket) bind(c)
      import
      integer(c_int64_t), value :: ticket
    end function

    type(c_ptr) function gabbro_ticket_find(ticket) bind(c)
      import
      integer(c_int64_t), value :: ticket
    end function

    subroutine gabbro_ticket_drop(ticket) bind(c)
      import
      integer(c_int64_t), value :: ticket
    end subroutine
  end interface

contains

  subroutine adopt(object, handle, release)
    class(gabbro_handle), intent(inout) :: object
    type(c_ptr), intent(in) :: handle
    type(c_funptr), value :: release
    call gabbro_free(object)
    object%ticket = gabbro_ticket_issue(handle, release)
  end subroutine

  ! For the module gabbro_c. It is null for an empty object.
  type(c_ptr) function gabbro_c_handle(object)
    class(gabbro_handle), intent(in) :: object
    gabbro_c_handle = gabbro_ticket_find(object%ticket)
  end function

  impure elemental subroutine gabbro_free(object)
    class(gabbro_handle), intent(inout) :: object
    if (object%ticket /= 0) call gabbro_ticket_drop(object%ticket)
    object%ticket = 0
  end subroutine

  impure elemental subroutine finalize(object)
    type(gabbro_handle), intent(inout) :: object
    call gabbro_free(object)
  end subroutine

  subroutine share(to, from)
    class(gabbro_handle), intent(inout) :: to
    class(gabbro_handle), intent(in) :: from
    integer(c_int64_t) :: ticket

    ticket = gabbro_ticket_copy(from%ticket)
    call gabbro_free(to)
    to%ticket = ticket
  end subroutine

  ! Were these elemental, gfortran 12 would reorder an array of structs without moving the objects in them.
  subroutine assign_queue(to, from)
    class(gabbro_queue), intent(inout) :: to
    type(gabbro_queue), intent(in) :: from
    call share(to, from)
  end subroutine

  subroutine assign_solver(to, from)
    class(gabbro_solver), intent(inout) :: to
    type(gabbro_solver), intent(in) :: from
    call share(to, from)
  end subroutine

  subroutine assign_factorization(to, from)
    class(gabbro_factorization), intent(inout) :: to
    type(gabbro_factorization), intent(in) :: from
    call share(to, from)
  end subroutine
end module
