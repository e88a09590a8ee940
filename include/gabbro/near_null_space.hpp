// Vectors that a matrix nearly annihilates, which multigrid needs to know. near_null_space.h describes each call.
#pragma once

#include <gabbro/near_null_space.h>

#include <gabbro/io.hpp>
#include <gabbro/matrix.hpp>
#include <type_traits>

namespace gabbro {

// From a row of 2 or 3 coordinates for each node. The result is real, unless T names a complex type.
template <class T = void, ReadableMatrix Coordinates>
[[nodiscard]] auto rigid_body_modes(const Queue& queue, const Coordinates& coordinates) {
  using Coordinate = detail::ValueOf<Coordinates>;
  const MatrixView<const Coordinate> nodes = coordinates;
  const Index dimensions = nodes.cols() == 2 ? 2 : 3;
  auto modes = Matrix<std::conditional_t<std::is_void_v<T>, Coordinate, T>>::uninitialized(
      queue, dimensions * nodes.rows(), dimensions == 2 ? 3 : 6);
  detail::check(gabbro_rigid_body_modes(queue.handle(), nodes.c_view(), modes.view().c_view()));
  return modes;
}

template <class T>
struct NearNullSpace {
  Matrix<T> basis;  // It has no columns if the input is a file.
  Index block_size;
  bool exact;
};

template <class T>
[[nodiscard]] NearNullSpace<T> near_null_space(const Queue& queue, const Input& input) {
  auto info = detail::sized<gabbro_near_null_space_info>();
  detail::check(gabbro_input_describe_near_null_space(input.handle(), &info));
  NearNullSpace<T> space{Matrix<T>::uninitialized(queue, input.rows(), info.cols), info.block_size, info.exact != 0};
  detail::check(gabbro_input_near_null_space(queue.handle(), input.handle(), space.basis.view().c_view()));
  return space;
}

}  // namespace gabbro
