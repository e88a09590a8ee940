  subroutine lstsq_vector(a, b, x, rank, rank_threshold, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :), b(:)
    SCALAR, intent(out), contiguous, target :: x(:)
    integer, intent(out), optional :: rank
    real(c_double), intent(in), optional :: rank_threshold
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call least_squares(view_of(a), view_of(b), view_of(x), rank, rank_threshold, queue, stat, errmsg)
  end subroutine

  subroutine lstsq_matrix(a, b, x, rank, rank_threshold, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :), b(:, :)
    SCALAR, intent(out), contiguous, target :: x(:, :)
    integer, intent(out), optional :: rank
    real(c_double), intent(in), optional :: rank_threshold
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    call least_squares(view_of(a), view_of(b), view_of(x), rank, rank_threshold, queue, stat, errmsg)
  end subroutine

  subroutine eigh(a, values, vectors, b, triangle, first, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :)
    real(WP), intent(out), contiguous, target :: values(:)
    SCALAR, intent(out), target, optional :: vectors(:, :)
    SCALAR, intent(in), target, optional :: b(:, :)
    integer(c_int32_t), intent(in), optional :: triangle
    integer, intent(in), optional :: first
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    SCALAR, allocatable, target :: packed_vectors(:, :), packed_b(:, :)
    type(gabbro_matrix_view) :: vectors_view, b_view

    if (present(vectors)) vectors_view = view_of(vectors, packed_vectors)
    if (present(b)) b_view = view_of(b, packed_b)
    call hermitian_eigenpairs(view_of(a), view_of(values), vectors_view, b_view, triangle, first, queue, stat, errmsg)
    if (allocated(packed_vectors)) vectors = packed_vectors
  end subroutine

  subroutine eig(a, values, right, left, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :)
    complex(WP), intent(out), contiguous, target :: values(:)
    complex(WP), intent(out), target, optional :: right(:, :), left(:, :)
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    complex(WP), allocatable, target :: packed_right(:, :), packed_left(:, :)
    type(gabbro_matrix_view) :: right_view, left_view

    if (present(right)) right_view = view_of(right, packed_right)
    if (present(left)) left_view = view_of(left, packed_left)
    call general_eigenpairs(view_of(a), view_of(values), right_view, left_view, queue, stat, errmsg)
    if (allocated(packed_right)) right = packed_right
    if (allocated(packed_left)) left = packed_left
  end subroutine

  subroutine svd(a, values, u, v, queue, stat, errmsg)
    SCALAR, intent(in), contiguous, target :: a(:, :)
    real(WP), intent(out), contiguous, target :: values(:)
    SCALAR, intent(out), target, optional :: u(:, :), v(:, :)
    type(gabbro_queue), intent(in), optional :: queue
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    SCALAR, allocatable, target :: packed_u(:, :), packed_v(:, :)
    type(gabbro_matrix_view) :: u_view, v_view

    if (present(u)) u_view = view_of(u, packed_u)
    if (present(v)) v_view = view_of(v, packed_v)
    call singular_triplets(view_of(a), view_of(values), u_view, v_view, queue, stat, errmsg)
    if (allocated(packed_u)) u = packed_u
    if (allocated(packed_v)) v = packed_v
  end subroutine
