#include "dense/eigh/eigh.hpp"

#include "api/eigen_call.hpp"
#include "api/matrix_blas.hpp"
#include "core/copy.hpp"

using namespace gabbro::impl;
using gabbro::Index;
using gabbro::MatrixView;
using gabbro::Op;
using gabbro::type_tag;

namespace {

void check_options(const gabbro_eigh_options& options, Index order) {
  static_cast<void>(triangle_operand(options.triangle));
  require(options.range >= GABBRO_RANGE_ALL && options.range <= GABBRO_RANGE_BY_VALUE, "range ", options.range,
          " is not one of gabbro_eigen_range");
  if (options.range == GABBRO_RANGE_BY_POSITION) {
    require(options.first >= 0 && options.count >= 0 && options.count <= order - options.first, "a count of ",
            options.count, " from position ", options.first, " does not lie within a's ", order, " eigenvalues");
  } else {
    require(options.first == 0 && options.count == 0, "first or count is set, but the range is not by position");
  }
  if (options.range == GABBRO_RANGE_BY_VALUE) {
    require(options.low <= options.high, "low is ", options.low, " and high is ", options.high,
            "; they must be numbers, and in that order");
  } else {
    require(options.low == 0 && options.high == 0, "low or high is set, but the range is not by value");
  }
}

struct Call {
  const gabbro_matrix_view& a;
  const gabbro_matrix_view* b;  // Null for the standard problem.
  gabbro_pencil_form form;
  const gabbro_vector_view& values;
  const gabbro_matrix_view* vectors;
};

void check_operands(const Queue& queue, const Call& call, gabbro_type real_type, const gabbro_eigh_options& options) {
  const gabbro_matrix_view& a = call.a;
  check_matrix(queue, a, a.type, false, Place::device, "a");
  check_square({a, "a"});
  check_options(options, a.rows);
  const Index room = dense::room_for_range(a.rows, options);
  check_matrix(queue, as_matrix(call.values), real_type, true, Place::device, "values");
  require(call.values.size >= room, "values has ", call.values.size, " elements, but the range needs room for ", room);
  check_apart({{call.values, "values"}}, {{a, "a"}});
  if (call.b != nullptr) {
    require(call.form >= GABBRO_PENCIL_A_B && call.form <= GABBRO_PENCIL_BA, "form ", call.form,
            " is not one of gabbro_pencil_form");
    check_matrix(queue, *call.b, a.type, false, Place::device, "b");
    check_shape({*call.b, "b"}, Op::none, a.rows, a.rows, {a, "a"});
    check_apart({{call.values, "values"}}, {{*call.b, "b"}});
  }
  if (call.vectors == nullptr) return;
  const gabbro_matrix_view& vectors = *call.vectors;
  check_matrix(queue, vectors, a.type, true, Place::device, "vectors");
  require(vectors.rows == a.rows && vectors.cols >= room, "vectors is ", vectors.rows, " x ", vectors.cols,
          ", but needs ", a.rows, " rows and at least ", room, " columns");
  check_apart({{vectors, "vectors"}, {call.values, "values"}});
  if (vectors.cols != a.cols || !identical(vectors, a)) check_apart({{vectors, "vectors"}}, {{a, "a"}});
  if (call.b != nullptr) check_apart({{vectors, "vectors"}}, {{*call.b, "b"}});
}

template <class T>
gabbro_eigen_report solve_typed(Queue& queue, const Call& call, const gabbro_eigh_options& options) {
  using R = RealOf<T>;
  check_operands(queue, call, type_tag<R>, options);
  const auto a = matrix_operand<const T>(queue, call.a, "a");
  const auto vectors = call.vectors != nullptr ? matrix_operand<T>(queue, *call.vectors, "vectors") : MatrixView<T>();
  const PackedOutput<R> values(queue, vector_operand<R>(queue, call.values, "values"));
  const gabbro_eigen_report found =
      call.b == nullptr ? dense::eigh(queue, a, values.data(), vectors, options)
                        : dense::eigh_generalized(queue, call.form, a, matrix_operand<const T>(queue, *call.b, "b"),
                                                  values.data(), vectors, options);
  values.write_back(queue);
  return found;
}

gabbro_status solve(const char* routine, gabbro_queue* queue, const Call& call, const gabbro_eigh_options* options,
                    gabbro_eigen_report* report) {
  return reported(routine, queue, report, [&](Queue& on) {
    const gabbro_eigh_options given = read_struct(options, "options");
    return with_scalar_type(call.a.type, "a", [&]<class T>(T) { return solve_typed<T>(on, call, given); });
  });
}

}  // namespace

gabbro_status gabbro_eigh(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view values,
                          const gabbro_matrix_view* vectors, const gabbro_eigh_options* options,
                          gabbro_eigen_report* report) {
  return solve("eigh", queue, {a, nullptr, 0, values, vectors}, options, report);
}

gabbro_status gabbro_eigh_generalized(gabbro_queue* queue, gabbro_pencil_form form, gabbro_matrix_view a,
                                      gabbro_matrix_view b, gabbro_vector_view values,
                                      const gabbro_matrix_view* vectors, const gabbro_eigh_options* options,
                                      gabbro_eigen_report* report) {
  return solve("eigh_generalized", queue, {a, &b, form, values, vectors}, options, report);
}
