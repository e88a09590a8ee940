#include "precond/rigid_body.hpp"

#include "core/copy.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(rigid_body);

namespace {

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(rigid_body, T, i32);
#include "precond/rigid_body.cl"
};

}  // namespace

template <class T>
void rigid_body_modes(Queue& queue, MatrixView<const RealOf<T>> coordinates, MatrixView<T> modes) {
  const Index nodes = coordinates.rows();
  if (nodes == 0) return;
  const Array<RealOf<T>> places(queue, nodes * coordinates.cols());
  const Array<T> motions(queue, modes.rows() * modes.cols());
  copy(queue, coordinates, MatrixView<RealOf<T>>(places.data(), nodes, coordinates.cols()));
  launch_over(queue, modes.rows(),
              typename Kernels<T>::rigid_motions{.nodes = nodes,
                                                 .dimensions = static_cast<i32>(coordinates.cols()),
                                                 .coordinates = places.data(),
                                                 .modes = motions.data()},
              modes.cols());
  copy(queue, MatrixView<const T>(motions.data(), modes.rows(), modes.cols()), modes);
}

#define INSTANTIATE(T) template void rigid_body_modes(Queue&, MatrixView<const RealOf<T>>, MatrixView<T>);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
