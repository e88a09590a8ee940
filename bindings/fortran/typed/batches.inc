  subroutine batched_solve_vectors(a, b, x, info, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :, :), b(:, :)
    SCALAR, intent(out), contiguous, target :: x(:, :)
    integer, intent(out), optional :: info(:)
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(batch_call), target :: batch

    call begin(c, 'gabbro_batched_solve')
    call c%expect_shape('b', shape(b, c_int64_t), [size(a, 1, c_int64_t), size(a, 3, c_int64_t)])
    call c%expect_shape('x', shape(x, c_int64_t), shape(b, c_int64_t))
    call solve_columns(c, batch, a, view_of(b), x, view_of(x), info, queue)
    call finish_batch(c, batch, solve_cause, info, stat, errmsg)
  end subroutine

  subroutine batched_solve_matrices(a, b, x, info, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :, :), b(:, :, :)
    SCALAR, intent(out), contiguous, target :: x(:, :, :)
    integer, intent(out), optional :: info(:)
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(batch_call), target :: batch

    call begin(c, 'gabbro_batched_solve')
    call c%expect_shape('b', shape(b, c_int64_t), [size(a, 1, c_int64_t), size(b, 2, c_int64_t), size(a, 3, c_int64_t)])
    call c%expect_shape('x', shape(x, c_int64_t), shape(b, c_int64_t))
    call solve_columns(c, batch, a, view_of(b), x, view_of(x), info, queue)
    call finish_batch(c, batch, solve_cause, info, stat, errmsg)
  end subroutine

  ! With a column of b and x for each problem.
  subroutine solve_columns(c, batch, a, b_view, x, x_view, info, queue)
    type(call_state), intent(inout) :: c
    type(batch_call), intent(out), target :: batch
    SCALAR, intent(in), contiguous, target :: a(:, :, :)
    type(gabbro_matrix_view), intent(in) :: b_view, x_view
    SCALAR, intent(inout), target :: x(x_view%rows, x_view%cols)
    integer, intent(in), optional :: info(:)
    type(gabbro_queue), intent(in), optional :: queue
    integer(c_int64_t) :: k, extents(3)

    extents = shape(a, c_int64_t)
    call c%expect_shape('a', extents, extents([1, 1, 3]))
    call start_batch(c, batch, view_of(a), extents, info, queue)
    call solve_batch(c, batch, b_view, x_view)
    do k = 1, merge(extents(3), 0_c_int64_t, c%ok())
      if (batch%codes(k) == 0 .and. .not. all(is_finite(x(:, k)))) batch%codes(k) = int(extents(1) + 1, c_int32_t)
      ! It would still hold b.
      if (batch%codes(k) /= 0) x(:, k) = ieee_value(1.0_c_float, ieee_quiet_nan)
    end do
  end subroutine

  elemental logical function is_finite(x)
    SCALAR, intent(in) :: x
    complex(WP) :: z
    z = x
    is_finite = ieee_is_finite(real(z)) .and. ieee_is_finite(aimag(z))
  end function

  subroutine batched_eigh(a, values, vectors, triangle, info, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :, :)
    real(WP), intent(out), contiguous, target :: values(:, :)
    SCALAR, intent(out), target, optional :: vectors(:, :, :)
    integer(c_int32_t), intent(in), optional :: triangle
    integer, intent(out), optional :: info(:)
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(batch_call), target :: batch
    SCALAR, allocatable, target :: packed_vectors(:, :, :)
    type(gabbro_matrix_view) :: vectors_view
    integer(c_int64_t) :: extents(3)

    extents = shape(a, c_int64_t)
    call begin(c, 'gabbro_batched_eigh')
    call c%expect_shape('a', extents, extents([1, 1, 3]))
    call c%expect_shape('values', shape(values, c_int64_t), extents([1, 3]))
    if (present(vectors)) then
      call c%expect_shape('vectors', shape(vectors, c_int64_t), extents)
      vectors_view = view_of(vectors, packed_vectors)
    end if
    call start_batch(c, batch, view_of(a), extents, info, queue)
    call eigh_batch(c, batch, view_of(values), vectors_view, triangle)
    call finish_batch(c, batch, spectral_cause, info, stat, errmsg)
    if (allocated(packed_vectors)) vectors = packed_vectors
  end subroutine

  subroutine batched_svd(a, values, u, v, info, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :, :)
    real(WP), intent(out), contiguous, target :: values(:, :)
    SCALAR, intent(out), target, optional :: u(:, :, :), v(:, :, :)
    integer, intent(out), optional :: info(:)
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    type(call_state) :: c
    type(batch_call), target :: batch
    SCALAR, allocatable, target :: packed_u(:, :, :), packed_v(:, :, :)
    type(gabbro_matrix_view) :: u_view, v_view
    integer(c_int64_t) :: extents(3)

    extents = shape(a, c_int64_t)
    call begin(c, 'gabbro_batched_svd')
    call c%expect_shape('values', shape(values, c_int64_t), [minval(extents(:2)), extents(3)])
    if (present(u)) then
      call c%expect_shape('u', shape(u, c_int64_t), [extents(1), size(u, 2, c_int64_t), extents(3)])
      u_view = view_of(u, packed_u)
    end if
    if (present(v)) then
      call c%expect_shape('v', shape(v, c_int64_t), [extents(2), size(v, 2, c_int64_t), extents(3)])
      v_view = view_of(v, packed_v)
    end if
    call start_batch(c, batch, view_of(a), extents, info, queue)
    call svd_batch(c, batch, view_of(values), u_view, v_view)
    call finish_batch(c, batch, spectral_cause, info, stat, errmsg)
    if (allocated(packed_u)) u = packed_u
    if (allocated(packed_v)) v = packed_v
  end subroutine
