! What the tests share.
module checks
  implicit none
  integer :: failures = 0
  character(len=20) :: context = ''
  ! For a call that should fail.
  integer :: stat
  character(len=400) :: errmsg = ''

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: what
    if (holds) return
    print '(*(a))', 'Failed: ', trim(context), ': ', what
    failures = failures + 1
  end subroutine

  subroutine expect_failure(status, words)
    integer, intent(in) :: status
    character(len=*), intent(in) :: words
    call expect(stat == status .and. index(errmsg, words) > 0, '"' // words // '" should be in: ' // trim(errmsg))
    errmsg = ''
  end subroutine
end module
