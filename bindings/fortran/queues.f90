! Choosing a device.
module gabbro_queues
  use gabbro_c
  use gabbro_calls
  use gabbro_handles
  implicit none
  private
  public :: gabbro_open, gabbro_describe

contains

  subroutine gabbro_open(queue, device, threads, single_precision, stat, errmsg)
    type(gabbro_queue), intent(inout) :: queue
    character(len=*), intent(in), optional :: device
    integer, intent(in), optional :: threads
    logical, intent(in), optional :: single_precision
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(gabbro_queue_options) :: options

    call begin(c, 'gabbro_open')
    if (present(threads)) options%threads = int(threads, c_int32_t)
    if (present(single_precision)) options%single_precision = merge(1, 0, single_precision)
    if (present(device)) then
      call c%open_queue(device, options)
    else
      call c%open_queue('', options)
    end if
    if (c%ok()) call gabbro_queue_retain(c%queue)
    call c%keep(queue, c%queue, c_funloc(gabbro_queue_release))
    call c%finish(stat, errmsg)
  end subroutine

  subroutine gabbro_describe(queue, id, name, note, stat, errmsg)
    type(gabbro_queue), intent(in) :: queue
    character(len=*), intent(out), optional :: id, name, note
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(gabbro_device_info) :: device

    call begin(c, 'gabbro_describe')
    call c%use_queue(GABBRO_DOUBLE, queue)
    if (c%ok()) call c%check(gabbro_device_describe(gabbro_queue_device(c%queue), device))
    if (present(id)) id = gabbro_string(device%id)
    if (present(name)) name = gabbro_string(device%name)
    if (present(note) .and. c%ok()) note = gabbro_string(gabbro_queue_note(c%queue))
    call c%finish(stat, errmsg)
  end subroutine
end module
