#include "dense/schur/eig.hpp"

#include "api/aliasing.hpp"
#include "api/eigen_call.hpp"

using namespace gabbro::impl;

gabbro_status gabbro_eig(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view values,
                         const gabbro_matrix_view* right, const gabbro_matrix_view* left,
                         const gabbro_eig_options* options, gabbro_eigen_report* report) {
  return reported("eig", queue, report, [&](Queue& on) {
    const gabbro_eig_options given = read_struct(options, "options");
    const gabbro_type complex =
        with_scalar_type(a.type, "a", []<class T>(T) { return gabbro::type_tag<Complex<RealOf<T>>>; });
    check_matrix(on, a, a.type, false, Place::device, "a");
    require(a.rows == a.cols, "a is ", a.rows, " x ", a.cols, ", but must be square");
    check_matrix(on, as_matrix(values), complex, true, Place::device, "values");
    require(values.size == a.rows, "values has ", values.size, " elements, but must have ", a.rows);
    const dense::EigResults results{as_matrix(values),
                                    result_of(on, a, complex, right, "right", a.rows, a.rows, a.rows),
                                    result_of(on, a, complex, left, "left", a.rows, a.rows, a.rows)};
    check_apart({{values, "values"}, {results.right, "right"}, {results.left, "left"}}, {{a, "a"}});
    return dense::eig(on, a, results, given.no_balancing == 0);
  });
}
