  ! These ask for no contiguous argument, which a compiler could meet with a copy that dies on return. Their callers do.
  ! An empty array has no address. A vector is one column.
  type(gabbro_matrix_view) function VECTOR(x) result(view)
    SCALAR, intent(in), target :: x(:)
    view = host_view(TAG, size(x, 1, c_int64_t), 1_c_int64_t)
    if (view%rows > 0) view%data%handle = c_loc(x(1))
  end function

#ifdef MATRIX
  ! An optional argument cannot be declared contiguous: gfortran 12 then crashes where an absent one is passed on. So it
  ! comes with `packed`, which stands in for it if it has gaps.
  type(gabbro_matrix_view) function MATRIX(x, packed) result(view)
    SCALAR, intent(in), target :: x(:, :)
    SCALAR, intent(inout), allocatable, target, optional :: packed(:, :)
    view = host_view(TAG, size(x, 1, c_int64_t), size(x, 2, c_int64_t))
    if (view%rows * view%cols == 0) return
    view%data%handle = c_loc(x(1, 1))
    if (is_contiguous(x) .or. .not. present(packed)) return
    packed = x
    view%data%handle = c_loc(packed)
  end function

  ! A column for each matrix.
  type(gabbro_matrix_view) function STACK(x, packed) result(view)
    SCALAR, intent(in), target :: x(:, :, :)
    SCALAR, intent(inout), allocatable, target, optional :: packed(:, :, :)
    view = host_view(TAG, size(x, 1, c_int64_t) * size(x, 2, c_int64_t), size(x, 3, c_int64_t))
    if (view%rows * view%cols == 0) return
    view%data%handle = c_loc(x(1, 1, 1))
    if (is_contiguous(x) .or. .not. present(packed)) return
    packed = x
    view%data%handle = c_loc(packed)
  end function
#endif

#undef SCALAR
#undef TAG
#undef VECTOR
#undef MATRIX
#undef STACK
