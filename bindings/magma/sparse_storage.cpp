// Making, moving and converting sparse matrices and vectors.
#include <gabbro/blas.h>
#include <gabbro/io.h>
#include <gabbro/sparse_formats.h>

#include <optional>
#include <utility>

#include "magma/sparse.hpp"

namespace gabbro::magma {
namespace {

constexpr Int default_slice_rows = 32;

// Frees a matrix that a failure leaves unfinished.
struct Making {
  explicit Making(const Sparse& like) : matrix(like) {
    matrix.val = nullptr;
    matrix.row = matrix.col = nullptr;
    matrix.kept = 0;
    matrix.ownership = MagmaTrue;
  }
  Making(const Making&) = delete;
  Making& operator=(const Making&) = delete;
  ~Making() { release(matrix); }

  Sparse finish() {
    if (matrix.on_device() && matrix.storage_type != Magma_DENSE) matrix.kept = keep(std::make_shared<Kept>());
    return std::exchange(matrix, Sparse(matrix.type));
  }

  Sparse matrix;
};

void check_place(int place) {
  if (place == Magma_CPU || place == Magma_DEV) return;
  fail(MAGMA_ERR_ILLEGAL_VALUE, "a location is " + std::to_string(place) + ", but must be Magma_CPU or Magma_DEV");
}

void check_shape(Index rows, Index cols) {
  if (rows < 0 || cols < 0) fail(MAGMA_ERR_ILLEGAL_VALUE, "a size is negative");
}

Int narrow(Index count) {
  if (count > INT32_MAX) fail(MAGMA_ERR_INTERNAL_LIMIT, "the matrix has more entries than a magma_int_t can count");
  return static_cast<Int>(count);
}

gabbro_sparse_layout layout_of(const Sparse& matrix) {
  gabbro_sparse_layout layout{};
  layout.size = sizeof layout;
  const int storage = raw(matrix.storage_type);
  if (storage == Magma_CSR || storage == Magma_CUCSR) {
    layout.format = GABBRO_SPARSE_CSR;
    return layout;
  }
  if (storage != Magma_ELL && storage != Magma_SELLP) not_covered("a sparse matrix's storage_type", storage);
  layout.format = storage == Magma_ELL ? GABBRO_SPARSE_ELL : GABBRO_SPARSE_SLICED_ELL;
  layout.slice_rows = storage == Magma_ELL ? 0 : matrix.blocksize;
  layout.pads_with_first_column = 1;
  return layout;
}

// The lengths of `row`, `col` and `val`.
std::array<Index, 3> lengths(const Sparse& matrix) {
  check_shape(matrix.num_rows, matrix.num_cols);
  if (raw(matrix.storage_type) == Magma_DENSE) return {0, 0, Index{matrix.num_rows} * matrix.num_cols};
  const gabbro_sparse_format format = layout_of(matrix).format;
  if (format == GABBRO_SPARSE_ELL) {
    const Index slots = Index{matrix.num_rows} * matrix.max_nnz_row;
    return {0, slots, slots};
  }
  return {Index{format == GABBRO_SPARSE_CSR ? matrix.num_rows : matrix.numblocks} + 1, matrix.nnz, matrix.nnz};
}

gabbro_sparse_arrays arrays_of(const Call& on, const Sparse& matrix) {
  check_place(raw(matrix.memory_location));
  const auto [offsets, indices, values] = lengths(matrix);
  const auto view = [&](Array array, Index size) {
    return matrix.on_device() ? on.vector(array, size) : host_vector(array, size);
  };
  return {view(matrix.row, offsets), {}, view(matrix.col, indices), view({matrix.type, matrix.val}, values)};
}

template <class T>
void allocate(const Call& on, const Sparse& matrix, T*& array, Index bytes) {
  void* made = nullptr;
  std::optional<OnDevice> current;
  if (driver() != nullptr) current.emplace(on.queue.device);
  const Int code = (matrix.on_device() ? magma_malloc : magma_malloc_cpu)(&made, static_cast<std::size_t>(bytes));
  if (code != MAGMA_SUCCESS) fail(code, "there is no room for " + std::to_string(bytes) + " bytes");
  array = static_cast<T*>(made);
}

gabbro_sparse_arrays allocate_arrays(const Call& on, Sparse& matrix) {
  check_place(matrix.memory_location);
  const auto [offsets, indices, values] = lengths(matrix);
  if (offsets > 0) allocate(on, matrix, matrix.row, offsets * bytes_of(GABBRO_INT32));
  if (matrix.storage_type != Magma_DENSE) allocate(on, matrix, matrix.col, indices * bytes_of(GABBRO_INT32));
  allocate(on, matrix, matrix.val, values * bytes_of(matrix.type));
  return arrays_of(on, matrix);
}

Sparse described(gabbro_type type, magma_storage_t storage, magma_location_t place, Index rows, Index cols, Index nnz) {
  check_shape(rows, cols);
  Sparse matrix(type);
  matrix.storage_type = storage;
  matrix.memory_location = place;
  matrix.sym = Magma_GENERAL;
  matrix.fill_mode = MagmaFull;
  matrix.major = MagmaColMajor;
  matrix.num_rows = matrix.ld = narrow(rows);
  matrix.num_cols = narrow(cols);
  matrix.nnz = matrix.true_nnz = narrow(nnz);
  return matrix;
}

Sparse in_format(const Call& on, const gabbro_sparse* from, magma_storage_t storage, magma_location_t place,
                 Int slice_rows) {
  gabbro_sparse_info info{};
  info.size = sizeof info;
  check(gabbro_sparse_describe(from, &info));
  Making made(described(info.values.type, storage, place, info.rows, info.cols, info.nnz));
  Sparse& matrix = made.matrix;
  if (storage == Magma_SELLP) {
    matrix.blocksize = slice_rows > 0 && slice_rows <= 1024 ? slice_rows : default_slice_rows;
    matrix.alignment = 1;
  }
  const gabbro_sparse_layout layout = layout_of(matrix);
  gabbro_format_sizes sizes{};
  sizes.size = sizeof sizes;
  check(gabbro_sparse_format_sizes(on, from, &layout, &sizes));
  if (storage == Magma_ELL) matrix.max_nnz_row = info.rows == 0 ? 0 : narrow(sizes.values / info.rows);
  if (storage == Magma_SELLP) matrix.numblocks = narrow(sizes.offsets - 1);
  if (storage == Magma_SELLP) matrix.nnz = narrow(sizes.values);
  check(gabbro_sparse_to_format(on, from, &layout, allocate_arrays(on, matrix)));
  check(gabbro_queue_finish(on));
  return made.finish();
}

// A card subtracts the indices' bits as floats. It keeps subnormal numbers, so only equal ones give 0.
bool are_equal(Call& on, const Vector& indices, const gabbro_buffer* copy) {
  if (indices.size == 0) return true;
  const Vector earlier{GABBRO_FLOAT, gabbro_buffer_address(copy), indices.size, 1};
  if (driver() == nullptr) {
    const char* const first = static_cast<const char*>(earlier.data.handle) + earlier.data.offset;
    return std::memcmp(indices.data.handle, first, indices.size * bytes_of(indices.type)) == 0;
  }
  const Vector difference = on.clone(earlier);
  check(gabbro_axpy(on, constant(GABBRO_FLOAT, -1), {GABBRO_FLOAT, indices.data, indices.size, 1}, difference));
  float sum = 1;
  check(gabbro_asum(on, difference, host_scalar(&sum)));
  return sum == 0;
}

// The caller may have changed any of the arrays since the last product. A graph that is being captured cannot look.
void update_plan(Call& on, const Sparse& a, Kept& kept) {
  const gabbro_sparse_arrays arrays = arrays_of(on, a);
  const std::array pattern{arrays.offsets, arrays.col_indices};
  const gabbro_sparse_layout layout = layout_of(a);
  const std::array<Index, 6> shape{a.num_rows,        a.num_cols,      layout.format,
                                   layout.slice_rows, pattern[0].size, pattern[1].size};
  const auto is_unchanged = [&](std::size_t k) { return are_equal(on, pattern[k], kept.pattern[k].get()); };
  if (kept.planned_on == on && kept.shape == shape && (on.queue.capturing() || (is_unchanged(0) && is_unchanged(1)))) {
    return check(gabbro_sparse_update(on, kept.plan.get(), arrays.values));
  }
  kept.planned_on = nullptr;
  kept.plan = assemble(on, a);
  for (std::size_t k = 0; k < pattern.size(); ++k) {
    gabbro_buffer* made = nullptr;
    check(gabbro_buffer_create(on, GABBRO_INT32, pattern[k].size, &made));
    kept.pattern[k].reset(made);
    on.copy(pattern[k], Vector{GABBRO_INT32, gabbro_buffer_address(made), pattern[k].size, 1});
  }
  kept.shape = shape;
  kept.planned_on = on;
}

}  // namespace

void release(Sparse matrix) {
  const int place = raw(matrix.memory_location);
  if (raw(matrix.ownership) != MagmaTrue || (place != Magma_CPU && place != Magma_DEV)) return;
  for (void* array : std::initializer_list<void*>{matrix.val, matrix.row, matrix.col}) {
    (place == Magma_DEV ? magma_free : magma_free_cpu)(array);
  }
  forget(matrix.kept);
}

Sparse borrow_csr(Int rows, Int cols, Int* offsets, Int* indices, Array values) {
  require({rows >= 0, cols >= 0, offsets != nullptr});
  Sparse matrix = described(values.type, Magma_CSR, Magma_CPU, rows, cols, offsets[rows]);
  matrix.row = offsets;
  matrix.col = indices;
  matrix.val = static_cast<float*>(values.data);
  return matrix;
}

Sparse borrow_dense(Int rows, Int cols, Array values, magma_location_t place) {
  Sparse vectors = described(values.type, Magma_DENSE, place, rows, cols, Index{rows} * cols);
  vectors.val = static_cast<float*>(values.data);
  return vectors;
}

Sparse filled(Call& on, magma_location_t place, Int rows, Int cols, Array value) {
  Making made(borrow_dense(rows, cols, value, place));
  const Vector all = allocate_arrays(on, made.matrix).values;
  if (place == Magma_DEV) check(gabbro_fill(on, host_scalar(value), all));
  for (Index i = 0; place == Magma_CPU && i < all.size; ++i) store({all.type, all.data.handle}, i, load(value, 0));
  return made.finish();
}

Sparse transfer(Call& on, const Sparse& from, magma_location_t place) {
  if (from.num_rows == 0 && from.val == nullptr && from.row == nullptr) return Sparse(from.type);
  const gabbro_sparse_arrays source = arrays_of(on, from);
  Making made(from);
  made.matrix.memory_location = place;
  const gabbro_sparse_arrays target = allocate_arrays(on, made.matrix);
  on.copy(source.offsets, target.offsets);
  on.copy(source.col_indices, target.col_indices);
  on.copy(source.values, target.values);
  check(gabbro_queue_finish(on));
  return made.finish();
}

Sparse convert(Call& on, const Sparse& from, magma_storage_t format, Int slice_rows) {
  if (raw(from.storage_type) == format) return transfer(on, from, from.on_device() ? Magma_DEV : Magma_CPU);
  return in_format(on, assemble(on, from).get(), format, from.memory_location, slice_rows);
}

Sparse read_file(Call& on, gabbro_type type, const char* path) {
  gabbro_sparse* read = nullptr;
  check(gabbro_read_sparse(on, path, type, nullptr, nullptr, &read));
  return in_format(on, SparseHandle(read).get(), Magma_CSR, Magma_CPU, 0);
}

Matrix elements(const Call& on, const Sparse& vectors) {
  if (raw(vectors.storage_type) != Magma_DENSE) not_covered("a vector's storage_type", raw(vectors.storage_type));
  const Index rows = vectors.num_rows;
  const Index cols = vectors.num_cols;
  const bool by_rows = cols > 1 && raw(vectors.major) == MagmaRowMajor;
  return {vectors.type, arrays_of(on, vectors).values.data, rows, cols, by_rows ? cols : 1, by_rows ? 1 : rows};
}

SparseHandle assemble(const Call& on, const Sparse& matrix) {
  const gabbro_sparse_layout layout = layout_of(matrix);
  gabbro_sparse* made = nullptr;
  check(
      gabbro_sparse_from_format(on, matrix.num_rows, matrix.num_cols, &layout, arrays_of(on, matrix), nullptr, &made));
  return SparseHandle(made);
}

// A plan is kept only for a matrix that was made here on the device.
void multiply(Call& on, Array alpha, const Sparse& a, const Sparse& x, Array beta, const Sparse& y) {
  const std::shared_ptr<Kept> kept = a.on_device() ? find_kept(a.kept) : nullptr;
  std::unique_lock<std::mutex> lock;
  if (kept) {
    lock = std::unique_lock(kept->mutex);
    update_plan(on, a, *kept);
  }
  const SparseHandle once = kept ? nullptr : assemble(on, a);
  const gabbro_sparse* const plan = kept ? kept->plan.get() : once.get();
  const Matrix from = on.stage(elements(on, x));
  const Matrix to = on.stage(elements(on, y));
  if (from.cols != to.cols) fail(MAGMA_ERR_ILLEGAL_VALUE, "x and y differ in their numbers of columns");
  for (Index j = 0; j < to.cols; ++j) {
    check(gabbro_sparse_multiply(on, GABBRO_OP_NONE, host_scalar(alpha), plan, column(from, j), host_scalar(beta),
                                 column(to, j)));
  }
  on.copy(to, elements(on, y));
}

}  // namespace gabbro::magma
