#include "dense/svd/svd.hpp"

#include "api/aliasing.hpp"
#include "api/eigen_call.hpp"
#include "dense/objects/any_matrix.hpp"

using namespace gabbro::impl;
using dense::typed;
using dense::with_type_of;
using gabbro::Index;

namespace {

void check_input(const Queue& queue, const gabbro_matrix_view& a) {
  with_scalar_type(a.type, "a", [&](auto /*type*/) { check_matrix(queue, a, a.type, false, Place::device, "a"); });
}

void check_values(const Queue& queue, const gabbro_matrix_view& a, const gabbro_vector_view& values) {
  const gabbro_type real = dense::is_single(a.type) ? GABBRO_FLOAT : GABBRO_DOUBLE;
  check_matrix(queue, as_matrix(values), real, true, Place::device, "values");
}

gabbro_svd_options checked(const gabbro_svd_options* options) {
  const gabbro_svd_options given = read_struct(options, "options");
  require(given.rank_threshold >= 0 && given.rank_threshold < 1, "rank_threshold is ", given.rank_threshold,
          "; it must be below 1 and not negative");
  return given;
}

gabbro_svd_randomized_options checked(const gabbro_svd_randomized_options* options) {
  const gabbro_svd_randomized_options given = read_struct(options, "options");
  require(given.oversampling >= 0, "oversampling is ", given.oversampling, "; it must not be negative");
  require(given.passes >= 0, "passes is ", given.passes, "; it must not be negative");
  require(given.tolerance >= 0, "tolerance is ", given.tolerance, "; it must be a number, and not negative");
  return given;
}

template <class T>
gabbro::VectorView<RealOf<T>> reals(const gabbro_vector_view& values) {
  return {gabbro::Pointer<RealOf<T>>(values.data), values.size, values.stride};
}

}  // namespace

gabbro_status gabbro_svd(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view values,
                         const gabbro_matrix_view* u, const gabbro_matrix_view* v, const gabbro_svd_options* options,
                         gabbro_eigen_report* report) {
  return reported("svd", queue, report, [&](Queue& on) {
    const gabbro_svd_options given = checked(options);
    check_input(on, a);
    check_values(on, a, values);
    const Index k = std::min(a.rows, a.cols);
    require(values.size == k, "values has ", values.size, " elements, but must have ", k, ", since a is ", a.rows,
            " x ", a.cols);
    const gabbro_matrix_view left = result_of(on, a, a.type, u, "u", a.rows, k, a.rows);
    const gabbro_matrix_view right = result_of(on, a, a.type, v, "v", a.cols, k, a.cols);
    check_apart({{values, "values"}, {left, "u"}, {right, "v"}}, {{a, "a"}});
    return with_type_of(a, [&]<class T>(T) {
      return dense::svd(on, typed<T>(a), reals<T>(values), typed<T>(left), typed<T>(right), given);
    });
  });
}

gabbro_status gabbro_pinv(gabbro_queue* queue, gabbro_matrix_view a, gabbro_matrix_view inverse,
                          const gabbro_svd_options* options, gabbro_eigen_report* report) {
  return reported("pinv", queue, report, [&](Queue& on) {
    const gabbro_svd_options given = checked(options);
    check_input(on, a);
    check_apart({{result_of(on, a, a.type, &inverse, "inverse", a.cols, a.rows, a.rows), "inverse"}}, {{a, "a"}});
    return with_type_of(a, [&]<class T>(T) { return dense::pinv(on, typed<T>(a), typed<T>(inverse), given); });
  });
}

gabbro_status gabbro_polar(gabbro_queue* queue, gabbro_matrix_view a, const gabbro_matrix_view* u,
                           const gabbro_matrix_view* h, gabbro_eigen_report* report) {
  return reported("polar", queue, report, [&](Queue& on) {
    check_input(on, a);
    const gabbro_matrix_view unitary = result_of(on, a, a.type, u, "u", a.rows, a.cols, a.cols);
    const gabbro_matrix_view hermitian = result_of(on, a, a.type, h, "h", a.cols, a.cols, a.cols);
    check_apart({{unitary, "u"}, {hermitian, "h"}}, {{a, "a"}});
    return with_type_of(
        a, [&]<class T>(T) { return dense::polar(on, typed<T>(a), typed<T>(unitary), typed<T>(hermitian)); });
  });
}

gabbro_status gabbro_svd_randomized(gabbro_queue* queue, gabbro_matrix_view a, gabbro_vector_view values,
                                    const gabbro_matrix_view* u, const gabbro_matrix_view* v,
                                    const gabbro_svd_randomized_options* options, gabbro_eigen_report* report) {
  return reported("svd_randomized", queue, report, [&](Queue& on) {
    const gabbro_svd_randomized_options given = checked(options);
    check_input(on, a);
    check_values(on, a, values);
    const Index count = values.size;
    require(count <= std::min(a.rows, a.cols), count, " values are wanted, but a is ", a.rows, " x ", a.cols,
            " and has only ", std::min(a.rows, a.cols));
    const gabbro_matrix_view left = result_of(on, a, a.type, u, "u", a.rows, count, count);
    const gabbro_matrix_view right = result_of(on, a, a.type, v, "v", a.cols, count, count);
    check_apart({{values, "values"}, {left, "u"}, {right, "v"}}, {{a, "a"}});
    return with_type_of(a, [&]<class T>(T) {
      return dense::svd_randomized(on, typed<T>(a), reals<T>(values), typed<T>(left), typed<T>(right), given);
    });
  });
}
