#include <gabbro/elementwise.h>

#include "api/matrix_blas.hpp"
#include "blas/elements.hpp"
#include "blas/interchange.hpp"
#include "blas/random.hpp"

using namespace gabbro::impl;
using gabbro::Op;

gabbro_status gabbro_transpose(gabbro_queue* queue, gabbro_op op, gabbro_matrix_view a, gabbro_matrix_view b) {
  return on_queue("transpose", queue, [&](Queue& on) {
    const Op mode = op_operand(op, "op");
    with_scalar_type(a.type, "a", [&]<class T>(T) {
      const Input<T> from = Input<T>(matrix_operand<const T>(on, a, "a")).with(mode);
      const auto to = matrix_operand<T>(on, b, "b");
      check_shape({b, "b"}, Op::none, from.rows(), from.cols(), {a, "a"});
      if (a.rows == b.rows && identical(a, b)) {
        if (mode != Op::none) transpose_in_place(on, to, from.conjugated);
        return;
      }
      check_apart({{b, "b"}}, {{a, "a"}});
      copy_part(on, Part::all, from, to);
    });
  });
}

gabbro_status gabbro_copy_triangle(gabbro_queue* queue, gabbro_triangle triangle, gabbro_matrix_view a,
                                   gabbro_matrix_view b) {
  return on_queue("copy_triangle", queue, [&](Queue& on) {
    const Part part = part_of(triangle_operand(triangle));
    with_scalar_type(a.type, "a", [&]<class T>(T) {
      const auto from = matrix_operand<const T>(on, a, "a");
      const auto to = matrix_operand<T>(on, b, "b");
      check_shape({b, "b"}, Op::none, a.rows, a.cols, {a, "a"});
      if (identical(a, b)) return;
      check_apart({{b, "b"}}, {{a, "a"}});
      copy_part(on, part, from, to);
    });
  });
}

gabbro_status gabbro_laswp(gabbro_queue* queue, gabbro_op op, gabbro_matrix_view a, gabbro_vector_view pivots) {
  return on_queue("laswp", queue, [&](Queue& on) {
    const Direction direction = op_operand(op, "op") == Op::none ? Direction::forwards : Direction::backwards;
    with_scalar_type(a.type, "a", [&]<class T>(T) {
      const auto matrix = matrix_operand<T>(on, a, "a");
      const auto rows = vector_operand<const i32>(on, pivots, "pivots");
      require(rows.contiguous(), "pivots has a stride of ", pivots.stride, ", but must be contiguous");
      require(pivots.size <= a.rows, "pivots has ", pivots.size, " elements, but a has only ", a.rows, " rows");
      check_apart({{a, "a"}}, {{pivots, "pivots"}});
      interchange_rows(on, matrix, rows.data(), 0, pivots.size, direction);
    });
  });
}

gabbro_status gabbro_fill_random(gabbro_queue* queue, gabbro_distribution distribution, uint64_t seed,
                                 gabbro_matrix_view a) {
  return on_queue("fill_random", queue, [&](Queue& on) {
    require(distribution >= GABBRO_DISTRIBUTION_UNIFORM && distribution <= GABBRO_DISTRIBUTION_NORMAL,
            "distribution is ", distribution, ", which is no gabbro_distribution");
    with_scalar_type(a.type, "a", [&]<class T>(T) {
      fill_random(on, static_cast<gabbro::Distribution>(distribution), seed, matrix_operand<T>(on, a, "a"));
    });
  });
}
