#include "dense/schur/eig.hpp"

#include "api/aliasing.hpp"
#include "api/boundary.hpp"

using namespace gabbro::impl;

namespace {

// An empty view for vectors that are not wanted.
gabbro_matrix_view vectors_operand(const Queue& queue, const gabbro_matrix_view* given, gabbro_type type,
                                   gabbro::Index order, const char* name) {
  if (given == nullptr) return {type, {}, 0, 0, 1, 0};
  check_matrix(queue, *given, type, true, Place::device, name);
  require(given->rows == order && given->cols == order, name, " is ", given->rows, " x ", given->cols, ", but must be ",
          order, " x ", order, ", as a is");
  return *given;
}

}  // namespace

gabbro_status gabbro_eig(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view values,
                         const gabbro_matrix_view* right, const gabbro_matrix_view* left,
                         const gabbro_eig_options* options, gabbro_eigen_report* report) {
  return guarded("eig", [&] {
    Queue& on = not_null(queue, "queue");
    gabbro_eigen_report& destination = output_struct(report, "report");
    const gabbro_eig_options given = read_struct(options, "options");
    require(!on.stream().capturing(), "it waits for the device, and so cannot be captured in a graph");
    const gabbro_type complex =
        with_scalar_type(a.type, "a", []<class T>(T) { return gabbro::type_tag<Complex<RealOf<T>>>; });
    check_matrix(on, a, a.type, false, Place::device, "a");
    require(a.rows == a.cols, "a is ", a.rows, " x ", a.cols, ", but must be square");
    check_matrix(on, as_matrix(values), complex, true, Place::device, "values");
    require(values.size == a.rows, "values has ", values.size, " elements, but must have ", a.rows);
    const dense::EigResults results{as_matrix(values), vectors_operand(on, right, complex, a.rows, "right"),
                                    vectors_operand(on, left, complex, a.rows, "left")};
    check_apart({{values, "values"}, {results.right, "right"}, {results.left, "left"}}, {{a, "a"}});
    const gabbro_eigen_report found = dense::eig(on, a, results, given.no_balancing == 0);
    on.finish();
    write_struct(found, destination);
  });
}
