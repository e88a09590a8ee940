#include <gabbro/near_null_space.h>

#include "api/input_handle.hpp"
#include "api/operands.hpp"
#include "core/copy.hpp"
#include "precond/rigid_body.hpp"

namespace gabbro::impl {
namespace {

gabbro_near_null_space_info describe(const KnownModes& modes) {
  const bool body = modes.body_side > 0;
  const Index cols = body ? 6 : 1;
  return {.size = sizeof(gabbro_near_null_space_info),
          .cols = modes.known ? cols : 0,
          .block_size = body ? 3 : 1,
          .exact = modes.exact ? 1 : 0,
          .reserved = 0};
}

// The rotations are about the first node that is given, so that of the whole cube leads those of a part.
template <class T>
void write_motions_of_cube(Queue& queue, Index side, Index first_node, MatrixView<T> to) {
  using Real = RealOf<T>;
  const Index nodes = 1 + to.rows() / 3;
  const HostArray<Real> places(3 * nodes);
  for (Index axis = 0, stride = 1; axis < 3; ++axis, stride *= side) {
    for (Index k = 1; k < nodes; ++k)
      places[axis * nodes + k] = static_cast<Real>((first_node + k - 1) / stride % side);
  }
  const Array<T> room(queue, 3 * nodes * to.cols());
  const MatrixView<T> motions(room.data(), 3 * nodes, to.cols());
  rigid_body_modes(queue, MatrixView<const Real>(Pointer<const Real>(places.data()), nodes, 3), motions);
  copy(queue, MatrixView<const T>(motions.block(3, 0, to.rows(), to.cols())), to);
}

template <class T>
void write_ones(Queue& queue, VectorView<T> to) {
  const Array<T> ones(queue, to.size());
  fill(queue, make<T>(1), ones.view());
  copy(queue, ones.view(), to);
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_rigid_body_modes(gabbro_queue* queue, gabbro_matrix_view coordinates, gabbro_matrix_view modes) {
  return guarded("rigid_body_modes", [&] {
    Queue& on = not_null(queue, "queue");
    check_precision(on, modes.type);
    with_scalar_type(modes.type, "modes", [&]<class T>(T) {
      const auto nodes = matrix_operand<const RealOf<T>>(on, coordinates, "coordinates", Place::device_or_host);
      const auto motions = matrix_operand<T>(on, modes, "modes", Place::device_or_host);
      require(nodes.cols() == 2 || nodes.cols() == 3, "coordinates has ", nodes.cols(),
              " columns; give a row of 2 or 3 for each node");
      const int count = nodes.cols() == 2 ? 3 : 6;
      require(modes.rows % nodes.cols() == 0 && modes.rows / nodes.cols() == nodes.rows() && modes.cols == count,
              "modes is ", modes.rows, " x ", modes.cols, ", but must have ", nodes.cols(), " rows for each of ",
              nodes.rows(), " nodes, and ", count, " columns");
      rigid_body_modes(on, nodes, motions);
    });
  });
}

gabbro_status gabbro_input_describe_near_null_space(const gabbro_input* input, gabbro_near_null_space_info* info) {
  return guarded("near_null_space", [&] {
    write_struct(describe(not_null(input, "input").matrix.near_null_space), output_struct(info, "info"));
  });
}

gabbro_status gabbro_input_near_null_space(gabbro_queue* queue, const gabbro_input* input, gabbro_matrix_view to) {
  return guarded("near_null_space", [&] {
    Queue& on = not_null(queue, "queue");
    const HostMatrix& a = not_null(input, "input").matrix;
    const gabbro::Index cols = describe(a.near_null_space).cols;
    require(to.rows == a.rows && to.cols == cols, "to is ", to.rows, " x ", to.cols, ", but must be ", a.rows, " x ",
            cols);
    check_precision(on, to.type);
    with_scalar_type(to.type, "to", [&]<class T>(T) {
      const auto basis = matrix_operand<T>(on, to, "to", Place::device_or_host);
      if (a.near_null_space.body_side > 0) {
        write_motions_of_cube(on, a.near_null_space.body_side, a.first_row / 3, basis);
      } else if (cols > 0) {
        write_ones(on, basis.col(0));
      }
    });
  });
}
