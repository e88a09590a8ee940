#include <gabbro/distributed.h>

#include <array>

#include "api/operator_handle.hpp"
#include "api/ranks_handle.hpp"
#include "api/sparse_products.hpp"
#include "blas/level1.hpp"
#include "sparse/across/assemble.hpp"
#include "sparse/across/function.hpp"
#include "sparse/across/matrix.hpp"

struct gabbro_distributed : gabbro::impl::Counted {
  template <class T>
  using Of = std::shared_ptr<gabbro::impl::DistributedMatrix<T>>;

  explicit gabbro_distributed(gabbro::impl::OfAnyScalar<Of> made) : matrix(std::move(made)) {}

  gabbro::impl::OfAnyScalar<Of> matrix;
};

namespace gabbro::impl {
namespace {

struct Arrays {
  RowForm form;
  gabbro_vector_view row_data;
  gabbro_vector_view columns;
  gabbro_vector_view values;
};

void refuse_capture(const Queue& queue) {
  require(!queue.stream().capturing(), "it waits for other ranks, and so cannot be captured in a graph");
}

SharedPartition make_partition(gabbro_ranks& ranks, Index local_rows) {
  require(local_rows >= 0, "local_rows is ", local_rows, ", but must not be negative");
  check_sparse_shape(local_rows, local_rows);
  return std::make_shared<const Partition>(share(&ranks), local_rows);
}

std::unique_ptr<gabbro_distributed> assemble(gabbro_ranks& ranks, Queue& queue, Index local_rows, const Arrays& arrays,
                                             const gabbro_sparse_options& options) {
  refuse_capture(queue);
  check_precision(queue, arrays.values.type);
  const SharedPartition partition = make_partition(ranks, local_rows);
  return with_scalar_type(arrays.values.type, "values", [&]<class T>(T) {
    const auto values = vector_operand<const T>(queue, arrays.values, "values", Place::device_or_host);
    const GivenIndices given{.count = values.size(),
                             .form = arrays.form,
                             .row_data = arrays.form == RowForm::indices
                                             ? index_operand(queue, arrays.row_data, "row_indices", values.size())
                                             : index_operand(queue, arrays.row_data, "row_offsets", local_rows + 1),
                             .columns = index_operand(queue, arrays.columns, "col_indices", values.size()),
                             .base = options.index_base};
    require_same_arithmetic(ranks, queue, type_tag<T>);
    auto [own, coupling, coupled_rows, ghosts] = split_pattern(queue, *partition, given);
    NarrowCsr<T> rest = with_values(queue, coupled_rows.size(), std::ssize(ghosts), std::move(coupling), values);
    auto matrix = std::make_shared<DistributedMatrix<T>>(
        queue, partition, partition, with_values(queue, local_rows, local_rows, std::move(own), values),
        Coupling<T>{std::move(coupled_rows), std::move(rest), std::move(ghosts)},
        static_cast<Storage>(options.storage));
    return std::make_unique<gabbro_distributed>(std::move(matrix));
  });
}

gabbro_status create(const char* operation, gabbro_ranks* ranks, gabbro_queue* queue, Index local_rows,
                     const Arrays& arrays, const gabbro_sparse_options* options, gabbro_distributed** matrix) {
  return guarded(operation, [&] {
    std::unique_ptr<gabbro_distributed> made;
    not_null(ranks, "ranks").together([&] {
      not_null(matrix, "matrix");
      made = assemble(*ranks, not_null(queue, "queue"), local_rows, arrays, sparse_options(options));
    });
    *matrix = made.release();
  });
}

// Calls body(queue, matrix) on all ranks together, once the typed matrix is known to be on the queue's device.
template <class Body>
void with_matrix(gabbro_queue* queue, const gabbro_distributed* handle, Body body) {
  const auto call = [&](const auto& matrix) {
    together(matrix->partition(), [&] {
      Queue& on = not_null(queue, "queue");
      check_same_device(on, &matrix->device(), "the matrix");
      refuse_capture(on);
      body(on, *matrix);
    });
  };
  std::visit(call, not_null(handle, "matrix").matrix);
}

template <class T>
T& host_result(const Queue& queue, const gabbro_scalar_view& result) {
  const Pointer<T> place = scalar_operand<T>(queue, result, "result");
  require(place.on_host() || queue.traits().backend == Backend::cpu,
          "result lies on the device, but must lie on the host");
  return *place.raw();
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_distributed_from_csr(gabbro_ranks* ranks, gabbro_queue* queue, int64_t local_rows,
                                          gabbro_vector_view row_offsets, gabbro_vector_view col_indices,
                                          gabbro_vector_view values, const gabbro_sparse_options* options,
                                          gabbro_distributed** matrix) {
  return create("DistributedMatrix::from_csr", ranks, queue, local_rows,
                {RowForm::offsets, row_offsets, col_indices, values}, options, matrix);
}

gabbro_status gabbro_distributed_from_triplets(gabbro_ranks* ranks, gabbro_queue* queue, int64_t local_rows,
                                               gabbro_vector_view row_indices, gabbro_vector_view col_indices,
                                               gabbro_vector_view values, const gabbro_sparse_options* options,
                                               gabbro_distributed** matrix) {
  return create("DistributedMatrix::from_triplets", ranks, queue, local_rows,
                {RowForm::indices, row_indices, col_indices, values}, options, matrix);
}

void gabbro_distributed_retain(gabbro_distributed* matrix) { retain(matrix); }

void gabbro_distributed_release(gabbro_distributed* matrix) { release(matrix); }

gabbro_status gabbro_distributed_update(gabbro_queue* queue, gabbro_distributed* matrix, gabbro_vector_view values) {
  return guarded("DistributedMatrix::update", [&] {
    with_matrix(queue, matrix, [&]<class T>(Queue& on, DistributedMatrix<T>& a) {
      const auto checked = vector_operand<const T>(on, values, "values", a.assembled(), Place::device_or_host);
      a.partition()->ranks().sum(0);  // No rank's values change if another's are refused.
      a.update(on, checked);
    });
  });
}

gabbro_status gabbro_distributed_describe(const gabbro_distributed* matrix, gabbro_distributed_info* info) {
  return guarded("DistributedMatrix", [&] {
    const auto describe = [](const auto& a) {
      return gabbro_distributed_info{.size = sizeof(gabbro_distributed_info),
                                     .order = a->partition()->order(),
                                     .nnz = a->nnz(),
                                     .first_row = a->partition()->first(),
                                     .local_rows = a->rows(),
                                     .local_nnz = a->local_nnz(),
                                     .assembled = a->assembled(),
                                     .ghosts = std::ssize(a->halo().ghosts()),
                                     .neighbours = a->halo().neighbours()};
    };
    write_struct(std::visit(describe, not_null(matrix, "matrix").matrix), output_struct(info, "info"));
  });
}

gabbro_status gabbro_distributed_multiply(gabbro_queue* queue, gabbro_op op, gabbro_scalar_view alpha,
                                          const gabbro_distributed* matrix, gabbro_vector_view x,
                                          gabbro_scalar_view beta, gabbro_vector_view y) {
  return guarded("multiply", [&] {
    with_matrix(queue, matrix, [&]<class T>(Queue& on, const DistributedMatrix<T>& a) {
      multiply_checked<T>(on, op, alpha, a, x, beta, y);
    });
  });
}

gabbro_status gabbro_distributed_residual(gabbro_queue* queue, const gabbro_distributed* matrix, gabbro_vector_view x,
                                          gabbro_vector_view b, gabbro_vector_view r) {
  return guarded("residual", [&] {
    with_matrix(queue, matrix,
                [&]<class T>(Queue& on, const DistributedMatrix<T>& a) { residual_checked<T>(on, a, x, b, r); });
  });
}

gabbro_status gabbro_distributed_dot(gabbro_ranks* ranks, gabbro_queue* queue, gabbro_vector_view x,
                                     gabbro_vector_view y, gabbro_scalar_view result) {
  const auto find = [&]<class T>(T own) {
    Queue& on = not_null(queue, "queue");
    T& total = host_result<T>(on, result);
    dot<T>(on, vector_operand<const T>(on, x, "x"), vector_operand<const T>(on, y, "y", x.size), gabbro::Pointer(&own));
    std::array<double, 2> parts{real_part(own), imag_part(own)};
    ranks->sum(parts);
    total = make<T>(static_cast<RealOf<T>>(parts[0]), static_cast<RealOf<T>>(parts[1]));
  };
  return guarded("dot", [&] { not_null(ranks, "ranks").together([&] { with_scalar_type(x.type, "x", find); }, true); });
}

gabbro_status gabbro_distributed_nrm2(gabbro_ranks* ranks, gabbro_queue* queue, gabbro_vector_view x,
                                      gabbro_scalar_view result) {
  const auto find = [&]<class T>(T) {
    Queue& on = not_null(queue, "queue");
    auto& total = host_result<RealOf<T>>(on, result);
    RealOf<T> own = 0;
    nrm2<T>(on, vector_operand<const T>(on, x, "x"), gabbro::Pointer(&own));
    total = static_cast<RealOf<T>>(ranks->norm(own));
  };
  return guarded("nrm2",
                 [&] { not_null(ranks, "ranks").together([&] { with_scalar_type(x.type, "x", find); }, true); });
}

gabbro_status gabbro_distributed_place(gabbro_ranks* ranks, int64_t local_rows, int64_t* first_row, int64_t* order) {
  return guarded("DistributedVector", [&] {
    SharedPartition partition;
    not_null(ranks, "ranks").together([&] {
      not_null(first_row, "first_row");
      not_null(order, "order");
      partition = make_partition(*ranks, local_rows);
    });
    *first_row = partition->first();
    *order = partition->order();
  });
}

// A lone rank's block is the whole matrix, and takes every path that a sparse matrix does.
gabbro_status gabbro_operator_from_distributed(gabbro_distributed* matrix, gabbro_operator** result) {
  return guarded("Operator", [&] {
    auto& made = not_null(result, "result");
    const auto wrap = []<class T>(const gabbro_distributed::Of<T>& a) {
      using Linear = gabbro_operator::Of<T>;
      return new gabbro_operator(a->partition()->ranks().count() == 1 ? Linear(a, &a->own()) : Linear(a));
    };
    made = std::visit(wrap, not_null(matrix, "matrix").matrix);
  });
}

gabbro_status gabbro_operator_across_ranks(gabbro_ranks* ranks, gabbro_queue* queue, gabbro_operator* local,
                                           gabbro_operator** result) {
  const auto wrap = [&]<class T>(const gabbro_operator::Of<T>& own) -> OfAnyScalar<gabbro_operator::Of> {
    Queue& on = not_null(queue, "queue");
    check_same_device(on, &own->device(), "the operator");
    require(!own->residual_is_certain() && !partition_of(*own) && !local->null_spaces,
            "local must be a plain matrix-free operator. Assemble a distributed matrix from entries, and give a null "
            "space to the result");
    require(own->rows() == own->cols(), "local is ", own->rows(), " x ", own->cols(), ", but must be square");
    if (ranks->count() == 1) return own;
    require_same_arithmetic(*ranks, on, gabbro::type_tag<T>);
    return gabbro_operator::Of<T>(std::make_shared<FunctionAcross<T>>(on, make_partition(*ranks, own->rows()), own));
  };
  return guarded("across_ranks", [&] {
    std::unique_ptr<gabbro_operator> made;
    not_null(ranks, "ranks").together([&] {
      not_null(result, "result");
      made = std::make_unique<gabbro_operator>(std::visit(wrap, not_null(local, "local").linear));
    });
    *result = made.release();
  });
}
