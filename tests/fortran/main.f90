! Tests the module gabbro on the device that GABBRO_DEVICE names. With any argument, it fails a call that has no stat.
program main
  use checks
  use gabbro
  use manners, only: run_manners => run
  use routines_s, only: run_s => run
  use routines_d, only: run_d => run
  use routines_c, only: run_c => run
  use routines_z, only: run_z => run
  implicit none
  type(gabbro_queue) :: queue
  character(len=20) :: id, wanted
  real :: x(1)

  if (command_argument_count() > 0) then
    call gabbro_solve(reshape([0.0], [1, 1]), [1.0], x)
    print *, 'It went on'
    stop
  end if

  call gabbro_open(queue)
  call gabbro_describe(queue, id)
  call get_environment_variable('GABBRO_DEVICE', wanted)
  call expect(index(id, trim(wanted)) == 1, 'the device')
  call run_s('real32', queue)
  call run_d('real64', queue)
  call run_c('complex32', queue)
  call run_z('complex64', queue)
  call run_manners(queue)
  call gabbro_free(queue)
  if (failures > 0) error stop 1
end program
