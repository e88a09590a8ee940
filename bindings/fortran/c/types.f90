! Written by generate.py from the C headers, which have the documentation. Do not edit.
module gabbro_c_types
  use, intrinsic :: iso_c_binding
  implicit none
  private

  ! The sizes below are those of a 64-bit machine. On any other, this line is an error.
  integer(merge(c_int, -1, c_size_t == c_int64_t)), parameter :: needs_64_bits = 0

  type, bind(c), public :: gabbro_device_info
    integer(c_size_t) :: size = 64
    type(c_ptr) :: id = c_null_ptr
    type(c_ptr) :: name = c_null_ptr
    integer(c_int32_t) :: backend = 0
    integer(c_int32_t) :: fp64 = 0
    integer(c_int64_t) :: memory_bytes = 0
    integer(c_int64_t) :: max_alloc_bytes = 0
    integer(c_int64_t) :: compute_units = 0
    type(c_ptr) :: unusable = c_null_ptr
  end type

  type, bind(c), public :: gabbro_address
    type(c_ptr) :: device = c_null_ptr
    type(c_ptr) :: handle = c_null_ptr
    integer(c_int64_t) :: offset = 0
  end type

  type, bind(c), public :: gabbro_scalar_view
    integer(c_int32_t) :: type = 0
    type(gabbro_address) :: data = gabbro_address()
  end type

  type, bind(c), public :: gabbro_vector_view
    integer(c_int32_t) :: type = 0
    type(gabbro_address) :: data = gabbro_address()
    integer(c_int64_t) :: size = 0
    integer(c_int64_t) :: stride = 0
  end type

  type, bind(c), public :: gabbro_matrix_view
    integer(c_int32_t) :: type = 0
    type(gabbro_address) :: data = gabbro_address()
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: row_stride = 0
    integer(c_int64_t) :: col_stride = 0
  end type

  type, bind(c), public :: gabbro_batch_view
    integer(c_int32_t) :: type = 0
    type(gabbro_address) :: data = gabbro_address()
    integer(c_int64_t) :: count = 0
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: row_stride = 0
    integer(c_int64_t) :: col_stride = 0
    integer(c_int64_t) :: stride = 0
    type(gabbro_address) :: offsets = gabbro_address()
    type(gabbro_address) :: pointers = gabbro_address()
    type(gabbro_address) :: each_rows = gabbro_address()
    type(gabbro_address) :: each_cols = gabbro_address()
    type(gabbro_address) :: each_leading = gabbro_address()
  end type

  type, bind(c), public :: gabbro_batched_options
    integer(c_size_t) :: size = 64
    type(gabbro_vector_view) :: active = gabbro_vector_view()
    integer(c_int32_t) :: pivoting = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_queue_options
    integer(c_size_t) :: size = 16
    integer(c_int32_t) :: single_precision = 0
    integer(c_int32_t) :: threads = 0
  end type

  type, bind(c), public :: gabbro_queue_counters
    integer(c_size_t) :: size = 64
    integer(c_int64_t) :: launches = 0
    integer(c_int64_t) :: tuned_launches = 0
    integer(c_int64_t) :: uploads = 0
    integer(c_int64_t) :: uploaded_bytes = 0
    integer(c_int64_t) :: downloads = 0
    integer(c_int64_t) :: downloaded_bytes = 0
    integer(c_int64_t) :: waits = 0
  end type

  type, bind(c), public :: gabbro_band_view
    type(gabbro_batch_view) :: storage = gabbro_batch_view()
    integer(c_int64_t) :: lower = 0
    integer(c_int64_t) :: upper = 0
    type(gabbro_address) :: each_lower = gabbro_address()
    type(gabbro_address) :: each_upper = gabbro_address()
    integer(c_int64_t) :: rectangular = 0
    integer(c_int64_t) :: rows = 0
    type(gabbro_address) :: each_rows = gabbro_address()
  end type

  type, bind(c), public :: gabbro_sparse_options
    integer(c_size_t) :: size = 24
    integer(c_int32_t) :: index_base = 0
    integer(c_int32_t) :: wide_indices = 0
    integer(c_int32_t) :: storage = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_sparse_info
    integer(c_size_t) :: size = 184
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: nnz = 0
    integer(c_int64_t) :: assembled = 0
    type(gabbro_vector_view) :: row_offsets = gabbro_vector_view()
    type(gabbro_vector_view) :: col_indices = gabbro_vector_view()
    type(gabbro_vector_view) :: values = gabbro_vector_view()
  end type

  type, bind(c), public :: gabbro_plan_info
    integer(c_size_t) :: size = 24
    integer(c_int32_t) :: storage = 0
    integer(c_int64_t) :: bytes = 0
  end type

  type, bind(c), public :: gabbro_matrix_free
    integer(c_size_t) :: size = 112
    integer(c_int32_t) :: type = 0
    integer(c_int32_t) :: hermitian = 0
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    type(c_funptr) :: apply = c_null_funptr
    type(c_funptr) :: destroy = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    type(gabbro_vector_view) :: diagonal = gabbro_vector_view()
    type(c_funptr) :: apply_adjoint = c_null_funptr
  end type

  type, bind(c), public :: gabbro_precond_options
    integer(c_size_t) :: size = 152
    integer(c_int32_t) :: on_update = 0
    integer(c_int32_t) :: full_precision = 0
    integer(c_int64_t) :: block_size = 0
    integer(c_int64_t) :: degree = 0
    integer(c_int64_t) :: fill_level = 0
    integer(c_int64_t) :: sweeps = 0
    real(c_double) :: drop_tolerance = 0
    real(c_double) :: fill_factor = 0
    real(c_double) :: relaxation = 0
    real(c_double) :: strength = 0
    integer(c_int64_t) :: coarse_size = 0
    type(gabbro_matrix_view) :: near_null_space = gabbro_matrix_view()
  end type

  type, bind(c), public :: gabbro_preconditioner_info
    integer(c_size_t) :: size = 64
    integer(c_int32_t) :: kind = 0
    integer(c_int32_t) :: outcome = 0
    integer(c_int64_t) :: row = 0
    integer(c_int64_t) :: nnz = 0
    integer(c_int64_t) :: levels = 0
    real(c_double) :: shift = 0
    real(c_double) :: setup_seconds = 0
    integer(c_int32_t) :: single_precision = 0
    integer(c_int32_t) :: hermitian = 0
  end type

  type, bind(c), public :: gabbro_solver_options
    integer(c_size_t) :: size = 88
    integer(c_int32_t) :: method = 0
    integer(c_int32_t) :: precond = 0
    real(c_double) :: tolerance = 0
    real(c_double) :: absolute_tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    integer(c_int64_t) :: restart = 0
    real(c_double) :: rank_threshold = 0
    integer(c_int32_t) :: mixed_precision = 0
    integer(c_int32_t) :: forbid_direct = 0
    integer(c_int64_t) :: shadow_vectors = 0
    type(c_ptr) :: precond_options = c_null_ptr
    type(c_ptr) :: preconditioner = c_null_ptr
  end type

  type, bind(c), public :: gabbro_solve_options
    integer(c_size_t) :: size = 112
    real(c_double) :: tolerance = 0
    real(c_double) :: absolute_tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    type(gabbro_vector_view) :: guess = gabbro_vector_view()
    type(c_funptr) :: monitor = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    integer(c_int64_t) :: check_interval = 0
    integer(c_int32_t) :: last_iterate = 0
    integer(c_int32_t) :: op = 0
  end type

  type, bind(c), public :: gabbro_report
    integer(c_size_t) :: size = 144
    integer(c_int32_t) :: outcome = 0
    integer(c_int32_t) :: method = 0
    integer(c_int32_t) :: precond = 0
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 0
    real(c_double) :: setup_seconds = 0
    real(c_double) :: solve_seconds = 0
    integer(c_int64_t) :: row = 0
    type(c_ptr) :: message = c_null_ptr
    type(c_ptr) :: history = c_null_ptr
    integer(c_int64_t) :: column = 0
    real(c_double) :: normal_residual = 0
    real(c_double) :: backward_error = 0
    real(c_double) :: condition = 0
    integer(c_int64_t) :: rank = 0
    integer(c_int32_t) :: singular = 0
    integer(c_int32_t) :: mixed = 0
    real(c_double) :: removed = 0
    integer(c_int64_t) :: attempts = 0
  end type

  type, bind(c), public :: gabbro_attempt
    integer(c_size_t) :: size = 64
    integer(c_int32_t) :: method = 0
    integer(c_int32_t) :: precond = 0
    integer(c_int32_t) :: outcome = 0
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 0
    real(c_double) :: setup_seconds = 0
    real(c_double) :: solve_seconds = 0
    type(c_ptr) :: reason = c_null_ptr
  end type

  type, bind(c), public :: gabbro_batched_sparse_solver_options
    integer(c_size_t) :: size = 48
    integer(c_int32_t) :: method = 0
    integer(c_int32_t) :: precond = 0
    real(c_double) :: tolerance = 0
    real(c_double) :: absolute_tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    integer(c_int32_t) :: index_base = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_batched_sparse_solve_options
    integer(c_size_t) :: size = 184
    real(c_double) :: tolerance = 0
    real(c_double) :: absolute_tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    type(gabbro_vector_view) :: tolerances = gabbro_vector_view()
    type(gabbro_vector_view) :: absolute_tolerances = gabbro_vector_view()
    type(gabbro_vector_view) :: active = gabbro_vector_view()
    integer(c_int32_t) :: x_is_guess = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_batched_sparse_results
    integer(c_size_t) :: size = 200
    type(gabbro_vector_view) :: outcomes = gabbro_vector_view()
    type(gabbro_vector_view) :: iterations = gabbro_vector_view()
    type(gabbro_vector_view) :: residuals = gabbro_vector_view()
    type(gabbro_vector_view) :: rows = gabbro_vector_view()
  end type

  type, bind(c), public :: gabbro_band_matrix_view
    type(gabbro_matrix_view) :: storage = gabbro_matrix_view()
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: lower = 0
    integer(c_int64_t) :: upper = 0
  end type

  type, bind(c), public :: gabbro_pool_usage
    integer(c_size_t) :: size = 40
    integer(c_int64_t) :: used_bytes = 0
    integer(c_int64_t) :: peak_bytes = 0
    integer(c_int64_t) :: held_bytes = 0
    integer(c_int64_t) :: driver_allocations = 0
  end type

  type, bind(c), public :: gabbro_allocator
    integer(c_size_t) :: size = 32
    type(c_funptr) :: allocate = c_null_funptr
    type(c_funptr) :: release = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
  end type

  type, bind(c), public :: gabbro_factor_options
    integer(c_size_t) :: size = 56
    integer(c_int32_t) :: in_place = 0
    integer(c_int32_t) :: triangle = 0
    integer(c_int32_t) :: symmetric = 0
    integer(c_int32_t) :: band_storage = 0
    integer(c_int64_t) :: lower = 0
    integer(c_int64_t) :: upper = 0
    real(c_double) :: rank_threshold = 0
    type(c_ptr) :: owner = c_null_ptr
  end type

  type, bind(c), public :: gabbro_factorization_info
    integer(c_size_t) :: size = 216
    integer(c_int32_t) :: kind = 0
    integer(c_int32_t) :: outcome = 0
    type(c_ptr) :: message = c_null_ptr
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: position = 0
    integer(c_int64_t) :: rank = 0
    type(gabbro_matrix_view) :: factors = gabbro_matrix_view()
    type(gabbro_vector_view) :: pivots = gabbro_vector_view()
    type(gabbro_vector_view) :: scalars = gabbro_vector_view()
  end type

  type, bind(c), public :: gabbro_lstsq_options
    integer(c_size_t) :: size = 24
    real(c_double) :: rank_threshold = 0
    integer(c_int32_t) :: first_path = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_lstsq_report
    integer(c_size_t) :: size = 40
    integer(c_int32_t) :: outcome = 0
    integer(c_int32_t) :: path = 0
    integer(c_int64_t) :: rank = 0
    real(c_double) :: rcond = 0
    integer(c_int64_t) :: refinements = 0
  end type

  type, bind(c), public :: gabbro_ranks_info
    integer(c_size_t) :: size = 32
    integer(c_int32_t) :: rank = 0
    integer(c_int32_t) :: count = 0
    integer(c_int32_t) :: node_rank = 0
    integer(c_int32_t) :: node_count = 0
    integer(c_int32_t) :: gpu_aware = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_ranks_counters
    integer(c_size_t) :: size = 40
    integer(c_int64_t) :: reductions = 0
    integer(c_int64_t) :: exchanges = 0
    integer(c_int64_t) :: messages = 0
    integer(c_int64_t) :: sent_bytes = 0
  end type

  type, bind(c), public :: gabbro_message
    integer(c_int64_t) :: rank = 0
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: bytes = 0
  end type

  type, bind(c), public :: gabbro_transport
    integer(c_size_t) :: size = 80
    type(c_ptr) :: user = c_null_ptr
    type(c_funptr) :: join = c_null_funptr
    type(c_funptr) :: reduce = c_null_funptr
    type(c_funptr) :: all_to_all = c_null_funptr
    type(c_funptr) :: start_exchange = c_null_funptr
    type(c_funptr) :: finish_exchange = c_null_funptr
    type(c_funptr) :: interrupt = c_null_funptr
    type(c_funptr) :: explain = c_null_funptr
    type(c_funptr) :: destroy = c_null_funptr
  end type

  type, bind(c), public :: gabbro_distributed_info
    integer(c_size_t) :: size = 72
    integer(c_int64_t) :: order = 0
    integer(c_int64_t) :: nnz = 0
    integer(c_int64_t) :: first_row = 0
    integer(c_int64_t) :: local_rows = 0
    integer(c_int64_t) :: local_nnz = 0
    integer(c_int64_t) :: assembled = 0
    integer(c_int64_t) :: ghosts = 0
    integer(c_int64_t) :: neighbours = 0
  end type

  type, bind(c), public :: gabbro_doctor_options
    integer(c_size_t) :: size = 24
    integer(c_int32_t) :: topics = 0
    type(c_ptr) :: device = c_null_ptr
  end type

  type, bind(c), public :: gabbro_finding
    integer(c_size_t) :: size = 48
    integer(c_int32_t) :: topic = 0
    integer(c_int32_t) :: health = 0
    type(c_ptr) :: subject = c_null_ptr
    type(c_ptr) :: detail = c_null_ptr
    type(c_ptr) :: advice = c_null_ptr
    real(c_double) :: seconds = 0
  end type

  type, bind(c), public :: gabbro_eigen_report
    integer(c_size_t) :: size = 48
    integer(c_int32_t) :: outcome = 0
    integer(c_int32_t) :: on_host = 0
    integer(c_int64_t) :: count = 0
    integer(c_int64_t) :: rank = 0
    integer(c_int64_t) :: row = 0
    integer(c_int64_t) :: iterations = 0
  end type

  type, bind(c), public :: gabbro_eig_options
    integer(c_size_t) :: size = 16
    integer(c_int32_t) :: no_balancing = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_eigh_options
    integer(c_size_t) :: size = 48
    integer(c_int32_t) :: triangle = 0
    integer(c_int32_t) :: range = 0
    integer(c_int64_t) :: first = 0
    integer(c_int64_t) :: count = 0
    real(c_double) :: low = 0
    real(c_double) :: high = 0
  end type

  type, bind(c), public :: gabbro_term
    integer(c_size_t) :: size = 168
    integer(c_int32_t) :: kind = 0
    integer(c_int32_t) :: op = 0
    type(gabbro_vector_view) :: vector = gabbro_vector_view()
    type(gabbro_scalar_view) :: scalar = gabbro_scalar_view()
    type(gabbro_matrix_view) :: dense = gabbro_matrix_view()
    type(c_ptr) :: sparse = c_null_ptr
  end type

  type, bind(c), public :: gabbro_host_operator
    integer(c_size_t) :: size = 368
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    type(gabbro_vector_view) :: row_offsets = gabbro_vector_view()
    type(gabbro_vector_view) :: col_indices = gabbro_vector_view()
    type(gabbro_vector_view) :: values = gabbro_vector_view()
    type(gabbro_matrix_view) :: dense = gabbro_matrix_view()
    integer(c_int32_t) :: index_base = 0
    integer(c_int32_t) :: has_null_space = 0
    type(gabbro_matrix_view) :: null_space = gabbro_matrix_view()
    type(gabbro_matrix_view) :: left_null_space = gabbro_matrix_view()
  end type

  type, bind(c), public :: gabbro_host_options
    integer(c_size_t) :: size = 24
    integer(c_int32_t) :: device_precision = 0
    integer(c_int32_t) :: threads = 0
    integer(c_int32_t) :: stay_on_device = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_read_options
    integer(c_size_t) :: size = 64
    integer(c_int32_t) :: threads = 0
    integer(c_int32_t) :: finite_only = 0
    type(c_funptr) :: progress = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    integer(c_int32_t) :: expect_vector = 0
    integer(c_int32_t) :: reserved = 0
    integer(c_int32_t) :: part = 0
    integer(c_int32_t) :: parts = 0
    integer(c_int64_t) :: part_block = 0
    type(c_funptr) :: warn = c_null_funptr
  end type

  type, bind(c), public :: gabbro_input_info
    integer(c_size_t) :: size = 80
    type(c_ptr) :: name = c_null_ptr
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: nnz = 0
    integer(c_int32_t) :: field = 0
    integer(c_int32_t) :: symmetry = 0
    integer(c_int32_t) :: dense = 0
    integer(c_int32_t) :: reserved = 0
    type(c_ptr) :: warning = c_null_ptr
    integer(c_int64_t) :: first_row = 0
    integer(c_int64_t) :: whole_rows = 0
  end type

  type, bind(c), public :: gabbro_write_options
    integer(c_size_t) :: size = 16
    integer(c_int32_t) :: threads = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_inspection
    integer(c_size_t) :: size = 176
    integer(c_int64_t) :: zero_entries = 0
    integer(c_int64_t) :: nan_entries = 0
    integer(c_int64_t) :: infinite_entries = 0
    integer(c_int32_t) :: symmetric = 0
    integer(c_int32_t) :: skew_symmetric = 0
    integer(c_int32_t) :: hermitian = 0
    integer(c_int32_t) :: symmetric_pattern = 0
    real(c_double) :: asymmetry = 0
    integer(c_int64_t) :: shortest_row = 0
    integer(c_int64_t) :: longest_row = 0
    integer(c_int64_t) :: empty_rows = 0
    integer(c_int64_t) :: empty_cols = 0
    integer(c_int64_t) :: lower_bandwidth = 0
    integer(c_int64_t) :: upper_bandwidth = 0
    integer(c_int64_t) :: positive_diagonal = 0
    integer(c_int64_t) :: negative_diagonal = 0
    integer(c_int64_t) :: zero_diagonal = 0
    integer(c_int64_t) :: dominant_rows = 0
    real(c_double) :: least_diagonal = 0
    real(c_double) :: largest_diagonal = 0
    real(c_double) :: least_nonzero = 0
    real(c_double) :: largest_entry = 0
    real(c_double) :: frobenius_norm = 0
  end type

  type, bind(c), public :: gabbro_solver_choice
    integer(c_size_t) :: size = 24
    integer(c_int32_t) :: method = 0
    integer(c_int32_t) :: precond = 0
    type(c_ptr) :: reason = c_null_ptr
  end type

  type, bind(c), public :: gabbro_queue_list
    integer(c_size_t) :: size = 32
    type(c_ptr) :: queues = c_null_ptr
    integer(c_int64_t) :: count = 0
    type(c_ptr) :: shares = c_null_ptr
  end type

  type, bind(c), public :: gabbro_near_null_space_info
    integer(c_size_t) :: size = 32
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: block_size = 0
    integer(c_int32_t) :: exact = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_matching_info
    integer(c_size_t) :: size = 24
    integer(c_int64_t) :: rank = 0
    integer(c_int32_t) :: unit_diagonal = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_sparse_eigh_options
    integer(c_size_t) :: size = 160
    integer(c_int32_t) :: which = 0
    integer(c_int32_t) :: method = 0
    real(c_double) :: tolerance = 0
    real(c_double) :: absolute_tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    integer(c_int64_t) :: extra_vectors = 0
    type(gabbro_matrix_view) :: start = gabbro_matrix_view()
    type(c_funptr) :: monitor = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    integer(c_int64_t) :: seed = 0
    integer(c_int32_t) :: precond = 0
    integer(c_int32_t) :: reserved = 0
    type(c_ptr) :: precond_options = c_null_ptr
    type(c_ptr) :: preconditioner = c_null_ptr
  end type

  type, bind(c), public :: gabbro_sparse_svd_options
    integer(c_size_t) :: size = 128
    real(c_double) :: tolerance = 0
    real(c_double) :: absolute_tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    integer(c_int64_t) :: extra_vectors = 0
    type(gabbro_matrix_view) :: start = gabbro_matrix_view()
    type(c_funptr) :: monitor = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    integer(c_int64_t) :: seed = 0
  end type

  type, bind(c), public :: gabbro_sparse_eigen_report
    integer(c_size_t) :: size = 72
    integer(c_int32_t) :: outcome = 0
    integer(c_int32_t) :: method = 0
    integer(c_int32_t) :: precond = 0
    integer(c_int32_t) :: reserved = 0
    integer(c_int64_t) :: converged_count = 0
    integer(c_int64_t) :: iterations = 0
    integer(c_int64_t) :: products = 0
    real(c_double) :: residual = 0
    real(c_double) :: norm = 0
    type(c_ptr) :: message = c_null_ptr
  end type

  type, bind(c), public :: gabbro_sparse_layout
    integer(c_size_t) :: size = 56
    integer(c_int32_t) :: format = 0
    integer(c_int32_t) :: index_base = 0
    integer(c_int64_t) :: block_rows = 0
    integer(c_int64_t) :: block_cols = 0
    integer(c_int64_t) :: slice_rows = 0
    integer(c_int32_t) :: blocks_by_columns = 0
    integer(c_int32_t) :: offsets_count_slots = 0
    integer(c_int32_t) :: pads_with_first_column = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c), public :: gabbro_sparse_arrays
    type(gabbro_vector_view) :: offsets = gabbro_vector_view()
    type(gabbro_vector_view) :: row_indices = gabbro_vector_view()
    type(gabbro_vector_view) :: col_indices = gabbro_vector_view()
    type(gabbro_vector_view) :: values = gabbro_vector_view()
  end type

  type, bind(c), public :: gabbro_format_sizes
    integer(c_size_t) :: size = 40
    integer(c_int64_t) :: offsets = 0
    integer(c_int64_t) :: row_indices = 0
    integer(c_int64_t) :: col_indices = 0
    integer(c_int64_t) :: values = 0
  end type

  type, bind(c), public :: gabbro_triangular_options
    integer(c_size_t) :: size = 24
    integer(c_int32_t) :: diagonal = 0
    integer(c_int32_t) :: reserved = 0
    integer(c_int64_t) :: sweeps = 0
  end type

  type, bind(c), public :: gabbro_triangular_info
    integer(c_size_t) :: size = 48
    integer(c_int32_t) :: outcome = 0
    integer(c_int64_t) :: row = 0
    integer(c_int64_t) :: nnz = 0
    integer(c_int64_t) :: levels = 0
    integer(c_int64_t) :: bytes = 0
  end type

  type, bind(c), public :: gabbro_svd_options
    integer(c_size_t) :: size = 16
    real(c_double) :: rank_threshold = 0
  end type

  type, bind(c), public :: gabbro_svd_randomized_options
    integer(c_size_t) :: size = 40
    integer(c_int64_t) :: oversampling = 0
    integer(c_int64_t) :: passes = 0
    real(c_double) :: tolerance = 0
    integer(c_int64_t) :: seed = 0
  end type
end module
