#include <gabbro/norm.h>

#include <optional>

#include "api/matrix_blas.hpp"
#include "blas/norms.hpp"
#include "core/half/convert.hpp"

namespace gabbro::impl {
namespace {

// Runs body(queue, norm, a, result) under guard, with the operands checked.
template <class Body>
gabbro_status norm_routine(const char* routine, gabbro_queue* queue, gabbro_norm norm, const gabbro_matrix_view& a,
                           const gabbro_scalar_view& result, const Body& body) {
  return on_queue(routine, queue, [&](Queue& on) {
    require(norm >= GABBRO_NORM_ONE && norm <= GABBRO_NORM_LARGEST, "norm is ", norm, ", which is no gabbro_norm");
    with_scalar_type(a.type, "a", [&]<class T>(T) {
      const MatrixView<const T> matrix = matrix_operand<const T>(on, a, "a");
      const Pointer<RealOf<T>> place = scalar_operand<RealOf<T>>(on, result, "result");
      check_apart({{result, "result"}}, {{a, "a"}});
      body(on, static_cast<Norm>(norm), matrix, place);
    });
  });
}

gabbro_status mirrored_norm(const char* routine, gabbro_queue* queue, gabbro_norm norm, bool hermitian,
                            gabbro_triangle triangle, const gabbro_matrix_view& a, const gabbro_scalar_view& result) {
  return norm_routine(routine, queue, norm, a, result,
                      [&]<class T>(Queue& on, Norm which, MatrixView<const T> matrix, Pointer<RealOf<T>> place) {
                        check_square({a, "a"});
                        symmetric_norm<T>(on, which, hermitian, triangle_operand(triangle), matrix, place);
                      });
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;
using gabbro::MatrixView;
using gabbro::Norm;

gabbro_status gabbro_lange(gabbro_queue* queue, gabbro_norm norm, gabbro_matrix_view a, gabbro_scalar_view result) {
  std::optional<half::Widened> widened;
  if (half::is_16_bit(a.type)) {
    const gabbro_status status = guarded("lange", [&] {
      check_matrix(not_null(queue, "queue"), a, a.type, false, Place::device, "a");
      a = widened.emplace(*queue, a).matrix();
    });
    if (status != GABBRO_OK) return status;
  }
  return norm_routine("lange", queue, norm, a, result,
                      []<class T>(Queue& on, Norm which, MatrixView<const T> matrix, auto place) {
                        general_norm<T>(on, which, matrix, place);
                      });
}

gabbro_status gabbro_lansy(gabbro_queue* queue, gabbro_norm norm, gabbro_triangle triangle, gabbro_matrix_view a,
                           gabbro_scalar_view result) {
  return mirrored_norm("lansy", queue, norm, false, triangle, a, result);
}

gabbro_status gabbro_lanhe(gabbro_queue* queue, gabbro_norm norm, gabbro_triangle triangle, gabbro_matrix_view a,
                           gabbro_scalar_view result) {
  return mirrored_norm("lanhe", queue, norm, true, triangle, a, result);
}

gabbro_status gabbro_lantr(gabbro_queue* queue, gabbro_norm norm, gabbro_triangle triangle, gabbro_diagonal diagonal,
                           gabbro_matrix_view a, gabbro_scalar_view result) {
  return norm_routine(
      "lantr", queue, norm, a, result, [&]<class T>(Queue& on, Norm which, MatrixView<const T> matrix, auto place) {
        triangular_norm<T>(on, which, {matrix, triangle_operand(triangle), diagonal_operand(diagonal)}, place);
      });
}
