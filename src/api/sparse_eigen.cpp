#include <gabbro/sparse_eigen.h>

#include "api/aliasing.hpp"
#include "api/operator_handle.hpp"
#include "api/precond_handle.hpp"
#include "blas/elements.hpp"
#include "solve/eigen/report.hpp"
#include "solve/limits.hpp"
#include "sparse/arithmetic/block_product.hpp"

namespace gabbro::impl {
namespace {

using dense::AnyView;
using dense::typed;

template <class T>
void apply_to_columns(Queue& queue, const Operator<T>& a, Op op, const AnyView& x, const AnyView& y) {
  for (Index j = 0; j < x.cols; ++j) {
    const Pointer<T> from = typed<T>(x).col(j).data();
    const Pointer<T> to = typed<T>(y).col(j).data();
    op == Op::none ? a.apply(queue, from, to, {}) : a.apply_adjoint(queue, from, to, {});
  }
}

template <class T>
eigen::Multiply multiply_by(Queue& queue, const Operator<T>& a) {
  return [&queue, &a](Op op, double factor, const AnyView& x, const AnyView& y) {
    if (const auto* const sparse = dynamic_cast<const SparseMatrix<T>*>(&a)) {
      multiply_block(queue, *sparse, op, {.b = typed<T>(x), .c = typed<T>(y), .alpha = constant<T>(factor)});
      return;
    }
    apply_to_columns(queue, a, op, x, y);
    if (factor != 1 && y.cols > 0) scale_part(queue, Part::all, constant<T>(factor), typed<T>(y));
  };
}

template <class T>
eigen::Made made_of(Queue& queue, const std::shared_ptr<Tracked<T>>& tracked) {
  const gabbro_preconditioner_info info = tracked->info(queue);
  const auto apply = [&queue, tracked, m = tracked->current(queue)](const AnyView& r, const AnyView& z) {
    apply_to_columns<T>(queue, *m, Op::none, r, z);
  };
  return {info.kind, info.outcome, info.row, apply};
}

template <class T>
eigen::Subject subject_of(Queue& queue, const gabbro_operator::Of<T>& a, const gabbro_sparse_eigh_options& options) {
  const OwnedOptions<T> owned = read_precond_options<T>(queue, options.precond_options, a->cols());
  eigen::Subject subject{.shape = solve::shape_of(*a), .modes_given = owned.near_null_space != nullptr};
  subject.survey = [&queue, a] { return solve::survey_of(queue, *a); };
  subject.make = [&queue, a, owned](gabbro_precond kind) {
    return made_of(queue, std::make_shared<Tracked<T>>(queue, a, kind, owned));
  };
  if (const auto given = given_preconditioner<T>(queue, options.preconditioner, *a))
    subject.given = [&queue, given] { return made_of(queue, given); };
  return subject;
}

void check_choices(const gabbro_sparse_eigh_options& options) {
  require(options.which == GABBRO_WHICH_SMALLEST || options.which == GABBRO_WHICH_LARGEST, "which ", options.which,
          " is not one of gabbro_which");
  require(options.method != GABBRO_EIGEN_METHOD_DENSE, "method dense is only for reports. Leave method at auto");
  require(gabbro_eigen_method_name(options.method) != nullptr, "method ", options.method,
          " is not one of gabbro_eigen_method");
  check_precond_choice(options.precond, options.preconditioner);
  require(options.method != GABBRO_EIGEN_METHOD_LANCZOS ||
              (options.precond <= GABBRO_PRECOND_NONE && options.preconditioner == nullptr),
          "lanczos takes no preconditioner, but one was asked for. Use lobpcg");
}

void check_vectors(const Queue& queue, const AnyView* vectors, const AnyView& shape, const AnyView& values,
                   const char* name) {
  if (vectors == nullptr) return;
  check_matrix(queue, *vectors, shape.type, true, Place::device_or_host, name);
  require(vectors->rows == shape.rows && vectors->cols == shape.cols, name, " is ", vectors->rows, " x ", vectors->cols,
          ", but must be ", shape.rows, " x ", shape.cols);
  check_apart({{*vectors, name}, {values, "values"}});
}

// `names` has one for each side.
gabbro_sparse_eigen_report run(Queue& queue, const gabbro_operator& a, const eigen::Results& results,
                               std::span<const char* const> names, gabbro_sparse_eigh_options options) {
  if (a.partition())
    fail(Status::unsupported, "the eigensolvers do not work across ranks. Give one rank the whole matrix");
  check_choices(options);
  check_limits(options);
  require(options.extra_vectors >= 0, "extra_vectors is negative: ", options.extra_vectors);
  require(!queue.stream().capturing(), "it waits for the device, and so cannot be captured in a graph");
  eigen::Request request;
  const auto describe = [&]<class T>(const gabbro_operator::Of<T>& linear) {
    check_same_device(queue, &linear->device(), "the operator");
    request.multiply = multiply_by(queue, *linear);
    return subject_of<T>(queue, linear, options);
  };
  const eigen::Subject subject = std::visit(describe, a.linear);
  const solve::Shape& shape = subject.shape;
  request.type = shape.type;
  request.count = results.values.rows;
  request.sides = {shape.cols, shape.rows};
  request.sides.resize(names.size());
  require(names.size() == 2 || shape.square(), "the operator is ", shape.rows, " x ", shape.cols,
          ", but only a square one has eigenvalues. Ask for its singular values");
  require(names.size() == 1 || shape.has_adjoint, "the operator has no function for its adjoint");

  const bool single = dense::is_single(shape.type);
  check_matrix(queue, results.values, single ? GABBRO_FLOAT : GABBRO_DOUBLE, true, Place::device_or_host, "values");
  require(request.count <= std::min(shape.rows, shape.cols), request.count, " values were asked of an operator of ",
          shape.rows, " x ", shape.cols);
  for (std::size_t side = 0; side < names.size(); ++side) {
    check_vectors(queue, results.sides.at(side), {shape.type, {}, request.sides[side], request.count, 0, 0},
                  results.values, names[side]);
  }
  if (results.sides[0] != nullptr && results.sides[1] != nullptr)
    check_apart({{*results.sides[1], "u"}, {*results.sides[0], "v"}});
  if (options.start.type == 0) options.start = {shape.type, {}, shape.cols, 0, 1, shape.cols};
  check_matrix(queue, options.start, shape.type, false, Place::device_or_host, "start");
  require(options.start.rows == shape.cols && options.start.cols <= request.count, "start is ", options.start.rows,
          " x ", options.start.cols, ", but must have ", shape.cols, " rows and at most ", request.count, " columns");

  inherit_limits(options, Limits{default_limits(!single, 0).tolerance, 0, 10'000});
  request.options = options;
  eigen::Problem problem(queue, std::move(request));
  return eigen::deliver(queue, problem, eigen::answer(queue.traits(), problem, subject), results);
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

const char* gabbro_eigen_method_name(gabbro_eigen_method method) {
  constexpr std::array names{"auto", "lobpcg", "lanczos", "dense"};
  return method >= 0 && method < std::ssize(names) ? names.at(method) : nullptr;
}

gabbro_status gabbro_sparse_eigh(gabbro_queue* queue, gabbro_operator* a, gabbro_vector_view values,
                                 const gabbro_matrix_view* vectors, const gabbro_sparse_eigh_options* options,
                                 gabbro_sparse_eigen_report* report) {
  return guarded("sparse_eigh", [&] {
    auto& destination = output_struct(report, "report");
    write_struct(run(not_null(queue, "queue"), not_null(a, "a"), {as_matrix(values), {vectors, nullptr}},
                     std::array{"vectors"}, read_struct(options, "options")),
                 destination);
  });
}

gabbro_status gabbro_sparse_svd(gabbro_queue* queue, gabbro_operator* a, gabbro_vector_view values,
                                const gabbro_matrix_view* u, const gabbro_matrix_view* v,
                                const gabbro_sparse_svd_options* options, gabbro_sparse_eigen_report* report) {
  return guarded("sparse_svd", [&] {
    auto& destination = output_struct(report, "report");
    const auto given = read_struct(options, "options");
    gabbro_sparse_eigh_options common{};
    common.which = GABBRO_WHICH_LARGEST;
    common.tolerance = given.tolerance;
    common.absolute_tolerance = given.absolute_tolerance;
    common.max_iterations = given.max_iterations;
    common.extra_vectors = given.extra_vectors;
    common.start = given.start;
    common.monitor = given.monitor;
    common.user = given.user;
    common.seed = given.seed;
    write_struct(
        run(not_null(queue, "queue"), not_null(a, "a"), {as_matrix(values), {v, u}}, std::array{"v", "u"}, common),
        destination);
  });
}
